import { LINK_MODE } from '../base/modes';
import { type BlobSource, type TreeEntry, writeBlobs } from '../git/objects';
import { readIndexEntries } from '../git/staging';
import type { Journal } from '../journal/journal';
import type { JournalEntry } from '../journal/records';
import { sheetsOfBlobs } from '../journal/staged';
import { baseToken } from '../journal/versions';
import { mergeLines } from '../ownership/hunks';
import { toBytes } from '../ownership/lines';
import {
  baseOf,
  type Content,
  committed,
  contentOf,
  isSameContent,
  type MarkTest,
  undone,
} from '../ownership/sheet';
import type { SelectedFile } from './selection';

/** What a tree or the index should have at each path. Nothing means no file. */
export type Entries = Map<string, TreeEntry | undefined>;

export interface FileContent {
  path: string;
  entry: JournalEntry;
  content: Content;
  isWhole?: boolean;
}

/** Stores the contents in git, through its filters. */
export async function storeContents(journal: Journal, files: FileContent[]): Promise<Entries> {
  const sources = files.flatMap(({ path, entry, content, isWhole }): BlobSource[] => {
    const [token = ''] = content.lines;
    if (content.mode === undefined || (isWhole && token === baseToken(entry.basis))) return [];
    const bytes = isWhole ? journal.object(token) : toBytes(content.lines);
    const isFiltered = entry.basis.form === 'filtered' && content.mode !== LINK_MODE;
    return [{ path, bytes, isFiltered }];
  });
  const oids = await writeBlobs(journal.repo, sources);
  return new Map(
    files.map(({ path, entry, content: { mode } }) => {
      const oid = oids.get(path) ?? entry.basis.oid;
      return [path, mode && oid ? { mode, oid } : undefined];
    }),
  );
}

/** The shared index once `entries` are committed: those, plus what others had staged in them. */
export async function indexAfterCommit(
  journal: Journal,
  selected: SelectedFile[],
  entries: Entries,
  isCommitted: MarkTest,
): Promise<Entries> {
  const afters = new Map(selected.map(({ path, after }) => [path, baseOf(after)]));
  const staged = await readIndexEntries(journal.repo, [...afters.keys()]);
  const merged = (await sheetsOfBlobs(journal, staged)).flatMap(({ path, entry, sheet }) => {
    const [base, ours] = [baseOf(sheet), afters.get(path) as Content];
    const theirs = contentOf(undone(sheet, isCommitted));
    if (sheet.isWhole || isSameContent(theirs, base)) return [];
    if (isSameContent(baseOf(committed(sheet, isCommitted)), ours)) {
      return [{ path, entry, content: contentOf(sheet) }];
    }
    const { lines } = mergeLines(base.lines, ours.lines, theirs.lines);
    const mode = (ours.mode === base.mode ? theirs.mode : undefined) ?? ours.mode;
    return [{ path, entry, content: { mode, lines } }];
  });
  return new Map([...entries, ...(await storeContents(journal, merged))]);
}

/** The changes to the shared index that take these lines out of what is staged. */
export async function indexAfterUndo(
  journal: Journal,
  paths: string[],
  isUndone: MarkTest,
): Promise<Entries> {
  const staged = await sheetsOfBlobs(journal, await readIndexEntries(journal.repo, paths));
  const files = staged.flatMap(({ path, entry, sheet }) => {
    const content = contentOf(undone(sheet, isUndone));
    const { isWhole } = sheet;
    return isSameContent(content, contentOf(sheet)) ? [] : [{ path, entry, content, isWhole }];
  });
  return storeContents(journal, files);
}
