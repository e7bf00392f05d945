import { checkedOut } from '../git/attributes';
import { type TreeEntry, withObjects } from '../git/objects';
import { readIndexEntries } from '../git/staging';
import { toLines } from '../ownership/lines';
import {
  baseOf,
  type Content,
  type Mark,
  ownerOf,
  type Share,
  type Sheet,
  sharesOf,
} from '../ownership/sheet';
import { sheetLike } from '../ownership/trace';
import type { Journal } from './journal';
import { type Basis, JOURNAL_LIMITS, type JournalEntry } from './records';
import { sheetOf, versionsOf } from './versions';

const VERSIONS_SEARCHED = 20;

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
  const sheets = await sheetsOfBlobs(journal, staged);
  return new Map(sheets.map(({ path, sheet }) => [path, sharesOf(sheet)]));
}

/** A changed file as git holds it somewhere else than in HEAD. */
export interface BlobSheet {
  path: string;
  entry: JournalEntry;
  sheet: Sheet;
}

/** The mark of a change in a blob that the journal never saw in the working tree. */
export const UNSEEN: Mark = { time: 0 };

/** Who owns what in these versions of changed files. Those that are as in HEAD are left out. */
export async function sheetsOfBlobs(
  journal: Journal,
  blobs: Map<string, TreeEntry | undefined>,
): Promise<BlobSheet[]> {
  const differing = [...blobs].flatMap(([path, blob]) => {
    const entry = journal.entry(path);
    const isBase = entry?.basis.oid === blob?.oid && entry?.basis.mode === blob?.mode;
    return entry?.sheet && !isBase ? [{ path, blob, entry }] : [];
  });
  if (differing.length === 0) return [];

  return withObjects(journal.repo, async (objects) => {
    const read = (path: string, oid: string, { form }: Basis) =>
      form === 'filtered'
        ? checkedOut(journal.repo, path, oid, JOURNAL_LIMITS.fileBytes)
        : objects.blob(oid, JOURNAL_LIMITS.fileBytes);
    const sheets: BlobSheet[] = [];
    for (const { path, blob, entry } of differing) {
      const current = sheetOf(journal, entry);
      const bytes = blob && !current.isWhole ? await read(path, blob.oid, entry.basis) : undefined;
      const content = { mode: blob?.mode, lines: toLines(bytes) };
      const sheet = current.isWhole ? current : traced(journal, path, current, content);
      sheets.push({ path, entry, sheet });
    }
    return sheets;
  });
}

/** What is staged may be an earlier version, with lines that have changed again since. */
function traced(journal: Journal, path: string, current: Sheet, content: Content): Sheet {
  const over = (donors: [Sheet, ...Sheet[]]) =>
    sheetLike(donors, baseOf(current), { mark: UNSEEN, content });
  const sheet = over([current]);
  if (!sheet.slots.some((slot) => ownerOf(slot) === UNSEEN)) return sheet;
  const earlier = versionsOf(journal, path, VERSIONS_SEARCHED).filter((version) => version.sheet);
  return over([current, ...earlier.map((version) => sheetOf(journal, version))]);
}
