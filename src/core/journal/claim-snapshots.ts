import { toPairError } from '../errors';
import { headStamp } from '../git/head';
import type { Scope } from '../scope';
import { listSnapshotFiles, writeSnapshot } from '../store/snapshots';
import { readWorkingFile, statAt } from './working-file';

/** Agents that only claim and release would otherwise pile snapshots up for ever. */
const MOST_WAITING = 200;

/**
 * Keeps what the files hold as a claim on them begins or ends, for the next recording to tell the
 * holder's changes from earlier and later ones. For files it runs no git and loads no journal.
 */
export async function snapshotClaimed(
  scope: Scope,
  paths: readonly string[],
  moment: 'claim' | 'release',
): Promise<void> {
  const { repo } = scope;
  try {
    const folders = new Set(paths.filter((path) => statAt(repo, path)?.isDirectory()));
    const inFolders =
      folders.size > 0
        ? await (await import('../git/changed')).listChanged(repo, [...folders])
        : [];
    const head = headStamp(repo);
    for (const path of [...paths.filter((each) => !folders.has(each)), ...inFolders]) {
      const { mode, bytes, changed } = readWorkingFile(repo, path);
      if (mode !== undefined && !bytes) continue;
      const facts = { taken: scope.now(), changed, isAtClaim: moment === 'claim' };
      writeSnapshot(repo, { path, ...facts, head, mode, size: bytes?.length ?? 0 }, bytes);
    }
    if (moment === 'release' && listSnapshotFiles(repo).length > MOST_WAITING) {
      await (await import('./record')).currentJournal(scope);
    }
  } catch (error) {
    // The claim itself stands.
    scope.warn(`Pair may not know who changed these files. ${toPairError(error).message}`);
  }
}
