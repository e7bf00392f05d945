import { type Edit, isSameLines } from './sheet';
import { isBlank } from './syntax';

// Two changes are compared in the text between them. The earlier one is read backwards from there,
// so what it added is an edit that removes. The items are lines, or the tokens of a few lines.

/** Edits of both sides that meet, or one edit that meets none. */
export interface Cluster {
  start: number;
  end: number;
  back: Edit[];
  forward: Edit[];
}

export type Room = Omit<Edit, 'lines'>;

type Meets = (back: Edit, forward: Edit) => boolean;

const FARTHEST_SLIDE = 200;

export function isInsertion({ start, end }: Edit): boolean {
  return start === end;
}

export function isRemoval({ lines }: Edit): boolean {
  return lines.length === 0;
}

export function isSameEdit(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && isSameLines(a.lines, b.lines);
}

export function overlap(a: Edit, b: Edit): boolean {
  return a.start < b.end && b.start < a.end;
}

/** All the edits in order. `meets` is asked only about two that touch or overlap. */
export function clustersOf(back: Edit[], forward: Edit[], meets: Meets): Cluster[] {
  const singles: Cluster[] = [
    ...back.map((edit) => ({ start: edit.start, end: edit.end, back: [edit], forward: [] })),
    ...forward.map((edit) => ({ start: edit.start, end: edit.end, back: [], forward: [edit] })),
  ];
  const lastMeets = (backs: Edit[], forwards: Edit[]) => {
    const [first, second] = [backs.at(-1), forwards.at(-1)];
    const isNear = first && second && first.start <= second.end && second.start <= first.end;
    return isNear && meets(first, second);
  };
  const clusters: Cluster[] = [];
  for (const next of singles.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = clusters.at(-1);
    const joins =
      last &&
      (next.start < last.end ||
        lastMeets(last.back, next.forward) ||
        lastMeets(next.back, last.forward));
    if (!joins) clusters.push(next);
    else {
      last.end = Math.max(last.end, next.end);
      last.back.push(...next.back);
      last.forward.push(...next.forward);
    }
  }
  return clusters;
}

/**
 * A block that begins as its neighbour does can be read as added at several places. Moves each of
 * the two sides' additions to where it clashes with nothing, and if possible ends at a blank line.
 */
export function slideApart(items: readonly string[], back: Edit[], forward: Edit[], meets: Meets) {
  const costOf =
    (others: Edit[], isClash: (edit: Edit, other: Edit) => boolean) => (edit: Edit) => {
      const found = near(others, edit);
      // What both sides add is added once, so such edits are brought together.
      if (found.some((other) => isSameEdit(edit, other))) return -1;
      return (
        2 * Number(found.some((other) => isClash(edit, other))) + Number(!isSetOff(items, edit))
      );
    };
  const slidForward = slideAll(
    items,
    forward,
    isInsertion,
    costOf(back, (edit, other) => meets(other, edit)),
  );
  const slidBack = slideAll(items, back, isRemoval, costOf(slidForward, meets));
  return { back: slidBack, forward: slidForward };
}

function isSetOff(items: readonly string[], { start, end, lines }: Edit): boolean {
  const ends = lines.length > 0 ? [lines[0], lines.at(-1)] : [items[start], items[end - 1]];
  return ends.some((item) => isBlank(item) && item?.endsWith('\n'));
}

/** Those of the ordered `edits` that touch or overlap this one. */
function near(edits: Edit[], { start, end }: Edit): Edit[] {
  let low = 0;
  for (let high = edits.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((edits[middle] as Edit).end < start) low = middle + 1;
    else high = middle;
  }
  let past = low;
  while ((edits[past]?.start ?? Infinity) <= end) past++;
  return edits.slice(low, past);
}

function slideAll(
  items: readonly string[],
  edits: Edit[],
  isAddition: (edit: Edit) => boolean,
  costOf: (edit: Edit) => number,
): Edit[] {
  const slid: Edit[] = [];
  for (const [rank, edit] of edits.entries()) {
    const room = { start: slid.at(-1)?.end ?? 0, end: edits[rank + 1]?.start ?? items.length };
    const places = isAddition(edit) ? otherPlaces(items, edit, room) : [];
    slid.push(places.reduce((best, other) => (costOf(other) < costOf(best) ? other : best), edit));
  }
  return slid;
}

/** The edits within `room` that have the same effect as this insertion or removal. */
export function otherPlaces(items: readonly string[], edit: Edit, room: Room): Edit[] {
  const places: Edit[] = [];
  for (const step of [stepUp, stepDown]) {
    let place = step(items, edit);
    for (let left = FARTHEST_SLIDE; place && left > 0; left--) {
      if (place.start < room.start || place.end > room.end) break;
      places.push(place);
      place = step(items, place);
    }
  }
  return places;
}

function stepUp(items: readonly string[], { start, end, lines }: Edit): Edit | undefined {
  const above = items[start - 1];
  if (above === undefined || above !== (lines.at(-1) ?? items[end - 1])) return undefined;
  const turned = lines.length > 0 ? [above, ...lines.slice(0, -1)] : lines;
  return { start: start - 1, end: end - 1, lines: turned };
}

function stepDown(items: readonly string[], { start, end, lines }: Edit): Edit | undefined {
  const below = items[end];
  if (below === undefined || below !== (lines[0] ?? items[start])) return undefined;
  const turned = lines.length > 0 ? [...lines.slice(1), below] : lines;
  return { start: start + 1, end: end + 1, lines: turned };
}
