import { sleep } from '../base/async';
import { MINUTE } from '../base/format';
import type { Repo, Scope } from '../base/repo';
import { readFolds } from '../state/folds/read';
import { PARTICIPANTS_FILE } from '../state/model/files';
import type { Caller, Participant } from '../state/model/participant';
import { participantNamed } from '../state/participants/identify';
import { join } from '../state/participants/join';
import { newLease, presenceOf } from '../state/participants/presence';
import { readState, updateState } from '../state/update';
import { BOARD_FILE } from '../store/folders';
import { waitFor } from '../store/watch';
import { isWorthWaking, readInbox } from './inbox';
import { isWakingPaused } from './loop';

/** All that a wake says. A host may show it as the user's own prompt, so it holds nobody's words. */
export const WAKE_TEXT =
  'Pair: a message for you has arrived. If it is not shown here, read it with pair_wait.';

/** Messages that come this close together make one wake. */
const GATHER_MS = 150;

/**
 * Resolves to true when the idle caller should be woken, and to false when this wait is over for
 * any other reason: a newer one took its place, the session ended, or the time ran out. It takes
 * no message: the turn that it starts does.
 */
export async function waitToWake(
  scope: Scope,
  caller: Caller,
  timeoutMs: number,
): Promise<boolean> {
  const lease = newLease(scope.now() + timeoutMs);
  const name = await updateState(scope, (draft) => {
    const participant = join(draft, caller);
    participant.waker = lease;
    return participant.name;
  });

  const check = (): boolean | undefined => {
    const state = readState(scope);
    const participant = participantNamed(state, name);
    if (participant?.waker?.ticket !== lease.ticket || participant.gone !== undefined) return false;
    const isIdle = presenceOf(state, name).presence === 'idle';
    return (isIdle && isWakeDue(scope.repo, participant)) || undefined;
  };
  // An interrupted turn turns idle with no file changing, which the retry notices.
  const options = { files: [BOARD_FILE, PARTICIPANTS_FILE], timeoutMs, retryMs: MINUTE };
  const shouldWake = await waitFor(scope, options, async () => {
    if (check() === undefined) return undefined;
    await sleep(GATHER_MS);
    return check();
  });
  return shouldWake ?? false;
}

export function isWakeDue(repo: Repo, participant: Participant): boolean {
  return hasReasonToWake(repo, participant) && !isWakingPaused(readFolds(repo));
}

function hasReasonToWake(repo: Repo, participant: Participant): boolean {
  for (let inbox = readInbox(repo, participant); ; ) {
    if (inbox.messages.some((event) => isWorthWaking(participant.name, event))) return true;
    if (!inbox.more) return false;
    inbox = readInbox(repo, participant, inbox.cursor);
  }
}
