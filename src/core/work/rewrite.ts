import { PairError } from '../base/errors';
import { LINK_MODE } from '../base/modes';
import type { Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { checkedOut } from '../git/attributes';
import { waitForWriters } from '../guard/waiting';
import { type Journal, readJournal } from '../journal/journal';
import type { JournalEntry, Version } from '../journal/records';
import { baseToken, bytesOf } from '../journal/versions';
import { describeStat, readWorkingFile, statAt } from '../journal/working-file';
import { isBinary, toBytes, withEndings } from '../ownership/lines';
import type { Content, Mark } from '../ownership/sheet';
import { contentIdOf, type FileUpdate, JournalWriter } from '../recording/writer';
import { transactJournal } from '../store/journal-files';
import { type FileImage, putFile } from '../store/user-files';

/** Keeps the time under the lock well below that after which others would break it. */
const BATCH_FILES = 200;
const MOST_ATTEMPTS = 4;

export interface Rewrite extends Pick<FileUpdate, 'sign' | 'taken' | 'isAsInHead' | 'restores'> {
  path: string;
  /** The recorded state that it was worked out from. */
  entry: JournalEntry;
  /** Absent to delete the file. */
  image?: FileImage;
}

/**
 * Writes and records files under one lock, so that no other process finds them changed without an
 * author.
 */
export async function rewriteFiles(
  scope: Scope,
  rewrites: readonly Rewrite[],
  mark: Mark,
  cause: Version['cause'],
): Promise<void> {
  const { repo } = scope;
  const { folder } = readJournal(repo);
  // A file may have to make way for a folder of its name.
  const ordered = rewrites.toSorted((a, b) => Number(Boolean(a.image)) - Number(Boolean(b.image)));
  for (let at = 0; at < ordered.length; at += BATCH_FILES) {
    const batch = ordered.slice(at, at + BATCH_FILES);
    const paths = batch.map(({ path }) => path);
    await waitForWriters(scope, mark.author, paths);
    const failure = await transactJournal(folder, (transaction) => {
      const writer = new JournalWriter(readJournal(repo));
      const stats = new Map(
        batch.map((each) => [each.path, unchangedStat(writer.journal, each, at)]),
      );
      try {
        for (const { path, entry, image, ...rest } of batch) {
          const isAsSeen = () => describeStat(statAt(repo, path)) === stats.get(path);
          const { permissions } = entry.content ? entry : (writer.latest(path)[0] ?? entry);
          const guarded = image && { permissions, ...image };
          const isDone = cause === 'assign' || putFile(repo.root, path, guarded, isAsSeen);
          if (!isDone) throw changedMeanwhile(path, path === ordered[0]?.path);
          const file = readWorkingFile(repo, path);
          writer.add({ ...rest, path, basis: entry.basis, file, mark, cause });
        }
        return undefined;
      } catch (error) {
        // The files that were written before the failure still have to be recorded.
        return error;
      } finally {
        writer.save(transaction);
      }
    });
    if (failure) throw failure;
  }
}

function unchangedStat(journal: Journal, { path, entry }: Rewrite, written: number): string {
  const file = readWorkingFile(journal.repo, path);
  const isSameSheet = journal.entry(path)?.sheet === entry.sheet;
  if (isSameSheet && contentIdOf(file) === entry.content) return file.stat;
  throw changedMeanwhile(path, written === 0);
}

function changedMeanwhile(path: string, canStartOver: boolean): PairError {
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
  { path, entry }: { path: string; entry: JournalEntry },
  { mode, lines }: Content,
  isWhole: boolean,
): Promise<FileImage | undefined> {
  if (mode === undefined) return undefined;
  const { repo } = journal;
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
