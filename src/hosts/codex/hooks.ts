import { commonReply, type HookAdapter, shellCall, textIn } from '../hook/adapter';
import { readPatch } from './patch';

export const codexHooks: HookAdapter = {
  events: {
    SessionStart: { type: 'session-start', canInform: true },
    UserPromptSubmit: { type: 'prompt', canInform: true },
    PreToolUse: { type: 'before-tool', canInform: true },
    PostToolUse: { type: 'after-tool', canInform: true },
    Stop: { type: 'turn-end', canInform: true },
    SessionEnd: { type: 'session-end' },
  },
  tools: {
    apply_patch: (input, cwd) => ({
      type: 'edit',
      edits: readPatch(textIn(input, 'command'), cwd),
    }),
    Bash: (input) => shellCall(input),
  },
  reply: commonReply,
};
