import type { BoardEvent } from '../board/event';
import { participantNamed, recordOf } from '../participants/identify';
import type { Caller, Participant } from '../participants/participant';
import { isLive, newLease } from '../participants/presence';
import type { Scope } from '../scope';
import type { State } from '../state/state';
import { updateState } from '../state/update';
import { SECOND } from '../text/format';
import { readInbox } from './inbox';

const LOAN_MS = 10 * SECOND;
/** Reading this much again on each call costs more than storing the cursor. */
const WORTH_SKIPPING_BYTES = 16 * 1024;

/**
 * Messages on their way to a participant. No other call gets them meanwhile, and they stay unread
 * until `confirm`, so a crash in between loses none.
 */
export interface Loan {
  messages: BoardEvent[];
  more: boolean;
  confirm(): Promise<void>;
}

/** Undefined when the caller has no unread message, which takes no lock to find out. */
export async function borrowMessages(
  scope: Scope,
  caller: Caller,
  state: State,
): Promise<Loan | undefined> {
  const seen = recordOf(state, caller);
  if (!seen || isLive(seen.loan, state.now)) return undefined;
  const { messages, cursor, more, bytesRead } = readInbox(scope.repo, seen);

  /** Changes the participant only if nobody has moved its cursor since we read from it. */
  const ifUnmoved = (change: (participant: Participant, now: number) => boolean) =>
    updateState({ ...scope, signal: undefined }, (draft) => {
      const participant = participantNamed(draft, seen.name);
      return participant?.inbox === seen.inbox && change(participant, draft.now);
    });
  const confirm = async () => {
    await ifUnmoved((participant) => {
      participant.inbox = cursor;
      participant.loan = undefined;
      return true;
    });
  };

  if (messages.length === 0) {
    if (bytesRead > WORTH_SKIPPING_BYTES) await confirm();
    return undefined;
  }
  const isOurs = await ifUnmoved((participant, now) => {
    if (isLive(participant.loan, now)) return false;
    participant.loan = newLease(now + LOAN_MS);
    participant.waiting = undefined;
    return true;
  });
  return isOurs ? { messages, more, confirm } : undefined;
}
