import { SECOND } from '../base/format';
import type { Scope } from '../base/repo';
import type { BoardEvent } from '../state/board/event';
import { isVouchedFor } from '../state/board/vouching';
import { renewalInterval } from '../state/model/config';
import { PARTICIPANTS_FILE } from '../state/model/files';
import { type Caller, type Participant, PERSON } from '../state/model/participant';
import type { State } from '../state/model/state';
import { absentNamed } from '../state/participants/absent';
import { participantNamed, recordOf } from '../state/participants/identify';
import { join } from '../state/participants/join';
import { isLeaseHeld, newLease } from '../state/participants/presence';
import { statesElsewhere } from '../state/participants/worktrees';
import { isShared } from '../state/team-board';
import { observeState, updateState } from '../state/update';
import { BOARD_FILE } from '../store/folders';
import { waitFor } from '../store/watch';
import { readInbox } from './inbox';

const DELIVERY_MS = 10 * SECOND;
/** Reading this much again on each call costs more than storing the cursor. */
const WORTH_SKIPPING_BYTES = 16 * 1024;

export interface Delivered extends BoardEvent {
  /** Present on what bears the person's name: whether they really said it. */
  isVouchedFor?: boolean;
}

/**
 * Messages that are being delivered. No other call gets them meanwhile, and they stay unread until
 * `confirm`, so a crash in between loses none.
 */
export interface Delivery {
  messages: Delivered[];
  more: boolean;
  confirm(): Promise<void>;
}

/** A call that only reads does not join, but one who was set aside has an inbox all the same. */
async function recordOnReturn(scope: Scope, caller: Caller, state: State) {
  if (caller.name === undefined || !absentNamed(state, caller.name)) return undefined;
  return updateState(scope, (draft) => join(draft, caller));
}

/** Undefined when the caller has no unread message, which takes no lock to find out. */
export async function beginDelivery(
  scope: Scope,
  caller: Caller,
  state: State,
): Promise<Delivery | undefined> {
  const seen = recordOf(state, caller) ?? (await recordOnReturn(scope, caller, state));
  if (!seen || isLeaseHeld(seen.loan, state.now)) return undefined;
  const { messages: unread, cursor, more, bytesRead } = readInbox(scope.repo, seen);
  const messages = unread.filter((event) => !wasHeardElsewhere(state, seen, event));

  /** Changes the participant only if nobody has moved its cursor since we read from it. */
  const ifUnmoved = (change: (participant: Participant, now: number) => boolean) =>
    updateState({ ...scope, signal: undefined }, (draft) => {
      const participant = participantNamed(draft, seen.name);
      return participant?.inbox === seen.inbox && change(participant, draft.now);
    });
  const confirm = async () => {
    await ifUnmoved((participant) => {
      participant.inbox = cursor;
      participant.heard = messages.findLast(isShared)?.ts ?? participant.heard;
      participant.loan = undefined;
      return true;
    });
  };

  if (messages.length === 0) {
    if (unread.length > 0 || bytesRead > WORTH_SKIPPING_BYTES) await confirm();
    return undefined;
  }
  const isOurs = await ifUnmoved((participant, now) => {
    if (isLeaseHeld(participant.loan, now)) return false;
    participant.loan = newLease(now + DELIVERY_MS);
    participant.waiting = undefined;
    return true;
  });
  if (!isOurs) return undefined;
  const checked = messages.map((event) =>
    event.agent === PERSON ? { ...event, isVouchedFor: isVouchedFor(scope.repo, event) } : event,
  );
  return { messages: checked, more, confirm };
}

/** A session that works in two worktrees has an inbox in each. */
function wasHeardElsewhere(state: State, { name }: Participant, event: BoardEvent): boolean {
  const hasHeard = (place: State) => (participantNamed(place, name)?.heard ?? '') >= event.ts;
  return isShared(event) && statesElsewhere(state).some(hasHeard);
}

/** The caller's unread messages, as soon as there are any. Undefined on timeout. */
export async function waitForMessages(
  scope: Scope,
  caller: Caller,
  timeoutMs: number,
): Promise<Delivery | undefined> {
  const lease = newLease(scope.now() + timeoutMs);
  const { name, config } = await updateState(scope, (draft) => {
    const participant = join(draft, caller);
    participant.waiting = lease;
    return { name: participant.name, config: draft.config };
  });

  // Waiting is activity, so the retry keeps the caller's claims alive. Messages come by the watch.
  const files = [BOARD_FILE, PARTICIPANTS_FILE];
  const options = { files, timeoutMs, retryMs: renewalInterval(config) };
  try {
    return await waitFor(scope, options, async () =>
      beginDelivery(scope, caller, await observeState(scope, caller)),
    );
  } catch (error) {
    await updateState({ ...scope, signal: undefined }, (draft) => {
      const participant = participantNamed(draft, name);
      if (participant?.waiting?.ticket === lease.ticket) participant.waiting = undefined;
    });
    throw error;
  }
}
