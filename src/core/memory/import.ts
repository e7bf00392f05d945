import { basename, join, posix, sep } from 'node:path';
import { PairError, toPairError } from '../base/errors';
import { realPath } from '../base/paths';
import type { Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { findSecret } from '../base/secrets';
import { UNKNOWN } from '../journal/by-author';
import { noteExists, readNote, writeNote } from '../store/notes';
import { isFolder, listTree, type Tree } from '../store/tree';
import { idFrom, isMarkdown, parseEntry, versionOf } from './entries/entry';
import { MEMORY_LIMITS } from './entries/format';
import { changeNote, rawValueOf, splitNote } from './entries/front-matter';
import { prepareHome } from './folders';
import { type Memory, openMemory } from './open';
import { isPersons } from './persons';
import { readEntryText } from './read';
import { vectorsFor } from './search';
import { rewriteEntry } from './write';

/** Leaves room for the keys that an import adds. */
const MOST_NOTE_BYTES = MEMORY_LIMITS.entryBytes - 1024;

type Outcome = 'added' | 'updated' | 'unchanged';

export interface ImportReport extends Record<Outcome, number> {
  skipped: Tree['skipped'];
}

interface Source {
  folder: string;
  /** The subfolder that its entries go to. */
  label: string;
  /** Anyone else's import may not add or change a rule, or write in the person's name. */
  isByPerson: boolean;
}

/** Copies the notes of a folder, with its layout. The folder itself is only read. */
export async function importFolder(
  scope: Scope,
  folder: string,
  onProgress: (done: number, total: number) => void,
  isByPerson = false,
): Promise<ImportReport> {
  const source = { ...sourceAt(folder), isByPerson };
  const { files, skipped } = listTree(source.folder, MEMORY_LIMITS.files);
  const { roots } = await prepareHome(scope);
  const memory = await openMemory(scope);
  const report: ImportReport = { added: 0, updated: 0, unchanged: 0, skipped };

  for (const [done, name] of files.sort().entries()) {
    scope.signal?.throwIfAborted();
    onProgress(done, files.length);
    const path = join(source.folder, name);
    try {
      if (!isMarkdown(name)) throw skip('not Markdown');
      if (roots.some((root) => path.startsWith(root + sep))) throw skip('an entry already');
      report[await importNote(scope, memory, source, name)]++;
    } catch (error) {
      skipped.push({ name, reason: toPairError(error).message });
    }
  }
  onProgress(files.length, files.length);
  await vectorsFor(await openMemory(scope));
  return report;
}

function sourceAt(typed: string): Omit<Source, 'isByPerson'> {
  const folder = realPath(typed);
  if (!isFolder(folder)) throw new PairError('not-found', `${word(typed)} is not a folder.`);
  return { folder, label: basename(folder).replace(/^\.+|^node_modules$/, '') || 'notes' };
}

const skip = (reason: string) => new PairError('refused', reason);

async function importNote(
  scope: Scope,
  memory: Memory,
  source: Source,
  name: string,
): Promise<Outcome> {
  const original = readNote(join(source.folder, name), MOST_NOTE_BYTES);
  const secret = await findSecret(original);
  if (secret) throw skip(`seems to hold ${secret}`);

  const id = idFrom(posix.join(source.folder, name));
  const imported = versionOf(original);
  const known = memory.catalog.entries.get(id);
  const checkRight = async () => {
    if (source.isByPerson) return;
    const notes = [(await parseEntry(name, original)).summary, ...(known ? [known] : [])];
    // Most imported notes name no author, which makes no claim to be the person's.
    if (!notes.some((note) => isPersons({ ...note, author: note.author ?? UNKNOWN }))) return;
    throw skip("a rule or the person's note, which only they can import");
  };
  if (known) {
    const stored = readEntryText(known);
    const [storedImport, storedCopy] = marksOf(stored);
    if (storedImport === imported) return 'unchanged';
    if (storedCopy !== copyVersionOf(stored)) throw skip('changed both there and in memory');
    await checkRight();
    await rewriteEntry(scope, memory, known, versionOf(stored), () => asEntry(original, id));
    return 'updated';
  }

  // A folder that has moved finds its notes in place. Another folder of its name gets its own.
  const { home, roots } = memory.folders;
  for (const label of [source.label, `${source.label}-${idFrom(source.folder)}`]) {
    const target = `${label}/${name}`;
    const taken = roots.map((root) => join(root, target)).find(noteExists);
    if (taken === undefined) {
      await checkRight();
      writeNote(home, target, asEntry(original, id));
      return 'added';
    }
    if (marksOf(readNote(taken, MEMORY_LIMITS.entryBytes))[0] === imported) return 'unchanged';
  }
  throw skip('another entry has its name');
}

/** The note with an id, and `imported: <version of the original> <version of the copy>`. */
function asEntry(original: string, id: string): string {
  const ownId = valueAt(original, 'id');
  const copy = changeNote(original, { id, ...(ownId && { original_id: ownId }) });
  return changeNote(copy, { imported: `${versionOf(original)} ${copyVersionOf(copy)}` });
}

function copyVersionOf(note: string): string {
  return versionOf(changeNote(note, { imported: undefined }));
}

function marksOf(note: string): string[] {
  return valueAt(note, 'imported').split(' ');
}

function valueAt(note: string, key: string): string {
  const block = splitNote(note).blocks.find((each) => each.key === key);
  return block ? rawValueOf(block).replace(/^["']|["']$/g, '') : '';
}
