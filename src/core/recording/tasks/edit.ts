import { idOf } from '../../base/ids';
import type { Journal } from '../../journal/journal';
import type { Recorded } from '../../journal/records';
import { sheetOf } from '../../journal/versions';
import { toBytes } from '../../ownership/lines';
import { withoutChange } from '../../ownership/merge';
import { type Content, contentOf } from '../../ownership/sheet';
import { syntaxOf } from '../../ownership/syntax';

/** A file on one side of an edit. */
export interface Side extends Content {
  isWhole?: boolean;
}

export interface Sides {
  before: Side;
  after: Side;
}

/** One edit of a file for a task. Mostly its time is all that is needed, so it is read on demand. */
export interface TaskEdit {
  path: string;
  time: number;
  read(): Sides;
}

export function sideOf(journal: Journal, recorded: Recorded): Side {
  return { ...contentOf(sheetOf(journal, recorded)), isWhole: recorded.isWhole };
}

/** In the form in which a text and a binary can be compared. */
export function asWhole(side: Side): Side {
  if (side.isWhole || side.mode === undefined) return { ...side, isWhole: true };
  return { mode: side.mode, lines: [idOf(toBytes(side.lines))], isWhole: true };
}

/** What the edit makes of `start`, a file that may differ from the one that it was made in. */
export function replayed(path: string, start: Side, { before, after }: Sides) {
  const isWhole = [start, before, after].some((side) => side.isWhole);
  const inForm = (side: Side) => (isWhole ? asWhole(side) : side);
  const sides = { before: inForm(start), after: inForm(before), now: inForm(after) };
  const { content, conflictLine } = withoutChange(sides, { isWhole, syntax: syntaxOf(path) });
  return { side: { ...content, isWhole }, isClean: conflictLine === undefined };
}
