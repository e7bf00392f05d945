import { join, posix } from 'node:path';
import { quoted } from '../base/safe-text';
import { findSecret } from '../base/secrets';
import type { Entry } from '../memory/entries/catalog';
import { idFrom, parseEntry, type Summary, versionOf } from '../memory/entries/entry';
import { MEMORY_LIMITS } from '../memory/entries/format';
import { changeNote } from '../memory/entries/front-matter';
import { type MemoryFolders, underLock } from '../memory/folders';
import { openMemory } from '../memory/open';
import { readEntryText } from '../memory/read';
import { decisionEvent } from '../state/folds/decision';
import { readFolds } from '../state/folds/read';
import { isRemoteName, PAIR_ITSELF, PERSON } from '../state/model/participant';
import { updateState } from '../state/update';
import { noteExists, writeNote } from '../store/notes';
import { SHARED_ENTRY, type SharedEntry } from './batch';
import { SYNC_LIMITS } from './limits';
import {
  includesEdits,
  type Ledger,
  mergedEdits,
  type Noted,
  readLedger,
  withEditBy,
  writeLedger,
} from './memory-ledger';
import { sharedName } from './names';
import type { Run } from './progress';

// Only private entries travel this way. Those in a folder of the repo are working files.

const FULL_BATCH_LENGTH = 2 * 1024 * 1024;
/** One plain file name that every system can store. */
const FILE_NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)\.)[\p{L}\p{N}][\p{L}\p{N} _.-]{0,70}\.md$/iu;

/** Hands each entry that has changed here to `commit`, in batches. Returns their number. */
export async function sendEntries(
  { scope, progress }: Run,
  commit: (entries: SharedEntry[]) => Promise<void>,
): Promise<number> {
  const { folders, catalog } = await openMemory(scope);
  const ledger = readLedger(folders);
  const changes: Ledger = new Map();
  const batch: SharedEntry[] = [];
  let length = 0;
  let count = 0;
  const flush = async () => {
    count += batch.length;
    length = 0;
    if (batch.length > 0) await commit(batch.splice(0));
    if (changes.size > 0) await writeLedger(folders, changes);
    changes.clear();
  };

  for (const entry of catalog.entries.values()) {
    const { version, edits, isUnsent } = noted(ledger, entry.id, entry.version, progress.person);
    if (entry.root !== folders.private || !isUnsent) continue;
    const text = sharedText(readEntryText(entry), entry, progress.person);
    const secret = await findSecret(text);
    changes.set(entry.id, { version, edits });
    if (secret) {
      const notice = `Sync: the memory entry ${quoted(entry.title)} was not sent. It seems to hold ${secret}.`;
      await updateState(scope, (draft) =>
        draft.post({ agent: PAIR_ITSELF, kind: 'notice', to: PERSON, text: notice }),
      );
      continue;
    }
    batch.push({ id: entry.id, name: posix.basename(entry.name), text, edits });
    length += text.length;
    if (length > FULL_BATCH_LENGTH || batch.length === SYNC_LIMITS.itemsPerBatch) await flush();
  }
  await flush();
  return count;
}

/** A version that sync has not seen is an edit made here. */
function noted(ledger: Ledger, id: string, version: string, person: string): Noted {
  const known = ledger.get(id);
  if (known?.version === version) return known;
  return { version, edits: withEditBy(person, known?.edits), isUnsent: true };
}

/** The text as every checkout has it, with all that its file's name and place would say. */
function sharedText(text: string, summary: Summary, person: string): string {
  const { id, title, author = PERSON, editedBy } = summary;
  const shared = (name: string) => (isRemoteName(name) ? name : sharedName(name, person));
  return changeNote(text, { id, title, author: shared(author), edited_by: editedBy?.map(shared) });
}

export async function receiveEntries(
  run: Run,
  sender: string,
  stored: unknown[],
): Promise<{ changed: number; isMalformed: boolean }> {
  const { folders, catalog } = await openMemory(run.scope);
  const entries = new Map<string, SharedEntry>();
  for (const each of stored) {
    const { data } = SHARED_ENTRY.safeParse(each);
    if (data && isStorable(data.text)) entries.set(data.id, data);
  }
  const ledger = readLedger(folders);
  const changes: Ledger = new Map();
  let changed = 0;

  for (const theirs of entries.values()) {
    const local = catalog.entries.get(theirs.id);
    if (folders.shared !== undefined || (local && local.root !== folders.private)) continue;
    const { summary } = await parseEntry(theirs.name, theirs.text);
    const text = sharedText(theirs.text, { ...summary, id: theirs.id }, sender);
    const arrival = { run, folders, ledger, sender, theirs: { ...theirs, text } };
    const note = await underLock(run.scope, folders, async () =>
      local ? mergeInto(local, arrival) : addNew(arrival),
    );
    if (!note) continue;
    if (note.version !== local?.version) changed++;
    changes.set(theirs.id, note);
  }
  if (changes.size > 0) await writeLedger(folders, changes);
  return { changed, isMalformed: entries.size < stored.length };
}

function isStorable(text: string): boolean {
  return !/[\0\r]/.test(text) && Buffer.byteLength(text) <= MEMORY_LIMITS.entryBytes;
}

interface Arrival {
  run: Run;
  folders: MemoryFolders;
  ledger: Ledger;
  sender: string;
  theirs: SharedEntry;
}

function addNew({ folders, ledger, theirs }: Arrival): Noted | undefined {
  const known = ledger.get(theirs.id);
  const version = versionOf(theirs.text);
  // What was deleted here comes back only with a new edit.
  if (known && (known.version === version || includesEdits(known.edits, theirs.edits))) {
    return undefined;
  }
  const wanted = FILE_NAME.test(theirs.name) ? theirs.name : `${theirs.id}.md`;
  let name = wanted;
  for (let number = 2; noteExists(join(folders.private, name)); number++) {
    name = wanted.replace(/\.md$/i, `-${number}.md`);
  }
  writeNote(folders.private, name, theirs.text);
  return { version, edits: mergedEdits(known?.edits ?? [], theirs.edits) };
}

async function mergeInto(local: Entry, arrival: Arrival): Promise<Noted | undefined> {
  const { run, ledger, theirs } = arrival;
  const { person } = run.progress;
  const text = readEntryText(local);
  const ours = noted(ledger, local.id, versionOf(text), person);
  if (includesEdits(ours.edits, theirs.edits)) return undefined;
  const edits = mergedEdits(ours.edits, theirs.edits);
  const ourText = sharedText(text, local, person);
  if (ourText === theirs.text) return { ...ours, edits };
  if (includesEdits(theirs.edits, ours.edits)) {
    return { version: await replaceText(local, theirs.text, person), edits };
  }

  // Every checkout that meets these two versions keeps the same one in place.
  const isOursKept = versionOf(ourText) > versionOf(theirs.text);
  await keepAside(arrival, local, isOursKept ? theirs.text : ourText);
  const version = isOursKept ? ours.version : await replaceText(local, theirs.text, person);
  return { version, edits: withEditBy(person, edits), isUnsent: true };
}

/**
 * Takes another checkout's text. The entry keeps a local author's name only if it had that author
 * already, so that no other checkout can write under a local name.
 */
async function replaceText(local: Entry, text: string, person: string): Promise<string> {
  const { author } = (await parseEntry(local.name, text)).summary;
  const isSameAuthor = author === sharedName(local.author ?? PERSON, person);
  const stored = isSameAuthor ? changeNote(text, { author: local.author }) : text;
  writeNote(local.root, local.name, stored);
  return versionOf(stored);
}

async function keepAside(arrival: Arrival, local: Entry, text: string): Promise<void> {
  const { run, folders, sender } = arrival;
  const copy = idFrom(`${local.id} ${versionOf(text)}`);
  const name = `other-version-${copy}.md`;
  if (!noteExists(join(folders.private, name))) {
    const title = `${(await parseEntry(local.name, text)).summary.title} (other version)`;
    writeNote(folders.private, name, changeNote(text, { id: copy, title }));
  }
  await updateState(run.scope, (draft) => {
    if (readFolds(draft.repo).decisions.some(({ about }) => about.copy === copy)) return;
    const words = `The memory entry ${quoted(local.title)} was edited by ${sender} and in another checkout at once. Both versions are kept, as ${local.id} and ${copy}. Read them with pair memory get, and merge them with pair memory edit.`;
    const about = { entry: local.id, copy };
    draft.post(decisionEvent({ type: 'conflict', agent: PAIR_ITSELF, text: words, about }));
  });
}
