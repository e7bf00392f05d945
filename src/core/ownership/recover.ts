import { contentAfter, type History } from './changes';
import { applyEdits, findHunks } from './hunks';
import { terminated } from './lines';
import { withoutChange } from './merge';
import {
  type Content,
  cleanSlot,
  contentOf,
  type Edit,
  isOwnedBy,
  type Mark,
  type MarkTest,
  placesWithText,
  type Sheet,
  type Slot,
  textsOf,
} from './sheet';
import { besides, wordsIn } from './words';

interface Wanted {
  isLost: MarkTest;
  /** Work that was lost too, and is to stay out. */
  isLeftOut: MarkTest;
  /** The writer may never have seen the lost work, and has its own there to keep. */
  mayBeStale: boolean;
}

/** The damaged file, with each passage that held some authors' work as it was in `lost`. */
export function withLostWork(lost: Sheet, damaged: Content, wanted: Wanted): Content {
  const { isLost, isLeftOut, mayBeStale } = wanted;
  const withoutLeftOut = (slots: readonly Slot[]) =>
    slots.map((slot) => (isOwnedBy(slot, isLost) ? slot : without(slot, isLeftOut)));
  const whole = contentOf(lost);
  if (whole.mode === undefined) return whole;
  if (damaged.mode === undefined) {
    return { mode: whole.mode, lines: terminated(textsOf(withoutLeftOut(lost.slots))) };
  }

  const places = placesWithText(lost.slots);
  const edits = findHunks(whole.lines, damaged.lines).flatMap((hunk): Edit[] => {
    const { oldStart, oldEnd, newStart: start, newEnd: end } = hunk;
    const slots = withoutLeftOut(
      lost.slots.slice((places[oldStart - 1] ?? -1) + 1, places[oldEnd]),
    );
    if (!slots.some((slot) => isOwnedBy(slot, isLost))) return [];
    const written = damaged.lines.slice(start, end);
    const both = mayBeStale && lost.mode.base ? withBoth(lost, slots, isLost, written) : undefined;
    return [{ start, end, lines: both ?? textsOf(slots) }];
  });
  const mode = isOwnedBy(lost.mode, isLost) ? whole.mode : damaged.mode;
  return { mode, lines: terminated(applyEdits(damaged.lines, edits)) };
}

function without(slot: Slot, test: MarkTest): Slot {
  return isOwnedBy(slot, test) ? cleanSlot(slot.base) : slot;
}

/** The lost lines merged with those that were written over a stale copy, if that is what they are. */
function withBoth(lost: Sheet, slots: Slot[], isLost: MarkTest, written: string[]) {
  const stale = textsOf(slots.map((slot) => without(slot, isLost)));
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

/**
 * The history as if the change that `damaging` marks had never taken what `repaired` brings back.
 * Undefined when the history no longer reaches back to that work.
 */
export function withoutDamage(
  history: History,
  damaging: Mark,
  isLost: MarkTest,
  repaired: Content,
): History | undefined {
  const { revisions, form } = history;
  const first = revisions.findIndex(
    ({ mark }) => mark.author === damaging.author && mark.time >= damaging.time,
  );
  if (first < 0 || !revisions.slice(0, first).some(({ mark }) => isLost(mark))) return undefined;
  const after = contentAfter(history);
  const amended = revisions.slice(first).map(({ mark, content: now }) => {
    return { mark, content: withoutChange({ before: repaired, after, now }, form).content };
  });
  return { ...history, revisions: [...revisions.slice(0, first), ...amended] };
}
