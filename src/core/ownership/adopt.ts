import { differingSpan, findMatches } from './hunks';
import { revise } from './revise';
import {
  baseOf,
  type Content,
  cleanSheet,
  committed,
  contentOf,
  hasText,
  isSameContent,
  type Mark,
  ownerOf,
  type Sheet,
  type Slot,
  settled,
  sharesOf,
  textOf,
  withText,
} from './sheet';
import { withoutStyle } from './style';

/** Gives the changes that bear `mark` the authors that the same changes have in `donor`. */
export function adopt(sheet: Sheet, mark: Mark, donor: Sheet): Sheet {
  const isOpen = (slot: Slot) => ownerOf(slot) === mark;
  const hasOpen = isOpen(sheet.mode) || sheet.slots.some(isOpen);
  if (sheet.isWhole !== donor.isWhole || !hasOpen) return sheet;
  const keyOf = sheet.isWhole ? String : withoutStyle;
  const additions = pairUp(sheet.slots, donor.slots, textOf, keyOf);
  const removals = pairUp(sheet.slots, donor.slots, ({ base }) => base, String);

  const signed = (slot: Slot): Slot[] => {
    const [adder, remover] = [additions.get(slot), removals.get(slot)];
    if (!hasText(slot)) return [remover ? signedAs(slot, remover) : slot];
    const isTwoChanges =
      !sheet.isWhole &&
      remover &&
      !hasText(remover) &&
      ownerOf(remover)?.author !== ((adder && ownerOf(adder)) ?? mark).author;
    if (!isTwoChanges) return [adder ? signedAs(slot, adder) : slot];
    const addition = { layers: slot.layers.slice(-1) };
    return [remover, adder ? signedAs(addition, adder) : addition];
  };
  const slots: Slot[] = [];
  for (const slot of sheet.slots) {
    if (isOpen(slot)) slots.push(...signed(slot));
    else slots.push(slot);
  }
  const hasSameMode = ownerOf(donor.mode) && textOf(donor.mode) === textOf(sheet.mode);
  const mode = isOpen(sheet.mode) && hasSameMode ? signedAs(sheet.mode, donor.mode) : sheet.mode;
  return settled({ ...sheet, mode, slots });
}

/** For each slot, the changed slot of the donor that holds the same line at the same place. */
function pairUp(
  slots: readonly Slot[],
  donors: readonly Slot[],
  lineOf: (slot: Slot) => string | undefined,
  keyOf: (line: string) => string,
): Map<Slot, Slot> {
  const [ours = [], theirs = []] = [slots, donors].map((side) =>
    side.filter((slot) => lineOf(slot) !== undefined),
  );
  // Keys are slow to make, and lines that both sides have at either end need none.
  const linesOf = (side: Slot[]) => side.map((slot) => lineOf(slot) ?? '');
  const [old, now] = [linesOf(theirs), linesOf(ours)];
  const span = differingSpan(old, now);
  for (let at = span.oldStart; at < span.oldEnd; at++) old[at] = keyOf(old[at] as string);
  for (let at = span.newStart; at < span.newEnd; at++) now[at] = keyOf(now[at] as string);
  const pairs = new Map<Slot, Slot>();
  for (const { oldStart, oldEnd, newStart } of findMatches(old, now)) {
    for (let at = oldStart; at < oldEnd; at++) {
      const donor = theirs[at] as Slot;
      if (ownerOf(donor)) pairs.set(ours[newStart + at - oldStart] as Slot, donor);
    }
  }
  return pairs;
}

function signedAs(slot: Slot, donor: Slot): Slot {
  const beneath = slot.base === donor.base && slot.layers.length === 1 ? donor : slot;
  const opened = { base: slot.base, layers: beneath.layers.slice(0, -1) };
  return withText(opened, textOf(slot), ownerOf(donor) as Mark);
}

/** A sheet of `content` over `base`, with the authors that `donor` has for the same changes. */
export function sheetLike(donor: Sheet, base: Content, content: Content, mark: Mark): Sheet {
  return adopt(revise(cleanSheet(base, donor.isWhole), content, mark).sheet, mark, donor);
}

/** The same content over the base of a new HEAD. What cannot be traced gets `unknown`. */
export function rebased(sheet: Sheet, base: Content, unknown: Mark, committer?: string): Sheet {
  if (isSameContent(baseOf(sheet), base)) return sheet;
  // If HEAD gained exactly one author's changes, no diff is needed. The committer is tried first,
  // since two authors may have added the same lines.
  for (const author of new Set([committer, ...sharesOf(sheet).map((share) => share.author)])) {
    const next = committed(sheet, (mark) => mark.author === author);
    if (isSameContent(baseOf(next), base)) return settled(next);
  }
  return sheetLike(sheet, base, contentOf(sheet), unknown);
}

/** The sheet of a file's new name. Its lines keep their authors, and the rest is the mover's. */
export function moved(sheet: Sheet, mark: Mark): Sheet {
  const move = (slot: Slot): Slot => ({
    layers: slot.base === undefined ? slot.layers : [{ text: slot.base, mark }, ...slot.layers],
  });
  return { isWhole: sheet.isWhole, mode: move(sheet.mode), slots: sheet.slots.map(move) };
}
