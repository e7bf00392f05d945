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
 * Copies the files as a claim on them begins or ends. The next recording uses the copies to tell
 * the holder's changes from those made before and after the claim. For tracked files this runs no
 * git.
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
    // The claim has been granted or released already, and must not fail for this.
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

/**
 * Snapshots pile up where agents have no hooks, since nothing else records there. So past the limit
 * this records them. Where the journal is read-only, as in a sandbox, it deletes the oldest
 * instead.
 */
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
