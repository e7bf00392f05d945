import { join } from 'node:path';
import { PairError } from '../base/errors';
import { idOf } from '../base/ids';
import { coveredBy } from '../base/overlap';
import { word } from '../base/safe-text';
import { decodeChanges, decodeSheet } from '../ownership/encode';
import { isBinary, toBytes, toLines, withEndings } from '../ownership/lines';
import {
  baseOf,
  type Change,
  type Content,
  cleanSheet,
  contentOf,
  type Sheet,
} from '../ownership/sheet';
import { syntaxOf } from '../ownership/syntax';
import { LOSSES_FILE, readRecords } from '../store/journal-files';
import { hasObject } from '../store/objects';
import type { Journal } from './journal';
import {
  type Basis,
  JOURNAL_LIMITS,
  type Recorded,
  type RecordedChange,
  type Version,
} from './records';
import { versionsByFile, versionsOf } from './version-logs';

export { versionsOf };

/** The bytes as the journal compares them. */
export function cleaned(bytes: Buffer, basis: Basis): Buffer {
  return basis.form === 'crlf' && !isBinary(bytes) ? withEndings(bytes, '\n') : bytes;
}

export function hasLines(bytes: Buffer): boolean {
  if (isBinary(bytes)) return false;
  if (bytes.length <= JOURNAL_LIMITS.fileLines) return true;
  let lines = 0;
  for (let at = bytes.indexOf(0x0a); at >= 0; at = bytes.indexOf(0x0a, at + 1)) {
    if (++lines > JOURNAL_LIMITS.fileLines) return false;
  }
  return true;
}

/** In the sheet of a file that is not split into lines, this id is HEAD's only "line". */
export function baseToken(basis: Basis): string | undefined {
  return basis.id ?? basis.oid;
}

/** What `baseToken` gives once HEAD has the sheet's base. */
export function baseIdOf(sheet: Sheet): string | undefined {
  const { mode, lines } = baseOf(sheet);
  return mode && (sheet.isWhole ? lines[0] : idOf(toBytes(lines)));
}

export function isDamaged(journal: Journal, { id, size }: Basis): boolean {
  return id !== undefined && size !== undefined && !hasObject(journal.folder, id, size);
}

function baseContent(journal: Journal, basis: Basis, isWhole: boolean): Content {
  const token = baseToken(basis);
  if (token === undefined) return { lines: [] };
  if (isWhole) return { mode: basis.mode, lines: [token] };
  const bytes = journal.object(token);
  if (bytes?.length === basis.size) return { mode: basis.mode, lines: toLines(bytes) };
  throw new PairError('storage', `The journal's copy ${token} of a file is missing or damaged.`);
}

/**
 * The last result of `cleanSheetOf`. One call asks for it many times, and a long file is slow to
 * split.
 */
let lastClean: { key: string; sheet: Sheet } | undefined;

/** The sheet of the file as it is in HEAD. */
export function cleanSheetOf(journal: Journal, { path, basis, isWhole = false }: Recorded): Sheet {
  const form = { isWhole, syntax: syntaxOf(path) };
  const key = `${journal.folder} ${baseToken(basis)} ${basis.mode} ${isWhole} ${form.syntax}`;
  if (lastClean?.key !== key) {
    lastClean = { key, sheet: cleanSheet(baseContent(journal, basis, isWhole), form) };
  }
  return lastClean.sheet;
}

/** Where the stored sheet is missing or damaged, this is that of an unchanged file. */
export function sheetOf(journal: Journal, recorded: Recorded): Sheet {
  const clean = cleanSheetOf(journal, recorded);
  const stored = recorded.sheet && journal.object(recorded.sheet);
  return (stored && decodeSheet(stored, clean)) || clean;
}

/** A changed file's changes alone, which is quicker than its sheet. */
export function changesOf(journal: Journal, { sheet }: Recorded): Change[] {
  const stored = sheet && journal.object(sheet);
  return stored ? decodeChanges(stored) : [];
}

/** The exact bytes. Undefined for a deleted or over-limit file, or one that is no longer kept. */
export function bytesOf(journal: Journal, recorded: Recorded): Buffer | undefined {
  if (recorded.content === undefined) return undefined;
  const stored = journal.object(recorded.content);
  if (stored || recorded.isWhole) return stored;
  const bytes = toBytes(contentOf(sheetOf(journal, recorded)).lines);
  return idOf(bytes) === recorded.content ? bytes : undefined;
}

export function findVersion(journal: Journal, path: string, number: number): Version {
  const version = versionsOf(journal, path).find((each) => each.number === number);
  if (version) return version;
  throw new PairError('not-found', `Pair has no version ${number} of ${word(path || '.')}.`);
}

/** Undefined when there was no file. Fails when there was one, and its content is not kept. */
export function keptBytes(journal: Journal, version: Version): Buffer | undefined {
  const bytes = bytesOf(journal, version);
  if (bytes || version.mode === undefined) return bytes;
  const why = version.isOverLimit ? 'was over the size limit' : 'is no longer kept';
  throw new PairError('not-found', `Version ${version.number} of ${word(version.path)} ${why}.`);
}

/** Whether the sheet alone gives these bytes back, so that they need no object of their own. */
export function followsFromSheet(bytes: Buffer, { basis, isWhole }: Recorded): boolean {
  return !isWhole && cleaned(bytes, basis).length === bytes.length;
}

/** The newest versions of a file, or of all files under a folder, newest first. */
export function historyOf(journal: Journal, path: string, most: number): Version[] {
  const own = versionsOf(journal, path, most);
  if (own.length > 0) return own;

  const isWanted = coveredBy(journal.repo, [path]);
  const newest = (versions: Version[]) => versions.sort((a, b) => b.time - a.time).slice(0, most);
  const lastOfEach = [...versionsByFile(journal, 1)].flat().filter((last) => isWanted(last.path));
  return newest(newest(lastOfEach).flatMap((last) => versionsOf(journal, last.path, most)));
}

/** The latest changes that took someone's work, newest first. */
export function recentLosses(journal: Journal, most = 100): RecordedChange[] {
  return readRecords<RecordedChange>(join(journal.folder, LOSSES_FILE), most);
}
