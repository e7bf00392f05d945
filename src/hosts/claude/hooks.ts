import type { JsonObject } from '../../core/base/json';
import {
  commonReply,
  editCall,
  type HookAdapter,
  objectsIn,
  pathIn,
  replaceCall,
  replacement,
  shellCall,
  textIn,
  writeCall,
} from '../hook/adapter';

/** In these modes the person has said that they will not be there to answer. */
const UNATTENDED_MODES = ['dontAsk', 'bypassPermissions'];

const replacementIn = (edit: JsonObject) =>
  replacement(edit, 'old_string', 'new_string', edit.replace_all);

/** An MCP server is told only the entry point. */
export function isInTerminal(env: NodeJS.ProcessEnv): boolean {
  return env.CLAUDE_CODE_ENTRYPOINT === 'cli' && env.CLAUDE_CODE_SESSION_ATTENDED !== '0';
}

export const claudeHooks: HookAdapter = {
  events: {
    SessionStart: { type: 'session-start', canInform: true },
    UserPromptSubmit: { type: 'prompt', canInform: true },
    PreToolUse: { type: 'before-tool', canInform: true },
    PostToolUse: { type: 'after-tool', canInform: true },
    PostToolUseFailure: { type: 'after-tool', canInform: true, hasFailed: true },
    Stop: { type: 'turn-end', canInform: true },
    StopFailure: { type: 'turn-end' },
    SessionEnd: { type: 'session-end' },
  },
  tools: {
    Edit: (input, cwd) => replaceCall(pathIn(input, 'file_path', cwd), replacementIn(input)),
    MultiEdit: (input, cwd) =>
      replaceCall(pathIn(input, 'file_path', cwd), ...objectsIn(input, 'edits').map(replacementIn)),
    Write: (input, cwd) => writeCall(pathIn(input, 'file_path', cwd), textIn(input, 'content')),
    NotebookEdit: (input, cwd) =>
      editCall({ kind: 'opaque', path: pathIn(input, 'notebook_path', cwd) }),
    Bash: (input) => shellCall(input, input.run_in_background, false),
    PowerShell: (input) => shellCall(input, input.run_in_background, true),
    Monitor: (input) => ('command' in input ? shellCall(input, true, false) : undefined),
  },
  canAsk: (payload, env) =>
    isInTerminal(env) && !UNATTENDED_MODES.includes(String(payload.permission_mode)),
  canBeWoken: isInTerminal,
  reply: commonReply,
};
