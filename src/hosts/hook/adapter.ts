import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { PairError } from '../../core/base/errors';
import { isObject, isString, type JsonObject } from '../../core/base/json';
import type {
  FileEdit,
  GuardAnswer,
  HostEvent,
  Replacement,
  ToolCall,
} from '../../core/guard/events';

/** Reads the input of one tool. Undefined when this call of it changes nothing. */
export type ToolReader = (input: JsonObject, cwd: string) => ToolCall | undefined;

/** What one of a host's hook events means. */
export interface EventMeaning {
  type: HostEvent['type'];
  /** Whether the host passes text from this hook on to the model. */
  canInform?: boolean;
  hasFailed?: boolean;
}

/** What a hook shows of the subagent for which it fires. */
export interface Subagent {
  id: string;
  task?: string;
  /** The id of the subagent that started it, if one did. */
  parentId?: string;
}

/** One host's hook messages, to and from the guard's terms. */
export interface HookAdapter {
  /** By the host's name for the event. Other events are ignored. */
  events: Record<string, EventMeaning>;
  /** By the host's name for the tool. Other tools are ignored. */
  tools: Record<string, ToolReader>;
  /** A pattern for the names of MCP servers' tools. Those that may write are recorded around. */
  otherTools: string;
  /** Whether the command runs in a terminal that stays where the last one left it. */
  keepsFolder?(payload: JsonObject): boolean;
  /** Every folder of the window, where it may have several. */
  rootsOf?(payload: JsonObject): string[];
  /** Rewrites a payload whose fields differ from Claude Code's, which most hosts follow. */
  normalize?(payload: JsonObject): JsonObject;
  /** Undefined in the hooks of the session's own agent. */
  subagentOf?(payload: JsonObject): Subagent | undefined;
  /** How the names of Pair's tools begin. Present where calls to Pair do not show the subagent. */
  pairToolPrefix?: string;
  /** Present where a test shows that the host's own prompt appears. */
  canAsk?(payload: JsonObject, env: NodeJS.ProcessEnv): boolean;
  /** Present where the hooks' environment tells. */
  canBeWoken?(env: NodeJS.ProcessEnv): boolean;
  /** What to send back. Undefined says nothing, which every host takes for "go on as usual". */
  reply(answer: GuardAnswer, event: HostEvent, eventName: string): JsonObject | undefined;
}

export function unreadable(cause: string): PairError {
  return new PairError('usage', `Cannot read the host's hook input: ${cause}.`);
}

export function textIn(object: JsonObject, field: string): string {
  const value = object[field];
  if (isString(value)) return value;
  throw unreadable(`${field} is not text`);
}

/** An in-process hook sends empty text for a field that the event lacks. */
export function optionalTextIn(object: JsonObject, field: string): string | undefined {
  const value = object[field];
  return isString(value) && value !== '' ? value : undefined;
}

export function pathIn(object: JsonObject, field: string, cwd: string): string {
  const typed = textIn(object, field).replace(/^~(?=[\\/])/, () => homedir());
  return resolve(cwd, typed);
}

export function objectsIn(object: JsonObject, field: string): JsonObject[] {
  const value = object[field];
  if (Array.isArray(value) && value.every(isObject)) return value;
  throw unreadable(`${field} is not a list of objects`);
}

export function replacement(
  input: JsonObject,
  oldField: string,
  newField: string,
  everywhere?: unknown,
): Replacement {
  return {
    oldText: textIn(input, oldField),
    newText: optionalTextIn(input, newField) ?? '',
    everywhere: everywhere === true,
  };
}

export function editCall(...edits: FileEdit[]): ToolCall {
  return { type: 'edit', edits };
}

export function writeCall(path: string, content: string): ToolCall {
  return editCall({ kind: 'write', path, content });
}

export function replaceCall(path: string, ...replacements: Replacement[]): ToolCall {
  return editCall({ kind: 'replace', path, replacements });
}

/** Unless told otherwise, a host's shell on Windows is PowerShell. */
export function shellCall(
  input: JsonObject,
  isBackground?: unknown,
  isPowerShell = process.platform === 'win32',
): ToolCall & { type: 'shell' } {
  const command = textIn(input, 'command');
  return { type: 'shell', command, isBackground: isBackground === true, isPowerShell };
}

/** The text of an answer for a host that has one field for it. */
export function wholeText({ ruling, context }: GuardAnswer): string {
  return [ruling?.reason, context].filter(Boolean).join('\n\n');
}

export function permissionFields({ ruling }: GuardAnswer, { canAsk }: HostEvent): JsonObject {
  if (!ruling) return {};
  return {
    permissionDecision: ruling.verdict === 'ask' && canAsk ? 'ask' : 'deny',
    permissionDecisionReason: ruling.reason,
  };
}

/** Claude Code's form of an answer, which Codex and VS Code read too. */
export function commonReply(answer: GuardAnswer, event: HostEvent, eventName: string): JsonObject {
  if (event.type === 'turn-end') return { decision: 'block', reason: answer.context };
  return {
    hookSpecificOutput: {
      hookEventName: eventName,
      ...permissionFields(answer, event),
      additionalContext: answer.context,
    },
  };
}
