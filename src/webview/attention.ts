import type { BoardEvent } from '../core/state/board/event';
import { PERSON } from '../core/state/model/participant';

/** An agent's blocker, or its question to the person or to everyone. */
export function wantsThePerson({ agent, kind, to = PERSON }: BoardEvent): boolean {
  return agent !== PERSON && (kind === 'blocker' || (kind === 'question' && to === PERSON));
}
