import { PairError } from '../base/errors';
import { FILE_MODE, LINK_MODE } from '../base/modes';
import { whoIsCommitting } from '../journal/committing';
import type { Journal } from '../journal/journal';
import type { Basis, JournalEntry, Version } from '../journal/records';
import { baseToken, cleaned, cleanSheetOf, hasLines, sheetOf } from '../journal/versions';
import { adopt, rebased } from '../ownership/adopt';
import { toLines } from '../ownership/lines';
import { everythingIn, type Loss, lossesIn, type Revision, revise } from '../ownership/revise';
import {
  baseOf,
  type Content,
  contentOf,
  isOwnedBy,
  isSameContent,
  type Mark,
  ownerOf,
  type Sheet,
  textOf,
} from '../ownership/sheet';

/** A file's new state, in the terms of its sheet. */
export interface NextContent {
  basis: Basis;
  isWhole: boolean;
  content: Content;
}

/**
 * Converts a file to what a sheet holds. A binary or similar file is one "line" there, an id that
 * `tokenOf` gives for its bytes. A file over the size limit has no bytes to pass to it.
 */
export function nextContentFor(
  journal: Journal,
  entry: JournalEntry | undefined,
  basis: Basis,
  file: { mode?: string; bytes?: Buffer },
  tokenOf: (bytes: Buffer | undefined) => string,
): NextContent {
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

/** The file's sheet once it has reached `next`, on a base that may be new too. */
export function nextSheet(
  journal: Journal,
  entry: JournalEntry | undefined,
  { basis, isWhole, content }: NextContent,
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
function readableSheet(journal: Journal, entry: JournalEntry): Sheet | undefined {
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

/**
 * Gives changes that come back, as from a stash, the authors that they had before.
 * `versions` are the file's latest, newest first, and `content` is the id of its bytes now.
 */
export function withEarlierAuthors(
  journal: Journal,
  sheet: Sheet,
  mark: Mark,
  { versions, content }: { versions: Version[]; content: string | undefined },
): Sheet {
  // If an author was seen to write these lines, they are that author's. The exception is lines that
  // someone had overwritten, which return to whoever lost them.
  const isSeen = mark.evidence === 'observed';
  const ended = versions.flatMap((version, at) => {
    const next = versions[at - 1];
    const mayReturn = next && version.sheet && (isSeen ? next.losses : next.cause !== 'undo');
    return mayReturn ? [{ version, isSetAside: !next.sheet }] : [];
  });
  const same = ended.find(({ version }) => version.content === content);
  if (same) return adopt(sheet, mark, sheetOf(journal, same.version));

  const setAside = isSeen ? undefined : ended.find(({ isSetAside }) => isSetAside);
  if (!setAside) return sheet;
  const donor = sheetOf(journal, setAside.version);
  const adopted = adopt(sheet, mark, donor);
  const marked = ({ slots }: Sheet) => slots.filter((slot) => isOwnedBy(slot, (by) => by === mark));
  const regained = marked(sheet).length - marked(adopted).length;
  // Unless more than half of the old changes are back, the likeness is taken for chance.
  return regained * 2 > donor.slots.filter(ownerOf).length ? adopted : sheet;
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
  const next = nextContentFor(journal, entry, entry.basis, file, (clean) =>
    clean && journal.object(token)?.equals(clean) ? token : 'other content',
  );
  const mark = { author: writer, time: 0 };
  return lossesIn(nextSheet(journal, entry, next, mark, mark).taken).filter(isOthers);
}
