import { isAbsolute, relative, resolve } from 'node:path';
import { isObject, isString, type JsonObject, parseObject } from '../../core/base/json';
import { readPatch } from '../codex/patch';
import {
  editCall,
  type HookAdapter,
  optionalTextIn,
  pathIn,
  replaceCall,
  replacement,
  shellCall,
  type ToolReader,
  textIn,
  wholeText,
  writeCall,
} from '../hook/adapter';
import { otherCall } from '../hook/other-tools';

// From Cursor's documentation, and from payloads that others recorded. No test runs the real agent.

/** The names differ between tools and versions. */
const PATH_FIELDS = ['file_path', 'path', 'filePath', 'target_notebook'];
const PATCHED_PATH = /^(\*\*\* (?:\w+ File|Move to): )(.+)/gm;

/** On Windows, Cursor writes C:\x as /c:/x. */
const nativePath = (path: string) =>
  path.replace(/^\/([a-z]):(?=\/|$)/i, (_, drive) => `${drive.toUpperCase()}:`);

function firstTextIn(object: JsonObject, ...fields: string[]): string | undefined {
  return fields.map((field) => optionalTextIn(object, field)).find(isString);
}

function rootsOf({ workspace_roots: roots }: JsonObject): string[] {
  return Array.isArray(roots)
    ? roots.filter(isString).map((root) => resolve(nativePath(root)))
    : [];
}

/** The input with its target under `path`, and its patch under `patch`. */
function inputOf({ tool_name: tool, tool_input: sent }: JsonObject): JsonObject {
  const input = isObject(sent) ? sent : (parseObject(String(sent)) ?? { patch: sent });
  const path = firstTextIn(input, ...PATH_FIELDS);
  const patch = tool === 'ApplyPatch' ? firstTextIn(input, 'patch', 'input') : undefined;
  return {
    ...input,
    path: path && nativePath(path),
    patch: patch?.replace(PATCHED_PATH, (_, mark, each) => mark + nativePath(each)),
  };
}

function namedFolder(payload: JsonObject): string | undefined {
  const input = payload.tool_name === 'Shell' ? inputOf(payload) : {};
  return firstTextIn(input, 'working_directory', 'cwd') ?? optionalTextIn(payload, 'cwd');
}

/** In a window with several roots, the call belongs to the innermost one that holds its target. */
function rootFor(roots: string[], { path, patch }: JsonObject): string {
  const target = path ?? [...String(patch).matchAll(PATCHED_PATH)][0]?.[2];
  const holds = (root: string) =>
    isString(target) && isAbsolute(target) && !/^\.\.|^[a-z]:/i.test(relative(root, target));
  return roots.filter(holds).sort((a, b) => b.length - a.length)[0] ?? roots[0] ?? '.';
}

/** A targeted edit mostly arrives as the whole file that results. */
const readWrite: ToolReader = (input, cwd) => {
  const path = pathIn(input, 'path', cwd);
  const content = input.content ?? input.contents;
  if (isString(content)) return writeCall(path, content);
  if (!isString(input.old_string)) return editCall({ kind: 'opaque', path });
  return replaceCall(path, replacement(input, 'old_string', 'new_string', input.replace_all));
};

export const cursorHooks: HookAdapter = {
  events: {
    sessionStart: { type: 'session-start', canInform: true },
    beforeSubmitPrompt: { type: 'prompt' },
    preToolUse: { type: 'before-tool' },
    postToolUse: { type: 'after-tool', canInform: true },
    postToolUseFailure: { type: 'after-tool', hasFailed: true },
    stop: { type: 'turn-end', canInform: true },
    sessionEnd: { type: 'session-end' },
  },
  tools: {
    Write: readWrite,
    StrReplace: readWrite,
    Edit: readWrite,
    ApplyPatch: (input, cwd) => editCall(...readPatch(textIn(input, 'patch'), cwd)),
    EditNotebook: (input, cwd) => editCall({ kind: 'opaque', path: pathIn(input, 'path', cwd) }),
    Delete: (input, cwd) => editCall({ kind: 'delete', path: pathIn(input, 'path', cwd) }),
    Shell: (input) => shellCall(input),
    WriteShellStdin: (input, cwd) => otherCall('WriteShellStdin', input, cwd),
  },
  otherTools: 'MCP:.*',
  pairToolPrefix: 'MCP:pair_',
  rootsOf,
  keepsFolder: (payload) => payload.tool_name === 'Shell' && !payload.has_folder,

  normalize(payload) {
    const input = inputOf(payload);
    const folder = namedFolder(payload);
    const cwd = resolve(rootFor(rootsOf(payload), input), nativePath(folder ?? '.'));
    const session_id = payload.conversation_id;
    return { ...payload, tool_input: input, cwd, has_folder: folder !== undefined, session_id };
  },

  reply(answer, event) {
    const text = wholeText(answer);
    if (answer.ruling) return { permission: 'deny', agent_message: text, user_message: text };
    return event.type === 'turn-end' ? { followup_message: text } : { additional_context: text };
  },
};
