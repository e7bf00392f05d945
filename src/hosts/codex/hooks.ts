import { isObject, type JsonObject, parseObject } from '../../core/base/json';
import { readLog } from '../../core/store/log';
import {
  commonReply,
  type HookAdapter,
  optionalTextIn,
  type Subagent,
  shellCall,
  textIn,
} from '../hook/adapter';
import { readPatch } from './patch';

/** The first line of a subagent's own transcript names its task and its parent. */
function subagentOf(payload: JsonObject): Subagent | undefined {
  const id = optionalTextIn(payload, 'agent_id');
  if (id === undefined) return undefined;
  const isStart = payload.hook_event_name === 'SubagentStart';
  const transcript = isStart ? optionalTextIn(payload, 'transcript_path') : undefined;
  if (transcript === undefined) return { id };
  const first = readLog(transcript, (log) => {
    const [line] = log.forwards(0);
    return parseObject(String(line?.bytes))?.payload;
  });
  const facts = isObject(first) ? first : {};
  const task = optionalTextIn(facts, 'agent_path')?.replace(/.*\//, '').replaceAll('_', ' ');
  return { id, task, parentId: optionalTextIn(facts, 'parent_thread_id') };
}

export const codexHooks: HookAdapter = {
  events: {
    SessionStart: { type: 'session-start', canInform: true },
    UserPromptSubmit: { type: 'prompt', canInform: true },
    PreToolUse: { type: 'before-tool', canInform: true },
    PostToolUse: { type: 'after-tool', canInform: true },
    Stop: { type: 'turn-end', canInform: true },
    SubagentStart: { type: 'subagent-start' },
    SubagentStop: { type: 'turn-end', canInform: true },
    SessionEnd: { type: 'session-end' },
  },
  tools: {
    apply_patch: (input, cwd) => ({
      type: 'edit',
      edits: readPatch(textIn(input, 'command'), cwd),
    }),
    Bash: (input) => shellCall(input),
  },
  otherTools: 'mcp__.*',
  subagentOf,
  reply: commonReply,
};
