import { PairError } from '../base/errors';
import { randomId } from '../base/ids';
import type { Scope } from '../base/repo';
import { quoted } from '../base/safe-text';
import { refuseSecrets } from '../base/secrets';
import { PERSON } from '../state/model/participant';
import { writeNote } from '../store/notes';
import type { Entry } from './entries/catalog';
import { ARCHIVED, idFrom, parseEntry, tidyLine, versionOf } from './entries/entry';
import { type Kind, MEMORY_LIMITS } from './entries/format';
import { changeNote, splitNote } from './entries/front-matter';
import { prepareHome, underLock } from './folders';
import { type Memory, openMemory } from './open';
import { similarTo } from './ranking/similarity';
import { type EntryLabel, findEntry, labelOf, readEntryText } from './read';

const LIKELY_DUPLICATE = 0.5;
const MOST_DUPLICATES = 3;
/** In characters. At three bytes each, a name still fits every file system. */
const SLUG_LENGTH = 48;

export interface NewEntry {
  title: string;
  text: string;
  kind: Kind;
  paths: string[];
  author?: string;
}

export interface Edit extends Partial<Omit<NewEntry, 'author'>> {
  /** The version that the edit was made against. */
  version?: string;
  /** A paragraph to add at the end. */
  append?: string;
  /** False also brings back an entry that was merged. */
  isArchived?: boolean;
  /** Who makes the edit. */
  editor?: string;
}

export async function addEntry(
  scope: Scope,
  entry: NewEntry,
): Promise<EntryLabel & { duplicates: EntryLabel[] }> {
  const { text, kind, paths, author } = entry;
  const title = checkedTitle(entry.title);
  const created = new Date(scope.now()).toISOString();
  const id = idFrom(`${created} ${randomId()} ${title}`);
  const note = changeNote('', { id, title, kind, author, paths, created }, asBody(text));
  checkSize(note);
  await refuseSecrets([title, text, ...paths].join('\n'));

  const { home } = await prepareHome(scope);
  writeNote(home, `${slugOf(title)}-${id}.md`, note);
  const { catalog } = await openMemory(scope, { isHurried: true });
  const added = findEntry(catalog, id);
  const duplicates = similarTo(catalog, added, LIKELY_DUPLICATE).slice(0, MOST_DUPLICATES);
  return { ...labelOf(added), duplicates: duplicates.map((each) => labelOf(each.entry)) };
}

/** Refuses an edit that no entry could take. */
export async function checkEdit(edit: Edit): Promise<void> {
  const { version, title, text, append, kind, paths, isArchived } = edit;
  if ([title, text, append, kind, paths, isArchived].every((value) => value === undefined)) {
    throw new PairError('usage', 'Give a title, text, kind or paths to change, or text to append.');
  }
  if (text !== undefined && version === undefined) {
    throw new PairError(
      'usage',
      'To replace the text, give the version that you read. Get the entry to see it.',
    );
  }
  await refuseSecrets([title, text, append, ...(paths ?? [])].join('\n'));
}

export async function editEntry(scope: Scope, name: string, edit: Edit): Promise<EntryLabel> {
  await checkEdit(edit);
  const { version, title, text, append, kind, paths, isArchived, editor } = edit;
  const given = Object.entries({
    title: title === undefined ? title : checkedTitle(title),
    kind,
    paths,
  });
  const fields = Object.fromEntries(given.filter(([, value]) => value !== undefined));

  await prepareHome(scope);
  const memory = await openMemory(scope);
  const entry = findEntry(memory.catalog, name);
  const isRenamed = fields.title !== undefined && fields.title !== entry.title;
  await rewriteEntry(scope, memory, entry, version, async (note) => {
    const { author = PERSON, editedBy = [] } = (await parseEntry(entry.name, note)).summary;
    const isNewEditor = editor !== undefined && ![author, ...editedBy].includes(editor);
    const body = text === undefined ? splitNote(note).body : asBody(text);
    const others = {
      ...(paths && { path: undefined }),
      ...(isNewEditor && { edited_by: [...editedBy, editor] }),
      ...(isArchived !== undefined && { superseded_by: isArchived ? ARCHIVED : undefined }),
      // Links by the old title keep working.
      ...(isRenamed && { aliases: [...new Set([...(entry.aliases ?? []), entry.title])] }),
    };
    return changeNote(
      note,
      { ...fields, ...others },
      append === undefined ? body : asBody(`${body.trimEnd()}\n\n${append}`),
    );
  });
  return labelOf(findEntry((await openMemory(scope)).catalog, entry.id));
}

/** Changes the file as it is now, if it is still at `version`. */
export function rewriteEntry(
  scope: Scope,
  { folders }: Memory,
  entry: Entry,
  version: string | undefined,
  change: (note: string) => string | Promise<string>,
): Promise<void> {
  return underLock(scope, folders, async () => {
    const note = readEntryText(entry);
    checkVersion({ ...entry, version: versionOf(note) }, version);
    // Until now its id may have come from its file's name.
    const changed = changeNote(await change(note), { id: entry.id });
    checkSize(changed);
    writeNote(entry.root, entry.name, changed);
  });
}

export function checkVersion(
  { id, title, version }: Pick<Entry, 'id' | 'title' | 'version'>,
  given: string | undefined,
): void {
  if (given === undefined || given === version) return;
  throw new PairError(
    'refused',
    `Nothing was changed: ${quoted(title)} is at another version than the one you gave. Get ${id} again, and redo your change on that.`,
    { id, version },
  );
}

export function checkedTitle(typed: string): string {
  const title = tidyLine(typed);
  if (title === '') throw new PairError('usage', 'The title is empty.');
  return title;
}

function checkSize(note: string): void {
  if (Buffer.byteLength(note) <= MEMORY_LIMITS.entryBytes) return;
  throw new PairError('limit', `An entry may have ${MEMORY_LIMITS.entryBytes} bytes. Split it.`);
}

export function asBody(text: string): string {
  if (text.includes('\0')) throw new PairError('usage', 'The text holds a NUL character.');
  const trimmed = text.replace(/\r\n?/g, '\n').replace(/^\n+/, '').trimEnd();
  return trimmed === '' ? '' : `\n${trimmed}\n`;
}

function slugOf(title: string): string {
  // Beyond ASCII, only what a file system or a terminal could take amiss is left out.
  const words = title
    .toLowerCase()
    .normalize()
    .split(/[^a-z\d\u00c0-\u1fff\u3040-\ud7ff]+/);
  return words.filter(Boolean).join('-').slice(0, SLUG_LENGTH).replace(/-$/, '') || 'entry';
}
