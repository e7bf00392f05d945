import type { BoardEvent } from '../core/board/event';
import { PERSON } from '../core/participants/participant';

/** An agent's blocker, or its question to the person or to everyone. */
export function wantsThePerson({ agent, kind, to = PERSON }: BoardEvent): boolean {
  return agent !== PERSON && (kind === 'blocker' || (kind === 'question' && to === PERSON));
}
