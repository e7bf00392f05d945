import { headStamp, isObjectId } from '../git/head';
import { keepAuthors } from '../participants/authors';
import type { Scope } from '../scope';
import { readState } from '../state/update';
import { transactJournal } from '../store/journal-files';
import { removeSnapshot, type Snapshot } from '../store/snapshots';
import type { Transaction } from '../store/transaction';
import { DAY } from '../text/format';
import { type Batch, recordBatch } from './batch';
import { isDamaged } from './content';
import type { Change } from './entry';
import { type Journal, readJournal } from './journal';
import { JOURNAL_LIMITS } from './limits';
import type { RecordOptions } from './record';
import type { Survey } from './survey';
import { describeStat, readWorkingFile, statAt } from './working-file';
import { contentIdOf, JournalWriter } from './writer';

/** Bounds the memory used, and how long the lock is held at a time. */
const BATCH_FILES = 400;
const BATCH_BYTES = 16 * 1024 * 1024;

/** Records the surveyed files, and adds to `changes`. Undefined when HEAD moved meanwhile. */
export async function updateJournal(
  scope: Scope,
  survey: Survey,
  options: RecordOptions,
  changes: Change[],
): Promise<Journal | undefined> {
  if (isOnlyRacy(survey, options)) return survey.journal;
  const queue = [...survey.paths];
  const queued = new Set(queue);
  const dry = options.isDryRun ? new JournalWriter(readJournal(scope.repo)) : undefined;
  let journal: Journal;
  do {
    const batch = await prepare(scope, survey, takeBatch(scope, queue), options);
    const writer = dry ? recordBatch(scope, dry, batch) : await store(scope, batch);
    if (!writer) return undefined;
    for (const change of writer.changes.splice(0)) changes.push(change);
    journal = writer.journal;
    for (const path of await filesOfDeletedFolders(scope, batch)) {
      if (!queued.has(path)) queue.push(path);
      queued.add(path);
    }
  } while (queue.length > 0);
  if (!dry && isPruningDue(journal, scope.now())) await (await import('./prune')).prune(scope);
  return journal;
}

function isPruningDue({ header: { pruned = 0, grown = 0 } }: Journal, now: number): boolean {
  return Math.abs(now - pruned) > DAY || grown > JOURNAL_LIMITS.storeBytes / 8;
}

/** The look before an edit mostly finds the file as the last edit left it, and need store nothing. */
function isOnlyRacy({ journal, stamp, paths, snapshots }: Survey, options: RecordOptions): boolean {
  if (!options.paths || options.isThorough || journal.header.stamp !== stamp) return false;
  const isUnchanged = (path: string) => {
    const entry = journal.basedEntry(path);
    if (!entry?.isRacy) return false;
    if (entry.stat !== describeStat(statAt(journal.repo, path))) return false;
    return entry.content === contentIdOf(readWorkingFile(journal.repo, path));
  };
  return snapshots.length === 0 && paths.every(isUnchanged);
}

function takeBatch({ repo }: Scope, queue: string[]): string[] {
  let bytes = 0;
  const end = queue.findIndex((path, at) => {
    if (at === BATCH_FILES || bytes > BATCH_BYTES) return true;
    bytes += Math.min(statAt(repo, path)?.size ?? 0, JOURNAL_LIMITS.fileBytes);
    return false;
  });
  return queue.splice(0, end < 0 ? queue.length : end);
}

/** Asks git what the batch needs, since git never runs under the lock. */
async function prepare(
  { repo }: Scope,
  survey: Survey,
  paths: string[],
  options: RecordOptions,
): Promise<Batch> {
  const { journal, head, stamp, isListed } = survey;
  const snapshots = new Map(paths.map((path): [string, Snapshot[]] => [path, []]));
  for (const snapshot of survey.snapshots) snapshots.get(snapshot.path)?.push(snapshot);
  const otherHeads = (path: string) =>
    (snapshots.get(path) ?? [])
      .map((snapshot) => snapshot.head)
      .filter((other) => other !== stamp && (other === '' || isObjectId(other)));

  const unknown = paths.filter((path) => {
    const entry = journal.basedEntry(path);
    if (!entry || journal.header.head !== head || options.isThorough) return true;
    const isDoubted = entry.sheet ? isListed(path) === false : entry.basis.isIgnored;
    return isDoubted || isDamaged(journal, entry.basis) || otherHeads(path).length > 0;
  });
  const hints = {
    isListed: (path: string) => isListed(path) === true,
    otherHeads,
    isThorough: options.isThorough,
  };
  const lookups =
    unknown.length > 0
      ? await (await import('./basis')).lookUp(journal, unknown, head, hints)
      : { files: new Map() };

  // Without a copy of both sides, only git can tell whether a file has changed.
  const incomparable = paths.filter((path) => {
    const basis = (lookups.files.get(path) ?? journal.entry(path))?.basis;
    if (!basis?.oid) return false;
    const isLarge = (statAt(repo, path)?.size ?? 0) > JOURNAL_LIMITS.fileBytes;
    return !basis.id || isLarge || (basis.form === 'filtered' && isListed(path) === false);
  });
  const stats = incomparable.map((path) => [path, describeStat(statAt(repo, path))] as const);
  const differing = new Set(stats.length > 0 ? await askGit(repo, incomparable) : []);
  const asInHead = new Map(stats.filter(([path]) => !differing.has(path)));
  return { survey, paths, lookups, snapshots, asInHead, attribute: options.attribute };
}

async function store(scope: Scope, batch: Batch): Promise<JournalWriter | undefined> {
  const { folder } = batch.survey.journal;
  const writer = await transactJournal(
    folder,
    (transaction) => {
      if (headStamp(scope.repo) !== batch.survey.stamp) return undefined;
      const done = recordBatch(scope, new JournalWriter(readJournal(scope.repo)), batch);
      if (done) keepWriters(scope, transaction, done);
      done?.save(transaction);
      return done;
    },
    scope.signal,
  );
  if (writer) for (const snapshot of [...batch.snapshots.values()].flat()) removeSnapshot(snapshot);
  return writer;
}

function keepWriters(scope: Scope, transaction: Transaction, { changes, journal }: JournalWriter) {
  const names = new Set(changes.flatMap(({ author }) => author ?? []));
  if (names.size === 0) return;
  const writers = readState(scope).participants.filter(({ name }) => names.has(name));
  keepAuthors(scope.repo, transaction, writers, (name) => journal.hasAuthor(name));
}

async function filesOfDeletedFolders({ repo }: Scope, { lookups, survey }: Batch) {
  const folders = [...lookups.files]
    .filter(([path, { isFolder }]) => isFolder && survey.isListed(path) === undefined)
    .map(([path]) => path);
  return folders.length > 0 ? askGit(repo, folders) : [];
}

/** A repeat edit runs no git, and so does not pay for loading what runs it. */
async function askGit(repo: Scope['repo'], paths: string[]): Promise<string[]> {
  return (await import('../git/changed')).listChanged(repo, paths);
}
