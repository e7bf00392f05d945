import { LINK_MODE } from '../base/modes';
import { type TreeEntry, writeFilteredBlob } from '../git/objects';
import { ObjectBatch } from '../git/packs';
import { emptyTree } from '../git/revisions';
import { readIndexEntries } from '../git/staging';
import type { Journal } from '../journal/journal';
import type { JournalEntry } from '../journal/records';
import { sheetsOfBlobs } from '../journal/staged';
import { baseToken } from '../journal/versions';
import { contentAfter, historyOfSheet } from '../ownership/changes';
import { toBytes } from '../ownership/lines';
import { withoutChange } from '../ownership/merge';
import { contentAt } from '../ownership/renames';
import { type Content, isSameContent } from '../ownership/sheet';
import { split } from '../ownership/split';
import { type Part, pathsOf } from './parts';

/** What a tree or the index should have at each path. Nothing means no file. */
export type Entries = Map<string, TreeEntry | undefined>;

interface FileContent {
  entry: JournalEntry;
  content: Content;
}

/** Stores the contents in git, through its filters. Those that need none can be left to a `writer`. */
export async function storeContents(
  journal: Journal,
  files: FileContent[],
  writer?: ObjectBatch,
): Promise<Entries> {
  const { repo, header } = journal;
  const entries: Entries = new Map();
  if (files.length === 0) return entries;
  const blobs = writer ?? new ObjectBatch(repo, header.head || (await emptyTree(repo)));
  const store = ({ entry: { path, isWhole, basis }, content }: FileContent) => {
    const [token = ''] = content.lines;
    if (isWhole && token === baseToken(basis)) return basis.oid;
    const bytes = isWhole ? journal.object(token) : toBytes(content.lines);
    const isFiltered = basis.form === 'filtered' && content.mode !== LINK_MODE;
    return bytes && !isFiltered ? blobs.add('blob', bytes) : writeFilteredBlob(repo, path, bytes);
  };
  for (const file of files) {
    const { mode } = file.content;
    const oid = mode && (await store(file));
    entries.set(file.entry.path, mode && oid ? { mode, oid } : undefined);
  }
  if (!writer) await blobs.store();
  return entries;
}

/** What is staged in the parts' files, and what of that is not selected. */
async function stagedIn(journal: Journal, parts: readonly Part[]) {
  const byPath = new Map(parts.flatMap((part) => pathsOf(part).map((path) => [path, part])));
  const blobs = await readIndexEntries(journal.repo, [...byPath.keys()]);
  return (await sheetsOfBlobs(journal, blobs)).map(({ path, entry, sheet }) => {
    const part = byPath.get(path) as Part;
    const history = historyOfSheet(sheet);
    const rest = split(history, (mark) => !part.isSelected(mark)).content;
    return { entry, part, history, staged: contentAfter(history), rest };
  });
}

/** The shared index once `entries` are committed: those, plus what others had staged in them. */
export async function indexAfterCommit(
  journal: Journal,
  parts: readonly Part[],
  entries: Entries,
): Promise<Entries> {
  const merged = (await stagedIn(journal, parts)).flatMap(
    ({ entry, part, history, staged, rest }) => {
      const { base, form } = history;
      if (form.isWhole || !entries.has(entry.path) || isSameContent(rest, base)) return [];
      const now = contentAt(part.content, entry.path);
      const isAllStaged = isSameContent(split(history, part.isSelected).content, now);
      const content = isAllStaged
        ? staged
        : withoutChange({ before: rest, after: base, now }, form).content;
      return { entry, content };
    },
  );
  return new Map([...entries, ...(await storeContents(journal, merged))]);
}

/** The changes to the shared index that take the parts out of what is staged. */
export async function indexWithout(journal: Journal, parts: readonly Part[]): Promise<Entries> {
  const files = (await stagedIn(journal, parts))
    .filter(({ staged, rest }) => !isSameContent(staged, rest))
    .map(({ entry, rest }) => ({ entry, content: rest }));
  return storeContents(journal, files);
}
