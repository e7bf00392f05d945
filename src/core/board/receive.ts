import { join } from '../participants/join';
import type { Caller } from '../participants/participant';
import type { Scope } from '../scope';
import { renewalInterval } from '../state/config';
import { observeState, updateState } from '../state/update';
import { BOARD_FILE } from '../store/folder';
import { waitFor } from '../wait';
import { type Delivery, readInbox } from './inbox';

/** Takes the caller's unread messages, waiting for one if there are none. Each is given once. */
export async function waitForMessages(
  scope: Scope,
  caller: Caller,
  timeoutMs: number,
): Promise<Delivery | undefined> {
  const take = () =>
    updateState(scope, (draft) => {
      const participant = join(draft, caller);
      const delivery = readInbox(scope.repo, participant, participant.inbox);
      participant.inbox = delivery.cursor;
      return { participant, delivery, renewMs: renewalInterval(draft.config) };
    });

  const { participant, delivery: unread, renewMs } = await take();
  if (unread.messages.length > 0) return unread;

  // Waiting is activity, so it keeps the caller's claims alive.
  const renewal = setInterval(() => observeState(scope, caller).catch(() => {}), renewMs);
  let cursor = unread.cursor;
  try {
    return await waitFor(scope, { files: [BOARD_FILE], timeoutMs }, async () => {
      // Looking needs no lock, and most events are for someone else.
      const peeked = readInbox(scope.repo, participant, cursor);
      cursor = peeked.cursor;
      if (peeked.messages.length === 0) return undefined;
      const { delivery } = await take();
      return delivery.messages.length > 0 ? delivery : undefined;
    });
  } finally {
    clearInterval(renewal);
  }
}
