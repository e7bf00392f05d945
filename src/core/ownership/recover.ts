import { applyEdits, findHunks } from './hunks';
import { terminated } from './lines';
import { withoutChange } from './merge';
import {
  type Content,
  cleanSlot,
  contentOf,
  type Edit,
  isOwnedBy,
  type MarkTest,
  placesWithText,
  type Sheet,
  type Slot,
  textsOf,
} from './sheet';
import { besides, wordsIn } from './words';

/**
 * The damaged file, with each passage that held some authors' work as it was in `lost`.
 * `mayBeStale` says that the writer may never have seen that work, and has its own there to keep.
 */
export function withLostWork(
  lost: Sheet,
  damaged: Content,
  isLost: MarkTest,
  { mayBeStale }: { mayBeStale: boolean },
): Content {
  const whole = contentOf(lost);
  if (whole.mode === undefined || damaged.mode === undefined) return whole;
  const places = placesWithText(lost.slots);
  const edits = findHunks(whole.lines, damaged.lines).flatMap((hunk): Edit[] => {
    const { oldStart, oldEnd, newStart: start, newEnd: end } = hunk;
    const slots = lost.slots.slice((places[oldStart - 1] ?? -1) + 1, places[oldEnd]);
    if (!slots.some((slot) => isOwnedBy(slot, isLost))) return [];
    const written = damaged.lines.slice(start, end);
    const both = mayBeStale && lost.mode.base ? withBoth(lost, slots, isLost, written) : undefined;
    return [{ start, end, lines: both ?? textsOf(slots) }];
  });
  const mode = isOwnedBy(lost.mode, isLost) ? whole.mode : damaged.mode;
  return { mode, lines: terminated(applyEdits(damaged.lines, edits)) };
}

/** The lost lines merged with those that were written over a stale copy, if that is what they are. */
function withBoth(lost: Sheet, slots: Slot[], isLost: MarkTest, written: string[]) {
  const stale = textsOf(
    slots.map((slot) => (isOwnedBy(slot, isLost) ? cleanSlot(slot.base) : slot)),
  );
  const lines = textsOf(slots);
  const newWords = (some: string[]) => besides(wordsIn(some.join('')), wordsIn(stale.join('')));
  const [theirs, writers] = [newWords(lines), newWords(written)];
  const hasSeenThem = besides(theirs, writers).length * 2 < theirs.length;
  if (hasSeenThem) return undefined;

  const passage = (some: string[]) => ({ mode: lost.mode.base, lines: some });
  const sides = { before: passage(lines), after: passage(stale), now: passage(written) };
  const { content, conflictLine } = withoutChange(sides, lost);
  return conflictLine === undefined ? content.lines : undefined;
}
