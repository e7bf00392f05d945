import { findHunks, type Hunk } from './hunks';
import {
  cleanSlot,
  hasText,
  type Mark,
  ownerOf,
  type Slot,
  textOf,
  withStyle,
  withText,
} from './sheet';
import { isRestyled, keyOfLine, substanceOf } from './style';
import type { Syntax } from './syntax';

/** Bounds the search for the hunks that make up one rewrapped passage. */
const MOST_JOINED = 12;

/**
 * Lays a formatter's lines over the slots that they were made from. A line keeps its author. Only
 * what was as in HEAD becomes the change of whoever ran the formatter.
 */
export function restyle(slots: readonly Slot[], lines: readonly string[], mark: Mark): Slot[] {
  const result: Slot[] = [];
  let slotAt = 0;
  let lineAt = 0;
  while (slotAt < slots.length || lineAt < lines.length) {
    const [slotEnd, lineEnd] = groupEnd(slots, lines, slotAt, lineAt);
    const group = slots.slice(slotAt, slotEnd);
    const owner = group.length > 0 ? firstOwner(group) : sharedOwner(result.at(-1), slots[slotAt]);
    for (const slot of group) {
      const text = hasText(slot) && lineAt < lineEnd ? lines[lineAt++] : undefined;
      result.push(withStyle(slot, text, owner ?? mark));
    }
    while (lineAt < lineEnd) {
      result.push(withText(cleanSlot(undefined), lines[lineAt++], owner ?? mark));
    }
    slotAt = slotEnd;
  }
  return result;
}

/**
 * Diffs again with style left out when most lines changed, as by a new indent. The few lines that
 * stayed equal would otherwise pair up the wrong places.
 */
export function realigned(
  hunks: Hunk[],
  before: readonly string[],
  after: readonly string[],
  syntax: Syntax,
) {
  const changed = hunks.reduce((sum, { oldStart, oldEnd }) => sum + oldEnd - oldStart, 0);
  if (hunks.length <= MOST_JOINED / 2 || changed * 4 < before.length) return hunks;

  const result: Hunk[] = [];
  let [oldAt, newAt] = [0, 0];
  const passMatches = (oldEnd: number) => {
    for (; oldAt < oldEnd; oldAt++, newAt++) {
      if (before[oldAt] === after[newAt]) continue;
      const last = result.at(-1);
      const ends = { oldEnd: oldAt + 1, newEnd: newAt + 1 };
      if (last?.oldEnd === oldAt && last.newEnd === newAt) Object.assign(last, ends);
      else result.push({ oldStart: oldAt, newStart: newAt, ...ends });
    }
  };
  const keyOf = (line: string) => keyOfLine(line, syntax);
  for (const hunk of findHunks(before.map(keyOf), after.map(keyOf))) {
    passMatches(hunk.oldStart);
    result.push(hunk);
    [oldAt, newAt] = [hunk.oldEnd, hunk.newEnd];
  }
  passMatches(before.length);
  return result;
}

/** A diff can pair a rewrapped passage's brackets wrongly, so that no hunk alone is a restyling. */
export function joinRestyled(
  hunks: Hunk[],
  before: readonly string[],
  after: readonly string[],
  syntax: Syntax,
): Hunk[] {
  const sidesOf = (hunk: Hunk): [string[], string[]] => [
    before.slice(hunk.oldStart, hunk.oldEnd),
    after.slice(hunk.newStart, hunk.newEnd),
  ];
  if (hunks.length < 2) return hunks;
  const gains = hunks
    .map(sidesOf)
    .map(([old, now]) => substanceOf(now.join('')) - substanceOf(old.join('')));
  const spanOf = (first: number, last: number): Hunk => {
    const { oldEnd, newEnd } = hunks[last] as Hunk;
    return { ...(hunks[first] as Hunk), oldEnd, newEnd };
  };
  const isFormatted = (span: Hunk) => isRestyled(...sidesOf(span), syntax);
  const all = spanOf(0, hunks.length - 1);
  if (gains.reduce((sum, gain) => sum + gain) === 0 && isFormatted(all)) return [all];

  const endOfPassage = (first: number): number => {
    let gain = 0;
    for (let last = first; last < Math.min(hunks.length, first + MOST_JOINED); last++) {
      gain += gains[last] as number;
      if (gain === 0 && isFormatted(spanOf(first, last))) return last;
    }
    return first;
  };
  const joined: Hunk[] = [];
  for (let first = 0; first < hunks.length; ) {
    const last = endOfPassage(first);
    joined.push(spanOf(first, last));
    first = last + 1;
  }
  return joined;
}

/**
 * Where the shortest group ends in which the old slots and the new lines hold the same text, apart
 * from style.
 */
function groupEnd(
  slots: readonly Slot[],
  lines: readonly string[],
  slotAt: number,
  lineAt: number,
): [number, number] {
  const slot = slots[slotAt];
  const line = lines[lineAt];
  if (!slot) return [slotAt, lineAt + 1];
  const text = textOf(slot);
  if (text === undefined || line === undefined) return [slotAt + 1, lineAt];
  if (text === line) return [slotAt + 1, lineAt + 1];

  const [oldSize, newSize] = [substanceOf(text), substanceOf(line)];
  if (oldSize === 0 && newSize > 0) return [slotAt + 1, lineAt];
  if (newSize === 0 && oldSize > 0) return [slotAt, lineAt + 1];
  if (oldSize === 0) return [slotAt + 1, lineAt + 1];
  return catchUp(slots, lines, [slotAt + 1, lineAt + 1], oldSize - newSize);
}

/** Extends the side that has less text, until both have the same amount. */
function catchUp(
  slots: readonly Slot[],
  lines: readonly string[],
  [slotEnd, lineEnd]: [number, number],
  slotsLead: number,
): [number, number] {
  for (let lead = slotsLead; lead !== 0; ) {
    const next = lead > 0 ? lines[lineEnd] : slots[slotEnd];
    if (next === undefined) break;
    if (typeof next === 'string') [lead, lineEnd] = [lead - substanceOf(next), lineEnd + 1];
    else [lead, slotEnd] = [lead + substanceOf(textOf(next) ?? ''), slotEnd + 1];
  }
  while (isCloser(slots[slotEnd] && textOf(slots[slotEnd] as Slot))) slotEnd++;
  while (isCloser(lines[lineEnd])) lineEnd++;
  return [slotEnd, lineEnd];
}

/** A line such as `);`, which belongs to the text before it. */
function isCloser(line: string | undefined): boolean {
  return line !== undefined && line.trim() !== '' && substanceOf(line) === 0;
}

function firstOwner(slots: Slot[]): Mark | undefined {
  return slots.filter(hasText).map(ownerOf).find(Boolean);
}

/** A blank line inside one author's block belongs to the block. */
function sharedOwner(above: Slot | undefined, below: Slot | undefined): Mark | undefined {
  const [first, second] = [above && ownerOf(above), below && ownerOf(below)];
  return first && second && first.author === second.author ? first : undefined;
}
