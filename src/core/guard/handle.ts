import type { GuardAnswer, HostEvent } from './events';

/** The guard. The caller lets the agent's call through if this throws, and records the fault. */
export async function handleHostEvent(event: HostEvent): Promise<GuardAnswer> {
  if (event.type === 'before-tool') return (await import('./before')).beforeTool(event);
  if (event.type === 'after-tool') return (await import('./after')).afterTool(event);

  const lifecycle = await import('./lifecycle');
  switch (event.type) {
    case 'session-start':
      return lifecycle.startSession(event);
    case 'prompt':
      return lifecycle.startPrompt(event);
    case 'turn-end':
      return lifecycle.finishTurn(event);
    case 'session-end':
      return lifecycle.finishSession(event);
  }
}
