import { resolve } from 'node:path';
import { isObject, isString, type JsonObject } from '../../core/base/json';
import {
  editCall,
  type HookAdapter,
  optionalTextIn,
  pathIn,
  replaceCall,
  replacement,
  shellCall,
  type ToolReader,
  wholeText,
  writeCall,
} from '../hook/adapter';

// From Cursor's documentation. No test runs this against the real agent.

/** The documentation does not give the input of the file tools, so only the path is relied on. */
const targetOf = (input: JsonObject, cwd: string) =>
  pathIn(input, 'file_path' in input ? 'file_path' : 'path', cwd);

const readWrite: ToolReader = (input, cwd) => {
  const path = targetOf(input, cwd);
  if (isString(input.content)) return writeCall(path, input.content);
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
    Delete: (input, cwd) => editCall({ kind: 'delete', path: targetOf(input, cwd) }),
    Shell: (input) => shellCall(input),
  },

  normalize(payload) {
    const input = isObject(payload.tool_input) ? payload.tool_input : {};
    const [workspace] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
    const cwd = resolve(
      isString(workspace) ? workspace : '.',
      optionalTextIn(payload, 'cwd') ?? '.',
      optionalTextIn(input, 'working_directory') ?? '.',
    );
    return { ...payload, cwd, session_id: payload.conversation_id };
  },

  reply(answer, event) {
    const text = wholeText(answer);
    if (answer.ruling) return { permission: 'deny', agent_message: text, user_message: text };
    return event.type === 'turn-end' ? { followup_message: text } : { additional_context: text };
  },
};
