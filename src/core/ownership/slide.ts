import { isInsertion, isRemoval, otherPlaces, type Room } from './clashes';
import { type Hunk, toEdits } from './hunks';
import { type Edit, ownerOf, type Slot } from './sheet';

/**
 * A block that begins as its neighbour does can be read as added or removed at several places.
 * Moves each such hunk to where it disturbs the fewest lines of other authors.
 */
export function slideHunks(
  hunks: Hunk[],
  live: readonly Slot[],
  [before, after]: [readonly string[], readonly string[]],
  author: string | undefined,
): Hunk[] {
  const slid: Hunk[] = [];
  for (const [rank, hunk] of hunks.entries()) {
    const lowest = slid.length === 0 ? 0 : (slid.at(-1) as Hunk).oldEnd + 1;
    const highest = (hunks[rank + 1]?.oldStart ?? live.length + 1) - 1;
    let best = hunk;
    let bestCost = costOf(hunk, live, author);
    const others =
      bestCost > 0 ? movedHunks(hunk, before, after, { start: lowest, end: highest }) : [];
    for (const other of others) {
      const cost = costOf(other, live, author);
      if (cost < bestCost) [best, bestCost] = [other, cost];
    }
    slid.push(best);
  }
  return slid;
}

function movedHunks(
  hunk: Hunk,
  before: readonly string[],
  after: readonly string[],
  room: Room,
): Hunk[] {
  const [edit] = toEdits([hunk], after) as [Edit];
  if (!isInsertion(edit) && !isRemoval(edit)) return [];
  return otherPlaces(before, edit, room).map(({ start, end }) => {
    const by = start - hunk.oldStart;
    return { oldStart: start, oldEnd: end, newStart: hunk.newStart + by, newEnd: hunk.newEnd + by };
  });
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
