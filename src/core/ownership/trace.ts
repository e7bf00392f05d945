import {
  contentAfter,
  distance,
  type History,
  historyOfSheet,
  type Revision,
  revisionsByLine,
} from './changes';
import { differingSpan, editsBetween, findMatches } from './hunks';
import { withoutChange } from './merge';
import { revise, sheetOfHistory } from './revise';
import {
  baseOf,
  type Content,
  cleanSheet,
  contentOf,
  hasText,
  isAsBase,
  isSameContent,
  type Mark,
  ownerOf,
  type Sheet,
  type Slot,
  textOf,
} from './sheet';
import { keyOfLine } from './style';

// Work that the journal has seen before can turn up again: over a new HEAD, from a stash, or in
// git's index. The sheets that knew it, called donors here, give it its authors back.

/** `start`, continued up to the revision. Its mark goes only on what no donor knows. */
export function historyLike(donors: readonly Sheet[], start: History, revision: Revision): History {
  const { form } = start;
  const from = contentAfter(start);
  const usable = donors.filter(({ isWhole }) => isWhole === form.isWhole);
  let rest = revision.content;
  let known: Revision[] = [];
  for (const donor of usable) {
    if (isSameContent(from, rest)) break;
    if (!mayExplain(donor, from, rest)) continue;
    const peeled = peel(historyOfSheet(donor), from, rest);
    if (distance(from, peeled.base) >= distance(from, rest)) continue;
    known = [...peeled.revisions, ...known];
    rest = peeled.base;
  }

  const { mark } = revision;
  const unexplained = revise(cleanSheet(from, form), { mark, content: rest }).sheet;
  const byLine = usable
    .filter((donor) => mayExplain(donor, from, rest))
    .reduce((sheet, donor) => adoptLines(sheet, mark, donor), unexplained);
  return { ...start, revisions: [...start.revisions, ...revisionsByLine(byLine), ...known] };
}

/** Whether any of the donor's work is among what differs. That is far quicker to tell than which. */
function mayExplain(donor: Sheet, from: Content, to: Content): boolean {
  if (from.mode !== to.mode || isAsBase(donor)) return true;
  const differing = new Set<string | undefined>();
  for (const { start, end, lines } of editsBetween(from.lines, to.lines)) {
    for (const line of [...from.lines.slice(start, end), ...lines])
      differing.add(keyOfLine(line, donor.syntax));
  }
  const differs = (line: string | undefined) =>
    line !== undefined && differing.has(keyOfLine(line, donor.syntax));
  return donor.slots.some((slot) => ownerOf(slot) && (differs(slot.base) || differs(textOf(slot))));
}

/** Takes out of `content`, from the latest back, each of the donor's changes that `floor` lacks. */
function peel(donor: History, floor: Content, content: Content): History {
  const revisions: Revision[] = [];
  let now = content;
  for (const [at, { mark, content: after }] of [...donor.revisions.entries()].reverse()) {
    const without = (some: Content) => {
      const merged = withoutChange(
        { before: contentAfter(donor, at), after, now: some },
        donor.form,
      );
      return merged.conflictLine === undefined ? merged.content : some;
    };
    const earlier = isSameContent(without(floor), floor) ? without(now) : now;
    if (!isSameContent(earlier, now)) revisions.push({ mark, content: now });
    now = earlier;
  }
  return { form: donor.form, base: now, revisions: revisions.reverse() };
}

/** Gives the lines that bear `mark` the authors that the same lines have in `donor`. */
function adoptLines(sheet: Sheet, mark: Mark, donor: Sheet): Sheet {
  const isOpen = (slot: Slot) => ownerOf(slot) === mark;
  if (!isOpen(sheet.mode) && !sheet.slots.some(isOpen)) return sheet;
  const keyOf = sheet.isWhole ? String : (line: string) => keyOfLine(line, sheet.syntax);
  const additions = pairUp(sheet.slots, donor.slots, textOf, keyOf);
  const removals = pairUp(sheet.slots, donor.slots, ({ base }) => base, String);

  const slots = sheet.slots.flatMap((slot): Slot[] => {
    if (!isOpen(slot)) return [slot];
    const [adder, remover] = [additions.get(slot), removals.get(slot)];
    if (!hasText(slot)) return [signedAs(slot, remover)];
    const isTwoChanges = !sheet.isWhole && remover && !hasText(remover);
    if (!isTwoChanges) return [signedAs(slot, adder)];
    return [remover, signedAs({ layers: slot.layers }, adder)];
  });
  const hasSameMode = isOpen(sheet.mode) && textOf(donor.mode) === textOf(sheet.mode);
  return { ...sheet, mode: hasSameMode ? signedAs(sheet.mode, donor.mode) : sheet.mode, slots };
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

function signedAs(slot: Slot, donor: Slot | undefined): Slot {
  const mark = donor && ownerOf(donor);
  return mark ? { base: slot.base, layers: [{ text: textOf(slot), mark }] } : slot;
}

/** A sheet from `base` to the revision's content, with the authors that the donors know. */
export function sheetLike(donors: [Sheet, ...Sheet[]], base: Content, revision: Revision): Sheet {
  return sheetOfHistory(historyLike(donors, { form: donors[0], base, revisions: [] }, revision));
}

/** The same content over the base of a new HEAD. What cannot be traced gets the mark `unknown`. */
export function rebased(sheet: Sheet, base: Content, unknown: Mark): Sheet {
  if (isSameContent(baseOf(sheet), base)) return sheet;
  return sheetLike([sheet], base, { mark: unknown, content: contentOf(sheet) });
}

/** The sheet with some lines of its latest change given to another author. */
export function withLinesOf(sheet: Sheet, isTheirs: (line: string) => boolean, mark: Mark): Sheet {
  const history = historyOfSheet(sheet);
  const earlier = { ...history, revisions: history.revisions.slice(0, -1) };
  const latest = history.revisions.at(-1);
  if (!latest) return sheet;
  const alone = revise(cleanSheet(contentAfter(earlier), sheet), latest).sheet;
  const slots = alone.slots.map((slot) => {
    const text = slot.layers[0]?.text;
    return text !== undefined && isTheirs(text) ? { ...slot, layers: [{ text, mark }] } : slot;
  });
  const revisions = [...earlier.revisions, ...revisionsByLine({ ...alone, slots })];
  return sheetOfHistory({ ...history, revisions });
}
