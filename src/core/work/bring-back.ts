import { PairError } from '../errors';
import { adopt } from '../journal/adopt';
import { sheetOf } from '../journal/content';
import type { Entry, Version } from '../journal/entry';
import { findHunks } from '../journal/hunks';
import type { Journal } from '../journal/journal';
import { mergeLines } from '../journal/merge';
import { type Content, contentOf, isSameContent, type Sheet } from '../journal/sheet';
import { isOwnedBy, livePlaces, type Mark, type MarkTest, textsOf } from '../journal/slot';
import { bytesOf, versionsOf } from '../journal/versions';
import { word } from '../text/safe';
import { imageOf, type Rewrite } from './rewrite';

export interface Recovery {
  /** The version that holds the work. */
  version: Version;
  /** Absent when the file already has it. */
  rewrite?: Rewrite;
  /** Later changes to the same lines gave way. */
  hadConflict: boolean;
}

export function tookWork(version: Version): boolean {
  return Boolean(version.losses || version.isDiscard);
}

/** Restoring it a second time would take back whatever has been made of those lines since. */
export function isLossRestored(journal: Journal, { path, number }: Version): boolean {
  return versionsOf(journal, path).some(({ restores }) => restores === number - 1);
}

/** How to bring back what `taker` took from its file, and keep what came after. */
export async function recoverLoss(journal: Journal, taker: Version, mark: Mark): Promise<Recovery> {
  const { path } = taker;
  const version = findVersion(journal, path, taker.number - 1);
  if (isLossRestored(journal, taker)) return { version, hadConflict: false };
  const entry = writableEntry(journal, path);
  const isGone = entry.content === undefined;
  if (isGone || [version, taker, entry].some(({ isWhole }) => isWhole)) {
    const hadConflict = !isGone && entry.content !== taker.content;
    return { ...(await recoverVersion(journal, version, mark)), hadConflict };
  }

  const losers = (taker.losses ?? []).map(({ author }) => author);
  if (taker.isDiscard) losers.push(taker.author);
  const lost = sheetOf(journal, version);
  const damaged = contentOf(sheetOf(journal, taker));
  const current = contentOf(sheetOf(journal, entry));
  const repaired = withLostLines(lost, damaged.lines, ({ author }) => losers.includes(author));
  const { lines, isClean } = mergeLines(damaged.lines, repaired, current.lines);
  const wanted = current.mode === damaged.mode ? version.mode : current.mode;
  const content: Content = { mode: wanted ?? (lines.length > 0 ? current.mode : undefined), lines };

  const hadConflict = !isClean;
  if (isSameContent(content, contentOf(lost))) {
    return { ...(await recoverVersion(journal, version, mark)), hadConflict };
  }
  if (isSameContent(content, current)) return { version, hadConflict };
  const image = await imageOf(journal, { path, entry }, content, false);
  const sign = (sheet: Sheet) => adopt(sheet, mark, lost);
  return { version, hadConflict, rewrite: { path, entry, image, sign } };
}

/** How to make the file exactly this version again. */
export async function recoverVersion(
  journal: Journal,
  version: Version,
  mark: Mark,
): Promise<Recovery> {
  const { path, mode, permissions } = version;
  const entry = writableEntry(journal, path);
  const isThere =
    entry.content === version.content && contentOf(sheetOf(journal, entry)).mode === mode;
  if (isThere) return { version, hadConflict: false };
  const bytes = bytesOf(journal, version);
  if (mode !== undefined && !bytes) {
    const why = version.isOverLimit ? 'was over the size limit' : 'is no longer kept';
    throw new PairError('not-found', `Version ${version.number} of ${word(path)} ${why}.`);
  }
  const image =
    mode !== undefined && bytes ? { mode, bytes, ...(permissions && { permissions }) } : undefined;
  const sign = (sheet: Sheet) => adopt(sheet, mark, sheetOf(journal, version));
  return { version, hadConflict: false, rewrite: { path, entry, image, sign } };
}

export function findVersion(journal: Journal, path: string, number: number): Version {
  const version = versionsOf(journal, path).find((each) => each.number === number);
  if (version) return version;
  throw new PairError('not-found', `Pair has no version ${number} of ${word(path)}.`);
}

function writableEntry(journal: Journal, path: string): Entry {
  const entry = journal.entry(path);
  const refusal = (why: string) => new PairError('refused', `${word(path)} ${why}.`);
  if (!entry) throw refusal('is not a file');
  if (entry.basis.isIgnored)
    throw refusal('is ignored by git or installed by a tool, and Pair never writes there');
  if (journal.summary(path)?.isOverLimit) {
    throw refusal('is too large to record, so it could not be brought back. Move it away first');
  }
  return entry;
}

/** The damaged lines, with each hunk that took someone's change as it was before. */
function withLostLines(lost: Sheet, damaged: readonly string[], isLost: MarkTest): string[] {
  const places = livePlaces(lost.slots);
  const before = textsOf(lost.slots);
  const parts: (readonly string[])[] = [];
  let done = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of findHunks(before, damaged)) {
    const slots = lost.slots.slice((places[oldStart - 1] ?? -1) + 1, places[oldEnd]);
    if (!slots.some((slot) => isOwnedBy(slot, isLost))) continue;
    parts.push(damaged.slice(done, newStart), before.slice(oldStart, oldEnd));
    done = newEnd;
  }
  return [...parts, damaged.slice(done)].flat();
}
