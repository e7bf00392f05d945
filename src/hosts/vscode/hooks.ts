import type { JsonObject } from '../../core/base/json';
import type { FileEdit, Replacement } from '../../core/guard/events';
import { readPatch } from '../codex/patch';
import {
  commonReply,
  editCall,
  type HookAdapter,
  objectsIn,
  pathIn,
  replacement,
  shellCall,
  type ToolReader,
  textIn,
  writeCall,
} from '../hook/adapter';

// From VS Code's documentation. No test runs this against the real agent.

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
    run_in_terminal: (input) => shellCall(input, input.mode === 'async' || input.isBackground),
  },
  normalize: (payload) => ({
    hook_event_name: payload.hookEventName,
    session_id: payload.sessionId,
    cwd: process.cwd(),
    ...payload,
  }),
  reply(answer, event, eventName) {
    const reply = commonReply(answer, event, eventName);
    if (event.type !== 'turn-end') return reply;
    return { hookSpecificOutput: { hookEventName: eventName, ...reply } };
  },
};
