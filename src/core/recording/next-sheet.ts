import { PairError } from '../base/errors';
import { FILE_MODE, LINK_MODE } from '../base/modes';
import type { Journal } from '../journal/journal';
import type { Basis, JournalEntry, Recorded } from '../journal/records';
import { baseToken, cleaned, cleanSheetOf, hasLines, sheetOf } from '../journal/versions';
import { historyOfSheet } from '../ownership/changes';
import { toLines } from '../ownership/lines';
import {
  everythingIn,
  type Loss,
  lossesIn,
  type Revised,
  revise,
  sheetOfHistory,
} from '../ownership/revise';
import { baseOf, type Content, contentOf, type Mark, type Sheet, textOf } from '../ownership/sheet';
import { rebased } from '../ownership/trace';

/** A file's new state, in the terms of its sheet. */
export interface NextContent {
  path: string;
  basis: Basis;
  isWhole: boolean;
  content: Content;
  /** The id of its bytes. */
  id?: string;
}

/**
 * Converts a file to what a sheet holds. A binary or similar file is one "line" there, an id that
 * `tokenOf` gives for its bytes. A file over the size limit has no bytes to pass to it.
 */
export function nextContentFor(
  journal: Journal,
  { path, basis }: Pick<JournalEntry, 'path' | 'basis'>,
  file: { mode?: string; bytes?: Buffer },
  tokenOf: (bytes: Buffer | undefined) => string,
): NextContent {
  const entry = journal.entry(path);
  const isWholeByBasis = Boolean(basis.hasNoLines || basis.isGenerated);
  if (file.mode === undefined) {
    const staysWhole = Boolean(entry?.sheet && entry.isWhole);
    return { path, basis, isWhole: isWholeByBasis || staysWhole, content: { lines: [] } };
  }
  const mode = modeForGit(journal, basis, file.mode);
  const bytes = file.bytes && cleaned(file.bytes, basis);
  const isWhole = isWholeByBasis || !bytes || mode === LINK_MODE || !hasLines(bytes);
  const lines = isWhole ? [tokenOf(bytes)] : toLines(bytes);
  return { path, basis, isWhole, content: { mode, lines } };
}

/** Where the file system has no executable bit or no links, git keeps the mode that it has. */
function modeForGit({ header: { settings } }: Journal, basis: Basis, mode: string): string {
  if (mode === LINK_MODE || !settings) return mode;
  if (basis.mode === LINK_MODE) return settings.symlinks ? mode : LINK_MODE;
  return settings.fileMode ? mode : (basis.mode ?? FILE_MODE);
}

/** The file's sheet once it has reached `next`, on a base that may be new too. */
export function nextSheet(
  journal: Journal,
  entry: JournalEntry | undefined,
  next: NextContent,
  mark: Mark,
): Revised {
  const { basis, isWhole, content } = next;
  const revision = { mark, content };
  const unknown: Mark = { time: mark.time };
  const afresh = () => cleanSheetOf(journal, { path: next.path, basis, isWhole });
  if (!entry?.sheet) return revise(afresh(), revision);

  const previous = readableSheet(journal, entry);
  if (!previous) return revise(afresh(), { mark: unknown, content });
  if (previous.isWhole !== isWhole) {
    const isSameBytes = entry.content === next.id;
    const heir = isSameBytes ? (previous.changes.at(-1)?.mark ?? mark) : mark;
    const taken = isSameBytes ? [] : everythingIn(previous);
    return { ...revise(afresh(), { mark: heir, content }), taken };
  }
  const start = entry.basis.form === basis.form ? previous : withEndingsOf(content, previous);
  const revised = revise(start, revision);
  if (hasSameBase(entry.basis, basis)) return revised;

  const base = baseOf(afresh());
  const inBase = new Set(revised.taken.length > 0 ? base.lines : []);
  const isCommitted = (text: string | undefined) =>
    text !== undefined && (inBase.has(text) || text === base.mode);
  return {
    ...revised,
    sheet: rebased(revised.sheet, base, unknown),
    taken: revised.taken.filter(({ text }) => !isCommitted(text)),
  };
}

/** When git begins or ceases to convert a file's line endings, that is nobody's change. */
function withEndingsOf(model: Content, sheet: Sheet): Sheet {
  const ending = model.lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  const history = historyOfSheet(sheet);
  const revisions = history.revisions.map(({ mark, content: { mode, lines } }) => {
    return { mark, content: { mode, lines: lines.map((line) => line.replace(/\r?\n$/, ending)) } };
  });
  return sheetOfHistory({ ...history, revisions });
}

export function hasSameBase(a: Basis, b: Basis): boolean {
  return baseToken(a) === baseToken(b) && a.mode === b.mode;
}

/** Undefined when the journal's files were damaged, and the authors are lost. */
export function readableSheet(journal: Journal, entry: Recorded): Sheet | undefined {
  try {
    const sheet = sheetOf(journal, entry);
    return sheet.changes.length > 0 ? sheet : undefined;
  } catch (error) {
    if (error instanceof PairError) return undefined;
    throw error;
  }
}

export function statusOf({ mode }: Sheet): 'added' | 'modified' | 'deleted' {
  if (textOf(mode) === undefined) return 'deleted';
  return mode.base === undefined ? 'added' : 'modified';
}

/**
 * Who would lose uncommitted work if `writer` gave the file this content, or deleted it. It goes by
 * what is recorded, runs no git, and leaves out the writer's own losses.
 */
export function whoseLinesWouldGo(
  journal: Journal,
  path: string,
  bytes: Buffer | undefined,
  writer?: string,
): Loss[] {
  const summary = journal.summary(path);
  const isOthers = ({ author }: { author?: string }) => writer === undefined || author !== writer;
  const entry = summary?.shares.some(isOthers) && !summary.isGenerated && journal.entry(path);
  if (!entry) return [];

  const current = contentOf(sheetOf(journal, entry));
  const file = { mode: bytes && (current.mode ?? entry.basis.mode ?? FILE_MODE), bytes };
  const [token = ''] = current.lines;
  const next = nextContentFor(journal, entry, file, (clean) =>
    clean && journal.object(token)?.equals(clean) ? token : 'other content',
  );
  const mark = { author: writer, time: 0 };
  return lossesIn(nextSheet(journal, entry, next, mark).taken).filter(isOthers);
}
