import { afterTool } from './after';
import { beforeTool } from './before';
import type { GuardAnswer, HostEvent } from './events';
import {
  finishSession,
  finishSubagent,
  finishTurn,
  keepWorking,
  startPrompt,
  startSession,
  withTaskSummary,
} from './lifecycle';

/** The guard's entry point. If it fails, the caller lets the agent's call through and records the fault. */
export async function handleHostEvent(given: HostEvent): Promise<GuardAnswer> {
  const event = await withTaskSummary(given);
  switch (event.type) {
    case 'session-start':
      return startSession(event);
    case 'prompt':
      return startPrompt(event);
    case 'subagent-start':
      return startPrompt({ ...event, type: 'prompt', prompt: '' });
    case 'pair-tool':
      return keepWorking(event);
    case 'before-tool':
      return beforeTool(event);
    case 'after-tool':
      return afterTool(event);
    case 'turn-end':
      return event.caller.session?.subagent ? finishSubagent(event) : finishTurn(event);
    case 'session-end':
      return finishSession(event);
  }
}
