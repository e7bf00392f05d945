import type { GuardAnswer, HostEvent, ToolCall } from '../../core/guard/events';
import type { JsonObject } from '../../core/json';

/** Reads the input of one tool. Undefined when this call of it changes nothing. */
export type ToolReader = (input: JsonObject, cwd: string) => ToolCall | undefined;

/** What one of a host's hook events means. */
export interface EventMeaning {
  type: HostEvent['type'];
  /** Whether the host passes text from this hook on to the model. */
  canInform?: boolean;
  hasFailed?: boolean;
}

/** One host's hook messages, to and from the guard's terms. */
export interface HookAdapter {
  /** By the host's name for the event. Other events are ignored. */
  events: Record<string, EventMeaning>;
  /** By the host's name for the tool. Other tools are ignored. */
  tools: Record<string, ToolReader>;
  /** Rewrites a payload whose fields differ from Claude Code's, which most hosts follow. */
  normalize?(payload: JsonObject): JsonObject;
  /** Present where a test shows that the host's own prompt appears. */
  canAsk?(payload: JsonObject, env: NodeJS.ProcessEnv): boolean;
  /** Present where the hooks' environment tells. */
  canBeWoken?(env: NodeJS.ProcessEnv): boolean;
  /** What to send back. Undefined says nothing, which every host takes for "go on as usual". */
  reply(answer: GuardAnswer, event: HostEvent, eventName: string): JsonObject | undefined;
}
