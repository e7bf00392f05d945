import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../repo/find';
import { PAIR_FOLDER } from '../store/folder';

// Sync's two files in `.pair/`. Both are caches, and neither turns anything on.

/** Who is in the other checkouts, and what they hold. */
export const REMOTE_ROSTER_FILE = 'remote.json';
/** Changes whenever the status of sync does. It is there to be watched. */
export const SYNC_STATUS_FILE = 'sync.json';

export function hasRemoteRoster(repo: Repo): boolean {
  return existsSync(join(repo.root, PAIR_FOLDER, REMOTE_ROSTER_FILE));
}
