import { resolve } from 'node:path';
import { isObject } from '../../core/base/json';
import {
  commonReply,
  type HookAdapter,
  optionalTextIn,
  pathIn,
  replaceCall,
  replacement,
  shellCall,
  textIn,
  wholeText,
  writeCall,
} from '../hook/adapter';
import { signsOf } from '../signs';

const CONTEXT_END = '</hook_context>';

export const geminiHooks: HookAdapter = {
  events: {
    SessionStart: { type: 'session-start', canInform: true },
    BeforeAgent: { type: 'prompt', canInform: true },
    BeforeTool: { type: 'before-tool' },
    AfterTool: { type: 'after-tool', canInform: true },
    AfterAgent: { type: 'turn-end', canInform: true },
    SessionEnd: { type: 'session-end' },
  },
  tools: {
    write_file: (input, cwd) =>
      writeCall(pathIn(input, 'file_path', cwd), textIn(input, 'content')),
    replace: (input, cwd) =>
      replaceCall(
        pathIn(input, 'file_path', cwd),
        replacement(input, 'old_string', 'new_string', input.allow_multiple),
      ),
    run_shell_command: (input) => shellCall(input, input.is_background),
  },

  // Each hook takes a process, so Pair's own tools have none unless they need the session's id.
  otherTools: signsOf('gemini').needsSessionIdLeft ? 'mcp_.*' : 'mcp_(?!pair_pair_).*',

  normalize(payload) {
    const input = isObject(payload.tool_input) ? payload.tool_input : {};
    const folder = optionalTextIn(input, 'dir_path');
    // What hooks said at the start of the session is put in front of the first prompt.
    const prompt = optionalTextIn(payload, 'prompt')?.split(CONTEXT_END).at(-1)?.trim();
    const cwd = folder === undefined ? payload.cwd : resolve(textIn(payload, 'cwd'), folder);
    return { ...payload, cwd, prompt };
  },

  reply(answer, event, eventName) {
    const isDenial = answer.ruling !== undefined || event.type === 'turn-end';
    if (isDenial) return { decision: 'deny', reason: wholeText(answer) };
    return commonReply(answer, event, eventName);
  },
};
