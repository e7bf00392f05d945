import { toPairError } from '../base/errors';
import type { Repo, Scope } from '../base/repo';
import { notPlainlyTracked } from '../git/folders';
import { headStamp } from '../git/head';
import { listChanged } from '../git/status';
import { JOURNAL_LIMITS } from '../journal/records';
import { readWorkingFile, statAt } from '../journal/working-file';
import { removeFile } from '../store/files';
import { surplusSnapshotFiles, writeSnapshot } from '../store/snapshots';

/**
 * Keeps what the files hold as a claim on them begins or ends, for the next recording to tell the
 * holder's changes from earlier and later ones. For tracked files it runs no git and loads no journal.
 */
export async function snapshotClaimed(
  scope: Scope,
  paths: readonly string[],
  moment: 'claim' | 'release',
): Promise<void> {
  const { repo } = scope;
  try {
    const head = headStamp(repo);
    for (const path of await filesToKeep(repo, paths)) {
      const taken = scope.now();
      const { mode, bytes, changed } = readWorkingFile(repo, path);
      if (mode !== undefined && !bytes) continue;
      const facts = { taken, changed, isAtClaim: moment === 'claim' };
      writeSnapshot(repo, { path, ...facts, head, mode, size: bytes?.length ?? 0 }, bytes);
    }
    await keepWithinLimits(scope);
  } catch (error) {
    // The claim itself stands.
    scope.warn(`Pair may not know who changed these files. ${toPairError(error).message}`);
  }
}

/** What git ignores may be a secret, and is never copied. */
async function filesToKeep(repo: Repo, paths: readonly string[]): Promise<string[]> {
  const existing = new Set(paths.filter((path) => statAt(repo, path)));
  const folders = new Set([...existing].filter((path) => statAt(repo, path)?.isDirectory()));
  const files = [...existing].filter((path) => !folders.has(path));
  const asked = new Set([...folders, ...notPlainlyTracked(repo, files)]);
  const changed = asked.size > 0 ? await listChanged(repo, [...asked]) : [];
  return [...paths.filter((path) => !asked.has(path)), ...changed];
}

/** Where agents only claim, nothing else records. In a sandbox not even this can, and the oldest go. */
async function keepWithinLimits(scope: Scope): Promise<void> {
  const surplus = () => surplusSnapshotFiles(scope.repo, JOURNAL_LIMITS.snapshots);
  if (surplus().length === 0) return;
  try {
    await (await import('./record')).recordAndTell(scope);
  } catch (error) {
    if (!toPairError(error).details.isReadOnly) throw error;
  } finally {
    for (const file of surplus()) removeFile(file);
  }
}
