import { diffArrays } from 'diff/lib/diff/array.js';
import type { Edit } from './sheet';

/** Old lines from `oldStart` up to `oldEnd` gave way to new ones from `newStart` up to `newEnd`. */
export interface Hunk {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

type Lines = readonly string[];
type Pair = [oldIndex: number, newIndex: number];

/** Up to this many lines, the shortest diff is cheap to find. */
const SMALL_SPAN = 200;
const LONG_SPAN = 1000;
const FEW_EDITS = 100;
const MOST_SPLITS = 4;
/** The search for a shortest diff costs the square of its length. This bounds the sum of those. */
const SEARCH_BUDGET = 2_000_000;

/** The differences in order. The work is near linear: a huge rewrite gives coarser hunks. */
export function findHunks(before: Lines, after: Lines): Hunk[] {
  const hunks: Hunk[] = [];
  let budget = SEARCH_BUDGET;

  const visit = (whole: Hunk, depth: number): void => {
    const span = trimmed(before, after, whole);
    const oldCount = span.oldEnd - span.oldStart;
    const newCount = span.newEnd - span.newStart;
    if (oldCount + newCount === 0) return;
    if (oldCount * newCount <= 1) return void hunks.push(span);

    const isLarge = oldCount + newCount > SMALL_SPAN && depth < MOST_SPLITS;
    const anchors = isLarge ? longestRising(rarePairs(before, after, span)) : [];
    if (anchors.length > 0) {
      for (const gap of gapsBetween(anchors, span)) visit(gap, depth + 1);
      return;
    }
    const mostEdits = Math.min(oldCount + newCount, Math.floor(Math.sqrt(budget / 2)) + 8);
    const found = sharesLine(before, after, span)
      ? shortestDiff(before, after, span, mostEdits)
      : [span];
    budget = Math.max(0, budget - (found ? sizeOf(found) : mostEdits) ** 2);
    hunks.push(...(found ?? [span]));
  };
  const span = differingSpan(before, after);
  // Finding anchors costs a map of every line, and a few scattered edits are quicker found without.
  const isLong = span.oldEnd - span.oldStart > LONG_SPAN;
  const few = isLong ? shortestDiff(before, after, span, FEW_EDITS) : undefined;
  if (few) return few;
  visit(span, 0);
  return hunks;
}

/** The runs of lines that both sides share, in order. None is empty. */
export function findMatches(before: Lines, after: Lines): Hunk[] {
  const matches: Hunk[] = [];
  let oldStart = 0;
  let newStart = 0;
  for (const hunk of findHunks(before, after)) {
    matches.push({ oldStart, oldEnd: hunk.oldStart, newStart, newEnd: hunk.newStart });
    oldStart = hunk.oldEnd;
    newStart = hunk.newEnd;
  }
  matches.push({ oldStart, oldEnd: before.length, newStart, newEnd: after.length });
  return matches.filter((match) => match.oldEnd > match.oldStart);
}

/** What lies between the lines that both sides start and end with. */
export function differingSpan(before: Lines, after: Lines): Hunk {
  const whole = { oldStart: 0, oldEnd: before.length, newStart: 0, newEnd: after.length };
  return trimmed(before, after, whole);
}

function sizeOf(hunks: Hunk[]): number {
  return hunks.reduce((sum, at) => sum + at.oldEnd - at.oldStart + at.newEnd - at.newStart, 0);
}

export function trimmed(before: Lines, after: Lines, span: Hunk): Hunk {
  let { oldStart, oldEnd, newStart, newEnd } = span;
  while (oldStart < oldEnd && newStart < newEnd && before[oldStart] === after[newStart]) {
    oldStart++;
    newStart++;
  }
  while (oldStart < oldEnd && newStart < newEnd && before[oldEnd - 1] === after[newEnd - 1]) {
    oldEnd--;
    newEnd--;
  }
  return { oldStart, oldEnd, newStart, newEnd };
}

function sharesLine(before: Lines, after: Lines, span: Hunk): boolean {
  const known = new Set(before.slice(span.oldStart, span.oldEnd));
  return after.slice(span.newStart, span.newEnd).some((line) => known.has(line));
}

function shortestDiff(before: Lines, after: Lines, span: Hunk, maxEditLength: number) {
  const oldLines = before.slice(span.oldStart, span.oldEnd);
  const newLines = after.slice(span.newStart, span.newEnd);

  const parts = diffArrays(oldLines, newLines, { maxEditLength });
  if (!parts) return undefined;

  const hunks: Hunk[] = [];
  let { oldStart, newStart } = span;
  for (const { added, removed, count } of parts) {
    const oldEnd = oldStart + (added ? 0 : count);
    const newEnd = newStart + (removed ? 0 : count);
    const last = hunks.at(-1);
    if (added || removed) {
      const continues = last?.oldEnd === oldStart && last.newEnd === newStart;
      if (continues) Object.assign(last, { oldEnd, newEnd });
      else hunks.push({ oldStart, oldEnd, newStart, newEnd });
    }
    oldStart = oldEnd;
    newStart = newEnd;
  }
  return hunks;
}

/** The lines that occur once on each side. Failing those, the ones that occur equally often. */
function rarePairs(before: Lines, after: Lines, span: Hunk): Pair[] {
  const places = new Map<string | undefined, [number[], number[]]>();
  for (let at = span.oldStart; at < span.oldEnd; at++) {
    const known = places.get(before[at]);
    if (known) known[0].push(at);
    else places.set(before[at], [[at], []]);
  }
  for (let at = span.newStart; at < span.newEnd; at++) places.get(after[at])?.[1].push(at);

  const even = [...places.values()].filter(([olds, news]) => olds.length === news.length);
  const unique = even.filter(([olds]) => olds.length === 1);
  return (unique.length > 0 ? unique : even)
    .flatMap(([olds, news]) => olds.map((old, rank): Pair => [old, news[rank] as number]))
    .sort((a, b) => a[0] - b[0]);
}

/** The longest run of pairs that is in order on the new side too. */
function longestRising(pairs: Pair[]): Pair[] {
  type Link = { pair: Pair; previous?: Link };
  const tails: Link[] = [];
  for (const pair of pairs) {
    let low = 0;
    for (let high = tails.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((tails[middle] as Link).pair[1] < pair[1]) low = middle + 1;
      else high = middle;
    }
    tails[low] = { pair, previous: tails[low - 1] };
  }
  const run: Pair[] = [];
  for (let link = tails.at(-1); link; link = link.previous) run.push(link.pair);
  return run.reverse();
}

function* gapsBetween(anchors: Pair[], span: Hunk): Generator<Hunk> {
  let { oldStart, newStart } = span;
  for (const [oldEnd, newEnd] of [...anchors, [span.oldEnd, span.newEnd] as Pair]) {
    if (oldEnd > oldStart || newEnd > newStart) yield { oldStart, oldEnd, newStart, newEnd };
    oldStart = oldEnd + 1;
    newStart = newEnd + 1;
  }
}

export function toEdits(hunks: readonly Hunk[], after: Lines): Edit[] {
  return hunks.map(({ oldStart, oldEnd, newStart, newEnd }) => {
    return { start: oldStart, end: oldEnd, lines: after.slice(newStart, newEnd) };
  });
}

export function editsBetween(before: Lines, after: Lines): Edit[] {
  return toEdits(findHunks(before, after), after);
}

/** `edits` are in order. With a range, only that part of `lines` is edited and given back. */
export function applyEdits(
  lines: Lines,
  edits: readonly Edit[],
  range = { start: 0, end: lines.length },
): string[] {
  const result: string[] = [];
  let done = range.start;
  for (const edit of edits) {
    while (done < edit.start) result.push(lines[done++] as string);
    for (const line of edit.lines) result.push(line);
    done = edit.end;
  }
  while (done < range.end) result.push(lines[done++] as string);
  return result;
}
