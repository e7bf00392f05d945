import { MINUTE } from '../base/format';
import type { Repo } from '../base/repo';
import type { WatchedStatus } from './watched-status';

// The watches of a process that outlives its calls. Any other process never loads their code.

export const UNUSED_MS = 30 * MINUTE;
const MOST_CHECKOUTS = 4;

const watched = new Map<string, { status: WatchedStatus; expiry: NodeJS.Timeout }>();
let startWatch: ((repo: Repo) => WatchedStatus) | undefined;

/** From now on, this process watches the checkouts that `watchOf` is asked about. */
export function startWatching(start: (repo: Repo) => WatchedStatus): void {
  startWatch = start;
}

/** Undefined unless this process watches the checkout. */
export function watchOf(repo: Repo): WatchedStatus | undefined {
  if (startWatch && !watched.has(repo.root) && watched.size < MOST_CHECKOUTS) {
    const status = startWatch(repo);
    const expiry = setTimeout(() => {
      status.close();
      watched.delete(repo.root);
    }, UNUSED_MS);
    watched.set(repo.root, { status, expiry: expiry.unref() });
  }
  const entry = watched.get(repo.root);
  entry?.expiry.refresh();
  return entry?.status;
}

/** For the time between two calls. A failure only leaves the next one to ask git. */
export function prepareWatched(): void {
  for (const { status } of watched.values()) status.prepare().catch(() => {});
}
