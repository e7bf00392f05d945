import { PARTICIPANTS_FILE } from '../participants/file';
import { participantNamed } from '../participants/identify';
import { join } from '../participants/join';
import type { Caller } from '../participants/participant';
import { newLease } from '../participants/presence';
import type { Scope } from '../scope';
import { renewalInterval } from '../state/config';
import { observeState, updateState } from '../state/update';
import { BOARD_FILE } from '../store/folder';
import { waitFor } from '../wait';
import { borrowMessages, type Loan } from './loan';

/** The caller's unread messages, as soon as there are any. Undefined on timeout. */
export async function waitForMessages(
  scope: Scope,
  caller: Caller,
  timeoutMs: number,
): Promise<Loan | undefined> {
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
      borrowMessages(scope, caller, await observeState(scope, caller)),
    );
  } catch (error) {
    await updateState({ ...scope, signal: undefined }, (draft) => {
      const participant = participantNamed(draft, name);
      if (participant?.waiting?.ticket === lease.ticket) participant.waiting = undefined;
    });
    throw error;
  }
}
