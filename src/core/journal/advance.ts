import { PairError } from '../errors';
import { FILE_MODE, LINK_MODE } from '../git/modes';
import { rebased } from './adopt';
import { whoIsCommitting } from './committing';
import { baseToken, cleaned, cleanSheetOf, hasLines, sheetOf } from './content';
import type { Basis, Entry } from './entry';
import type { Journal } from './journal';
import { toLines } from './lines';
import { everythingIn, type Revision, revise } from './revise';
import { baseOf, type Content, contentOf, isSameContent, type Sheet } from './sheet';
import { type Mark, ownerOf, textOf } from './slot';

/** A file's new state, in the terms of its sheet. */
export interface Target {
  basis: Basis;
  isWhole: boolean;
  content: Content;
}

/** `tokenOf` names the content of a file that has one owner. It gets no bytes for one over the limit. */
export function targetFor(
  journal: Journal,
  entry: Entry | undefined,
  basis: Basis,
  file: { mode?: string; bytes?: Buffer },
  tokenOf: (bytes: Buffer | undefined) => string,
): Target {
  const isWholeByBasis = Boolean(basis.hasNoLines || basis.isGenerated);
  if (file.mode === undefined) {
    const staysWhole = Boolean(entry?.sheet && entry.isWhole);
    return { basis, isWhole: isWholeByBasis || staysWhole, content: { lines: [] } };
  }
  const mode = modeForGit(journal, basis, file.mode);
  const bytes = file.bytes && cleaned(file.bytes, basis);
  const isWhole = isWholeByBasis || !bytes || mode === LINK_MODE || !hasLines(bytes);
  return { basis, isWhole, content: { mode, lines: isWhole ? [tokenOf(bytes)] : toLines(bytes) } };
}

/** Where the file system has no executable bit or no links, git keeps the mode that it has. */
function modeForGit({ header: { settings } }: Journal, basis: Basis, mode: string): string {
  if (mode === LINK_MODE || !settings) return mode;
  if (basis.mode === LINK_MODE) return settings.symlinks ? mode : LINK_MODE;
  return settings.fileMode ? mode : (basis.mode ?? FILE_MODE);
}

/** The file's sheet once it has reached `target`, on a base that may be new too. */
export function advance(
  journal: Journal,
  entry: Entry | undefined,
  { basis, isWhole, content }: Target,
  mark: Mark,
  unknown: Mark,
): Revision {
  const afresh = () => cleanSheetOf(journal, basis, isWhole);
  if (!entry?.sheet) return revise(afresh(), content, mark);

  const previous = readableSheet(journal, entry);
  if (!previous) return revise(afresh(), content, unknown);
  const hasSameBase =
    baseToken(entry.basis) === baseToken(basis) && entry.basis.mode === basis.mode;
  if (previous.isWhole !== isWhole) {
    return { sheet: revise(afresh(), content, mark).sheet, taken: everythingIn(previous) };
  }
  const isRewritten = !isSameContent(contentOf(previous), content);
  const { sheet, taken } = isRewritten
    ? revise(previous, content, mark)
    : { sheet: previous, taken: [] };
  if (hasSameBase) return { sheet, taken };

  const base = baseOf(afresh());
  const inBase = new Set(taken.length > 0 ? base.lines : []);
  const isCommitted = (text: string | undefined) =>
    text !== undefined && (inBase.has(text) || text === base.mode);
  return {
    sheet: rebased(sheet, base, unknown, whoIsCommitting(journal.repo) ?? mark.author),
    taken: taken.filter(({ text }) => !isCommitted(text)),
  };
}

/** Undefined when the journal's files were damaged, and the authors are lost. */
function readableSheet(journal: Journal, entry: Entry): Sheet | undefined {
  try {
    const sheet = sheetOf(journal, entry);
    return ownerOf(sheet.mode) || sheet.slots.some(ownerOf) ? sheet : undefined;
  } catch (error) {
    if (error instanceof PairError) return undefined;
    throw error;
  }
}

export function statusOf({ mode }: Sheet): 'added' | 'modified' | 'deleted' {
  if (textOf(mode) === undefined) return 'deleted';
  return mode.base === undefined ? 'added' : 'modified';
}
