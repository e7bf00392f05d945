import { readPatch } from '../codex/patch';
import {
  editCall,
  type HookAdapter,
  optionalTextIn,
  pathIn,
  permissionFields,
  replaceCall,
  replacement,
  shellCall,
  type ToolReader,
  textIn,
  writeCall,
} from '../hook/adapter';

/** Several tools arrive as `Edit`, and only their input tells them apart. */
const readEdit: ToolReader = (input, cwd) => {
  const patch = optionalTextIn(input, 'input') ?? optionalTextIn(input, 'patch');
  if (patch !== undefined) return { type: 'edit', edits: readPatch(patch, cwd) };
  if (input.command === 'view') return undefined;

  const path = pathIn(input, 'path', cwd);
  if ('file_text' in input) return writeCall(path, textIn(input, 'file_text'));
  if ('old_str' in input) return replaceCall(path, replacement(input, 'old_str', 'new_str'));
  return editCall({ kind: 'opaque', path });
};

export const copilotHooks: HookAdapter = {
  // SessionEnd is left out: on /clear it looks the same as on quitting, which the process shows.
  events: {
    SessionStart: { type: 'session-start', canInform: true },
    UserPromptSubmit: { type: 'prompt' },
    PreToolUse: { type: 'before-tool' },
    PostToolUse: { type: 'after-tool', canInform: true },
    PostToolUseFailure: { type: 'after-tool', hasFailed: true },
    Stop: { type: 'turn-end', canInform: true },
  },
  tools: {
    Edit: readEdit,
    Write: readEdit,
    Bash: (input) => shellCall(input, input.mode === 'async' || input.detach),
  },
  // A subagent's hooks give its own id as the session's. It starts with a prompt, and ends with Stop.
  normalize: (payload) => ({
    ...payload,
    session_id: payload.parent_agent_id ?? payload.session_id,
  }),
  subagentOf(payload) {
    const id = optionalTextIn(payload, 'agent_id');
    return id === undefined ? undefined : { id };
  },
  otherTools: '.+-.+',
  pairToolPrefix: 'pair-pair_',
  reply(answer, event) {
    if (event.type === 'turn-end') return { decision: 'block', reason: answer.context };
    return { ...permissionFields(answer, event), additionalContext: answer.context };
  },
};

/** Under VS Code the process outlives a chat, so the end of a session is all that shows of that. */
export const copilotInVsCodeHooks: HookAdapter = {
  ...copilotHooks,
  events: { ...copilotHooks.events, SessionEnd: { type: 'session-end' } },
};
