import { join } from 'node:path';
import { PairError, toPairError } from '../base/errors';
import { someOf } from '../base/format';
import { idOf } from '../base/ids';
import { LINK_MODE } from '../base/modes';
import { parentsOf } from '../base/overlap';
import type { Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { checkedOut } from '../git/attributes';
import { waitForWriters } from '../guard/waiting';
import { changeJournal } from '../journal/change';
import { hasTransition } from '../journal/committing';
import { type Journal, readJournal } from '../journal/journal';
import type { JournalEntry, RecordedChange, Version } from '../journal/records';
import { baseIdOf, baseToken, bytesOf, sheetOf } from '../journal/versions';
import { describeStat, readWorkingFile, statAt } from '../journal/working-file';
import { isBinary, toBytes, withEndings } from '../ownership/lines';
import { type Content, contentOf, type Mark, type Sheet } from '../ownership/sheet';
import { exclusively } from '../recording/record';
import { contentIdOf, JournalWriter } from '../recording/writer';
import { PAIR_ITSELF } from '../state/model/participant';
import { type FileImage, putFile } from '../store/user-files';

/** Keeps the time under the lock well below that after which others would break it. */
const BATCH_FILES = 200;
const MOST_ATTEMPTS = 4;
/** A file is staged in the journal's folder, so that a killed process leaves none in the checkout. */
const STAGING_FILE = 'staged';

/** A file's recorded state, and the sheet that Pair has worked out from it. */
export interface NewSheet {
  entry: JournalEntry;
  sheet: Sheet;
}

export interface Rewrite extends NewSheet, Pick<Version, 'losses' | 'isDeliberate'> {
  /** Absent to delete the file. */
  image?: FileImage;
  isAsInHead?: boolean;
}

type Cause = 'undo' | 'restore';

interface Job {
  scope: Scope;
  mark: Mark;
  cause: Cause;
  changes: RecordedChange[];
  /** Each file that has been replaced: as it was recorded before, and as it is now. */
  written: { before: JournalEntry; entry: JournalEntry }[];
}

/** Gives files their new content, or else leaves them all as they were. */
export async function rewriteFiles(
  scope: Scope,
  rewrites: readonly Rewrite[],
  mark: Mark,
  cause: Cause,
): Promise<RecordedChange[]> {
  const job: Job = { scope, mark, cause, changes: [], written: [] };
  try {
    for (const batch of inBatches(inSafeOrder(rewrites))) await rewriteBatch(job, batch);
    return job.changes;
  } catch (error) {
    if (await takeBack(job)) throw error;
    const left = someOf(job.written.map(({ entry }) => entry.path));
    const { code, message } = toPairError(error);
    throw new PairError(code, `${message} Not all of ${left} could be put back: see pair history.`);
  }
}

function inBatches<Item>(items: readonly Item[]): Item[][] {
  const length = Math.ceil(items.length / BATCH_FILES);
  return Array.from({ length }, (_, at) => items.slice(at * BATCH_FILES, (at + 1) * BATCH_FILES));
}

/**
 * Writes and records files under one lock, so that no other process finds them changed without an
 * author. The plans are stored first, which makes that hold for a process that is killed too.
 */
async function rewriteBatch(job: Job, batch: Rewrite[]): Promise<void> {
  const { scope, mark, cause } = job;
  const paths = batch.map(({ entry }) => entry.path);
  await waitForWriters(scope, mark.author, paths);
  await withWriter(scope, (writer) => {
    for (const { entry, sheet, image, losses, isDeliberate } of batch) {
      unchangedStat(writer.journal, entry, true);
      const content = image && idOf(image.bytes);
      writer.plan(entry, sheet, { mark, cause, content, losses, isDeliberate });
    }
  });
  const failure = await withWriter(scope, (writer) => {
    const stats = batch.map(({ entry }) => unchangedStat(writer.journal, entry, true));
    try {
      for (const [rank, rewrite] of batch.entries()) {
        const { entry, isAsInHead } = rewrite;
        const { path, basis } = entry;
        if (!put(writer, rewrite, stats[rank])) throw changedMeanwhile(path, true);
        writer.add({ path, basis, file: readWorkingFile(scope.repo, path), mark, isAsInHead });
        job.written.push({ before: entry, entry: writer.journal.entry(path) as JournalEntry });
      }
      return undefined;
    } catch (error) {
      // Thrown from here, it would keep the files that were written from being recorded.
      return error;
    } finally {
      job.changes.push(...writer.changes);
    }
  });
  if (failure) throw failure;
}

/** Gives the written files their earlier content and authors. False if any had to stay. */
async function takeBack({ scope, mark, written }: Job): Promise<boolean> {
  const journal = readJournal(scope.repo);
  const reversals = written.flatMap(({ before, entry }): Rewrite[] => {
    const sheet = sheetOf(journal, before);
    const [{ mode }, bytes] = [contentOf(sheet), bytesOf(journal, before)];
    const isUntouched = contentIdOf(readWorkingFile(scope.repo, entry.path)) === entry.content;
    if (!isUntouched || (mode && !bytes)) return [];
    const { permissions } = before;
    return [{ entry, sheet, image: mode && bytes ? { mode, bytes, permissions } : undefined }];
  });
  const job: Job = { scope, mark, cause: 'restore', changes: [], written: [] };
  for (const batch of inBatches(inSafeOrder(reversals))) {
    await rewriteBatch(job, batch).catch(() => {});
  }
  return job.written.length === written.length;
}

/**
 * Deletions come last, so that an interrupted rename leaves both names and not neither. Only a file
 * that must make way for a folder of its name, or the reverse, goes first.
 */
function inSafeOrder(rewrites: readonly Rewrite[]): Rewrite[] {
  const written = rewrites.filter(({ image }) => image);
  const paths = new Set(written.map(({ entry }) => entry.path));
  const folders = new Set([...paths].flatMap(parentsOf));
  const isInTheWay = ({ entry: { path } }: Rewrite) =>
    folders.has(path) || parentsOf(path).some((folder) => paths.has(folder));
  const deleted = rewrites.filter(({ image }) => !image);
  return [
    ...deleted.filter(isInTheWay),
    ...written,
    ...deleted.filter((each) => !isInTheWay(each)),
  ];
}

function put(
  writer: JournalWriter,
  { entry, image }: Pick<Rewrite, 'entry' | 'image'>,
  stat: string | undefined,
): boolean {
  const { repo, folder } = writer.journal;
  const { path } = entry;
  const { permissions } = entry.content ? entry : (writer.latest(path)[0] ?? entry);
  return putFile(repo.root, path, image && { permissions, ...image }, {
    isStillWanted: () => describeStat(statAt(repo, path)) === stat,
    stagingPath: join(folder, STAGING_FILE),
  });
}

/** Gives files other sheets, and leaves their bytes as they are. */
export async function changeAuthors(
  scope: Scope,
  files: readonly NewSheet[],
  mark: Mark,
): Promise<void> {
  for (const [at, batch] of inBatches(files).entries()) {
    await withWriter(scope, (writer) => {
      for (const { entry, sheet } of batch) {
        const { path, basis, content } = entry;
        unchangedStat(writer.journal, entry, at === 0);
        writer.plan(entry, sheet, { mark, cause: 'assign', content });
        writer.add({ path, basis, file: readWorkingFile(scope.repo, path), mark });
      }
    });
  }
}

/** Notes the sheets that files are to have once `head`, a new commit, is HEAD. */
export function planHead(scope: Scope, files: readonly NewSheet[], head: string): Promise<void> {
  // Where HEAD gets all of a file's changes, there is nothing to tell.
  const shared = files.filter(
    ({ entry, sheet }) => sheet.changes.length > 0 || baseIdOf(sheet) === baseToken(entry.basis),
  );
  if (shared.length === 0) return Promise.resolve();
  return withWriter(scope, (writer) => {
    for (const { entry, sheet } of shared) {
      const current = writer.journal.entry(entry.path);
      if (current?.sheet !== entry.sheet || !current) continue;
      writer.plan(current, sheet, { mark: { time: scope.now() }, cause: 'head', head });
    }
  });
}

/** Waits for a move of branches to end, since that would put the sheets back that it was planned on. */
async function withWriter<Result>(
  scope: Scope,
  use: (writer: JournalWriter) => Result,
): Promise<Result> {
  const unstoppable = { ...scope, signal: undefined };
  for (;;) {
    const done = await changeJournal(unstoppable, (transaction) => {
      if (hasTransition(scope.repo)) return undefined;
      const writer = new JournalWriter(scope, readJournal(scope.repo));
      const result = use(writer);
      writer.save(transaction);
      return { result };
    });
    if (done) return done.result;
    await exclusively(scope, PAIR_ITSELF, async () => {});
  }
}

function unchangedStat(journal: Journal, entry: JournalEntry, canStartOver: boolean): string {
  const { path } = entry;
  const file = readWorkingFile(journal.repo, path);
  const isSameSheet = journal.entry(path)?.sheet === entry.sheet;
  if (isSameSheet && contentIdOf(file) === entry.content) return file.stat;
  throw changedMeanwhile(path, canStartOver);
}

export function changedMeanwhile(path: string, canStartOver: boolean): PairError {
  const message = `${word(path)} changed just now, and was left alone. Try again.`;
  return new PairError('refused', message, { canStartOver });
}

/** Plans and rewrites again when a peer got in between, as long as nothing was written. */
export async function startingOver<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (let count = 1; ; count++) {
    try {
      return await attempt();
    } catch (error) {
      const canStartOver = error instanceof PairError && error.details.canStartOver;
      if (!canStartOver || count === MOST_ATTEMPTS) throw error;
    }
  }
}

/** The working file for some content of a sheet. Undefined when the content is not kept. */
export async function imageOf(
  journal: Journal,
  entry: JournalEntry,
  { mode, lines }: Content,
): Promise<FileImage | undefined> {
  if (mode === undefined) return undefined;
  const { repo } = journal;
  const { path, isWhole } = entry;
  const { oid, form } = entry.basis;
  const [token = ''] = lines;
  const ofHead = () => (oid === undefined ? undefined : checkedOut(repo, path, oid));
  const wholeBytes = () => (token === baseToken(entry.basis) ? ofHead() : journal.object(token));
  const bytes = isWhole ? await wholeBytes() : toBytes(lines);
  if (!bytes || form !== 'crlf' || mode === LINK_MODE || isBinary(bytes)) {
    return bytes && { mode, bytes };
  }
  const model = bytesOf(journal, entry) ?? (await ofHead());
  return { mode, bytes: model?.includes('\r\n') ? withEndings(bytes, '\r\n') : bytes };
}
