import { afterTool } from './after';
import { beforeTool } from './before';
import type { GuardAnswer, HostEvent } from './events';
import { finishSession, finishTurn, startPrompt, startSession } from './lifecycle';

/** The guard's entry point. If it fails, the caller lets the agent's call through and records the fault. */
export function handleHostEvent(event: HostEvent): Promise<GuardAnswer> {
  switch (event.type) {
    case 'session-start':
      return startSession(event);
    case 'prompt':
      return startPrompt(event);
    case 'before-tool':
      return beforeTool(event);
    case 'after-tool':
      return afterTool(event);
    case 'turn-end':
      return finishTurn(event);
    case 'session-end':
      return finishSession(event);
  }
}
