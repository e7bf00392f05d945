import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { JsonObject } from '../../core/base/json';
import { isObject, isString, isStringList } from '../../core/base/json';
import { shellWord } from '../../core/base/safe-text';
import type { FileEdit, Replacement } from '../../core/guard/events';
import { readPatch } from '../codex/patch';
import {
  commonReply,
  editCall,
  type HookAdapter,
  objectsIn,
  optionalTextIn,
  pathIn,
  replacement,
  shellCall,
  type ToolReader,
  textIn,
  unreadable,
  writeCall,
} from '../hook/adapter';
import { otherCall } from '../hook/other-tools';

// VS Code's older harness, Local, from its documentation and source. No test runs the real one.
// The current harness is Copilot's runtime: see copilot/hooks.ts.

const readUnforeseeable: ToolReader = (input, cwd) =>
  editCall({ kind: 'opaque', path: pathIn(input, 'filePath', cwd) });

function readReplacements(inputs: JsonObject[], cwd: string): FileEdit[] {
  const byPath = new Map<string, Replacement[]>();
  for (const input of inputs) {
    const path = pathIn(input, 'filePath', cwd);
    const replacements = byPath.get(path) ?? [];
    replacements.push(replacement(input, 'oldString', 'newString'));
    byPath.set(path, replacements);
  }
  return [...byPath].map(([path, replacements]) => ({ kind: 'replace', path, replacements }));
}

const isAsync = (input: JsonObject) => input.mode === 'async' || input.isBackground === true;

const readRename: ToolReader = (input, cwd) => {
  const uri = optionalTextIn(input, 'uri');
  const path = uri?.startsWith('file:') ? fileURLToPath(uri) : optionalTextIn(input, 'filePath');
  const edits: FileEdit[] =
    path === undefined ? [] : [{ kind: 'opaque', path: resolve(cwd, path) }];
  return otherCall('vscode_renameSymbol', input, cwd, edits);
};

const readNewTask: ToolReader = ({ task }) => {
  if (!isObject(task)) throw unreadable('task is not an object');
  const args = isStringList(task.args) ? task.args.map(shellWord) : [];
  return shellCall({ command: [textIn(task, 'command'), ...args].join(' ') }, task.isBackground);
};

const MAY_WRITE_ANYTHING = ['run_task', 'runTests', 'run_notebook_cell', 'run_vscode_command'].map(
  (tool): [string, ToolReader] => [tool, (input, cwd) => otherCall(tool, input, cwd)],
);

export const vscodeHooks: HookAdapter = {
  events: {
    SessionStart: { type: 'session-start', canInform: true },
    UserPromptSubmit: { type: 'prompt' },
    PreToolUse: { type: 'before-tool', canInform: true },
    PostToolUse: { type: 'after-tool', canInform: true },
    Stop: { type: 'turn-end', canInform: true },
  },
  tools: {
    create_file: (input, cwd) =>
      writeCall(pathIn(input, 'filePath', cwd), textIn(input, 'content')),
    replace_string_in_file: (input, cwd) => editCall(...readReplacements([input], cwd)),
    multi_replace_string_in_file: (input, cwd) =>
      editCall(...readReplacements(objectsIn(input, 'replacements'), cwd)),
    apply_patch: (input, cwd) => ({ type: 'edit', edits: readPatch(textIn(input, 'input'), cwd) }),
    insert_edit_into_file: readUnforeseeable,
    edit_notebook_file: readUnforeseeable,
    run_in_terminal: (input) => shellCall(input, isAsync(input)),
    send_to_terminal: (input) => ({ ...shellCall(input), isFolderUnsure: true }),
    create_and_run_task: readNewTask,
    vscode_renameSymbol: readRename,
    ...Object.fromEntries(MAY_WRITE_ANYTHING),
  },
  otherTools: 'mcp_.*',
  pairToolPrefix: 'mcp_pair_pair_',
  // A command in the background gets a new terminal.
  keepsFolder: ({ tool_name: tool, tool_input: input }) =>
    tool === 'run_in_terminal' && isObject(input) && !isAsync(input),
  normalize(payload) {
    const input = isObject(payload.tool_input) ? payload.tool_input : {};
    return {
      hook_event_name: payload.hookEventName,
      session_id: payload.sessionId,
      ...payload,
      cwd: [input.workspaceFolder, payload.cwd].filter(isString).find(isAbsolute) ?? process.cwd(),
    };
  },
  reply(answer, event, eventName) {
    const reply = commonReply(answer, event, eventName);
    if (event.type !== 'turn-end') return reply;
    return { hookSpecificOutput: { hookEventName: eventName, ...reply } };
  },
};
