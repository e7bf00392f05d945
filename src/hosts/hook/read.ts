import { isAbsolute } from 'node:path';
import { quickHash } from '../../core/base/ids';
import { isObject, isString, type JsonObject, parseObject } from '../../core/base/json';
import type { HostEvent, ToolCall } from '../../core/guard/events';
import {
  type EventMeaning,
  type HookAdapter,
  optionalTextIn,
  type ToolReader,
  textIn,
  unreadable,
} from './adapter';
import { mayWrite, otherCall } from './other-tools';

type Without<Event, Key extends string> = Event extends unknown ? Omit<Event, Key> : never;

/** What a payload says by itself, before the caller is known. */
interface HookReading {
  eventName: string;
  sessionId: string;
  subagentId?: string;
  event: Without<HostEvent, 'caller' | 'pairCommand'>;
}

/** A session that ends for one of these reasons goes on in the same process, under another id. */
const GOES_ON = ['clear', 'resume'];

/** Undefined for an event that does not concern the guard. The payload is normalized. */
export function readHook(
  adapter: HookAdapter,
  payload: JsonObject,
  env: NodeJS.ProcessEnv,
): HookReading | undefined {
  const eventName = textIn(payload, 'hook_event_name');
  const meaning = entryOf(adapter.events, eventName);
  if (!meaning) return undefined;

  const sessionId = optionalTextIn(payload, 'session_id');
  const cwd = textIn(payload, 'cwd');
  if (sessionId === undefined) throw unreadable('it names no session');
  if (!isAbsolute(cwd)) throw unreadable('cwd is not an absolute path');

  const details = readDetails(adapter, meaning, payload, cwd);
  if (!details) return undefined;
  // Codex sets no limit on how often a hook can make a turn go on.
  const wasContinued = String(payload.stop_hook_active) === 'true';
  const canInform = meaning.canInform === true && !wasContinued;
  const canAsk = adapter.canAsk?.(payload, env) ?? false;
  const canBeWoken = adapter.canBeWoken?.(env);
  const event = { cwd, canAsk, canInform, canBeWoken, ...details };
  const subagent = adapter.subagentOf?.(payload);
  if (!subagent)
    return eventName.startsWith('Subagent') ? undefined : { eventName, sessionId, event };
  const { id: subagentId, ...assignment } = subagent;
  return { eventName, sessionId, subagentId, event: { ...event, canBeWoken: false, assignment } };
}

function readDetails(
  adapter: HookAdapter,
  { type, hasFailed }: EventMeaning,
  payload: JsonObject,
  cwd: string,
) {
  switch (type) {
    case 'session-start':
    case 'subagent-start':
    case 'pair-tool':
      return { type };
    case 'prompt':
      return { type, prompt: optionalTextIn(payload, 'prompt') ?? '' };
    case 'turn-end':
      return { type, hasBackgroundWork: hasItems(payload.background_tasks) };
    case 'session-end':
      return GOES_ON.includes(String(payload.reason)) ? undefined : { type };
    default: {
      const tool = textIn(payload, 'tool_name');
      if (adapter.pairToolPrefix !== undefined && tool.startsWith(adapter.pairToolPrefix)) {
        return type === 'before-tool' ? { type: 'pair-tool' as const } : undefined;
      }
      const call = readerOf(adapter, tool)?.(toolInput(payload), cwd);
      if (!call) return undefined;
      const callId =
        optionalTextIn(payload, 'tool_use_id') ??
        digest(payload.agent_id || payload.session_id, call);
      return type === 'before-tool'
        ? { type, call, callId, input: toolInput(payload) }
        : { type, call, callId, hasFailed, output: outputIn(payload) };
    }
  }
}

function readerOf(adapter: HookAdapter, tool: string): ToolReader | undefined {
  const known = entryOf(adapter.tools, tool);
  if (known || !new RegExp(`^(${adapter.otherTools})$`).test(tool)) return known;
  const isPairs = /pair[_-]+pair_|^MCP:pair_/i.test(tool);
  return !isPairs && mayWrite(tool) ? (input, cwd) => otherCall(tool, input, cwd) : undefined;
}

/** What a command printed, under each host's name for it. */
function outputIn({ error, tool_response, tool_result, tool_output }: JsonObject): string {
  return [error, tool_response, tool_result, tool_output]
    .map((result) => (isString(result) && parseObject(result)) || result)
    .flatMap((result) => (isObject(result) ? Object.values(result) : result))
    .filter(isString)
    .join('\n');
}

function entryOf<Entry>(table: Record<string, Entry>, name: string): Entry | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** Undefined where the host sends no list. Claude Code's in-process hooks send it as JSON text. */
function hasItems(list: unknown): boolean | undefined {
  if (list === undefined) return undefined;
  return isString(list) ? /^\[\s*[^\s\]]/.test(list) : Array.isArray(list) && list.length > 0;
}

/** Text that is no JSON object is the whole input of a free-form tool, such as a patch. */
function toolInput({ tool_input: input }: JsonObject): JsonObject {
  if (isString(input)) return parseObject(input) ?? { input };
  if (isObject(input)) return input;
  throw unreadable('tool_input is not an object');
}

/** An id for a host that gives none. */
function digest(sessionId: unknown, call: ToolCall): string {
  const subject =
    call.type === 'shell'
      ? call.command
      : [call.type === 'other' ? call.tool : [], call.edits.map(({ path }) => path)].flat();
  return `${call.type}-${quickHash(Buffer.from(`${sessionId} ${subject}`))}`;
}
