import type { GuardAnswer, HostEvent } from '../../core/guard/events';
import type { JsonObject } from '../../core/json';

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
