import { checkedOut } from '../git/attributes';
import { type TreeEntry, withObjects } from '../git/objects';
import { readIndexEntries } from '../git/staging';
import { sheetLike } from './adopt';
import { sheetOf } from './content';
import type { Basis } from './entry';
import type { Journal } from './journal';
import { JOURNAL_LIMITS } from './limits';
import { toLines } from './lines';
import { baseOf, type Share, sharesOf } from './sheet';

/** Whose uncommitted changes a commit of each file would take. Generated files have no owners. */
export async function whoseLinesAreIn(
  journal: Journal,
  paths: readonly string[],
  place: 'index' | 'worktree',
): Promise<Map<string, Share[]>> {
  const owned = paths
    .flatMap((path) => journal.summary(path) ?? [])
    .filter(({ isGenerated }) => !isGenerated);
  if (place === 'worktree' || owned.length === 0) {
    return new Map(owned.map(({ path, shares }) => [path, shares]));
  }
  const ownedPaths = owned.map(({ path }) => path);
  const staged = await readIndexEntries(journal.repo, ownedPaths);
  return whoseLinesAreInBlobs(journal, new Map(ownedPaths.map((path) => [path, staged.get(path)])));
}

/** The same for any versions of files in git. A change that the journal never saw has no author. */
export async function whoseLinesAreInBlobs(
  journal: Journal,
  blobs: Map<string, TreeEntry | undefined>,
  { onlyRecorded = false } = {},
): Promise<Map<string, Share[]>> {
  const found = new Map<string, Share[]>();
  const differing = [...blobs].flatMap(([path, blob]) => {
    const entry = journal.entry(path);
    const isBase = entry?.basis.oid === blob?.oid && entry?.basis.mode === blob?.mode;
    return entry?.sheet && !isBase ? [{ path, blob, entry }] : [];
  });
  if (differing.length === 0) return found;

  await withObjects(journal.repo, async (objects) => {
    const read = (path: string, oid: string, { form }: Basis) =>
      form === 'filtered'
        ? checkedOut(journal.repo, path, oid, JOURNAL_LIMITS.fileBytes)
        : objects.blob(oid, JOURNAL_LIMITS.fileBytes);
    for (const { path, blob, entry } of differing) {
      const sheet = sheetOf(journal, entry);
      if (sheet.isWhole) {
        found.set(path, sharesOf(sheet));
        continue;
      }
      const lines = toLines(blob && (await read(path, blob.oid, entry.basis)));
      const unseen = { author: onlyRecorded ? '' : undefined, time: 0 };
      const shares = sharesOf(sheetLike(sheet, baseOf(sheet), { mode: blob?.mode, lines }, unseen));
      found.set(
        path,
        shares.filter(({ author }) => author !== ''),
      );
    }
  });
  return found;
}
