import type { Hunk } from './hunks';
import { ownerOf, type Slot, textOf } from './sheet';

const FARTHEST_SLIDE = 200;

/**
 * A block that begins as its neighbour does can be read as added or removed at several places.
 * Moves each such hunk to where it disturbs the fewest lines of other authors.
 */
export function slideHunks(
  hunks: Hunk[],
  live: readonly Slot[],
  after: readonly string[],
  author: string | undefined,
): Hunk[] {
  const slid: Hunk[] = [];
  for (const [rank, hunk] of hunks.entries()) {
    const lowest = slid.length === 0 ? 0 : (slid.at(-1) as Hunk).oldEnd + 1;
    const highest = (hunks[rank + 1]?.oldStart ?? live.length + 1) - 1;
    let best = hunk;
    let bestCost = costOf(hunk, live, author);
    const others = bestCost > 0 ? otherPlaces(hunk, live, after, [lowest, highest]) : [];
    for (const other of others) {
      const cost = costOf(other, live, author);
      if (cost < bestCost) [best, bestCost] = [other, cost];
    }
    slid.push(best);
  }
  return slid;
}

function* otherPlaces(
  hunk: Hunk,
  live: readonly Slot[],
  after: readonly string[],
  [lowest, highest]: [number, number],
): Generator<Hunk> {
  const isAddition = hunk.oldStart === hunk.oldEnd;
  if (!isAddition && hunk.newStart !== hunk.newEnd) return;
  const [start, end] = isAddition ? [hunk.newStart, hunk.newEnd] : [hunk.oldStart, hunk.oldEnd];
  const lineAt = (at: number) => (isAddition ? after[at] : textOf(live[at] as Slot));

  for (const step of [-1, 1]) {
    for (let by = step; Math.abs(by) <= FARTHEST_SLIDE; by += step) {
      const edge = step < 0 ? by : by - 1;
      const fits = hunk.oldStart + by >= lowest && hunk.oldEnd + by <= highest;
      if (!fits || lineAt(start + edge) !== lineAt(end + edge)) break;
      yield {
        oldStart: hunk.oldStart + by,
        oldEnd: hunk.oldEnd + by,
        newStart: hunk.newStart + by,
        newEnd: hunk.newEnd + by,
      };
    }
  }
}

function costOf({ oldStart, oldEnd }: Hunk, live: readonly Slot[], author?: string): number {
  const ownerAt = (at: number) => live[at] && ownerOf(live[at]);
  if (oldStart === oldEnd) {
    const [above, below] = [ownerAt(oldStart - 1), ownerAt(oldStart)];
    const splitsBlock = above && below && above.author === below.author;
    return splitsBlock && above.author !== author ? 1 : 0;
  }
  let cost = 0;
  for (let at = oldStart; at < oldEnd; at++) {
    const owner = ownerAt(at);
    if (!owner) cost += 1;
    else if (owner.author !== author) cost += 3;
  }
  return cost;
}
