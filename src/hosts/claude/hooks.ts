import { join } from 'node:path';
import type { JsonObject } from '../../core/base/json';
import { readJsonCache } from '../../core/store/cache';
import {
  commonReply,
  editCall,
  type HookAdapter,
  objectsIn,
  optionalTextIn,
  pathIn,
  replaceCall,
  replacement,
  type Subagent,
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

export const TOOL_PREFIX = 'mcp__plugin_pair_pair__pair_';

/** Its task and its parent are in a file beside the transcript, from just after its start. */
function subagentOf(payload: JsonObject): Subagent | undefined {
  const id = optionalTextIn(payload, 'agent_id');
  if (id === undefined) return undefined;
  const folder = optionalTextIn(payload, 'transcript_path')?.replace(/\.jsonl$/, '');
  const meta = (folder && readJsonCache(join(folder, 'subagents', `agent-${id}.meta.json`))) || {};
  const kind =
    payload.hook_event_name === 'SubagentStart' ? optionalTextIn(payload, 'agent_type') : undefined;
  return {
    id,
    task: optionalTextIn(meta, 'description') ?? kind,
    parentId: optionalTextIn(meta, 'parentAgentId'),
  };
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
    SubagentStart: { type: 'subagent-start' },
    SubagentStop: { type: 'turn-end', canInform: true },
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
  otherTools: 'mcp__.*',
  subagentOf,
  pairToolPrefix: TOOL_PREFIX,
  canAsk: (payload, env) =>
    isInTerminal(env) && !UNATTENDED_MODES.includes(String(payload.permission_mode)),
  canBeWoken: isInTerminal,
  reply: commonReply,
};
