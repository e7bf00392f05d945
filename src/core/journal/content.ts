import { PairError } from '../errors';
import { hasObject } from '../store/journal-files';
import { decodeSheet } from './encode';
import type { Basis, Recorded } from './entry';
import type { Journal } from './journal';
import { JOURNAL_LIMITS } from './limits';
import { isBinary, toLines, withEndings } from './lines';
import { type Content, cleanSheet, type Sheet } from './sheet';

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

/** What stands for the base in the sheet of a file that has one owner. */
export function baseToken(basis: Basis): string | undefined {
  return basis.id ?? basis.oid;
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

/** One call needs the same base many times, and a long file's is slow to split. Sheets never change. */
let lastClean: { key: string; sheet: Sheet } | undefined;

/** The sheet of the file as it is in HEAD. */
export function cleanSheetOf(journal: Journal, basis: Basis, isWhole: boolean): Sheet {
  const key = `${journal.folder} ${baseToken(basis)} ${basis.mode} ${isWhole}`;
  if (lastClean?.key !== key) {
    lastClean = { key, sheet: cleanSheet(baseContent(journal, basis, isWhole), isWhole) };
  }
  return lastClean.sheet;
}

/** Where the stored sheet is missing or damaged, this is that of an unchanged file. */
export function sheetOf(journal: Journal, recorded: Recorded): Sheet {
  const isWhole = recorded.isWhole ?? false;
  const clean = cleanSheetOf(journal, recorded.basis, isWhole);
  const stored = recorded.sheet && journal.object(recorded.sheet);
  return (stored && decodeSheet(stored, clean)) || clean;
}
