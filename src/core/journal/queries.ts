import { toBytes } from '../ownership/lines';
import { baseOf, committed, hasText, type Mark, ownerOf, type Sheet } from '../ownership/sheet';
import type { Journal } from './journal';
import { sheetOf } from './versions';

/** Neighbouring changes of one author. */
export interface LineRun extends Mark {
  /** The first line, from 1. For a removal alone, the line that now follows it. */
  line: number;
  /** How many lines there are now, and how many of HEAD's they replace. */
  added: number;
  removed: number;
}

/** The authors of a file's changed lines, in order. Empty for a file that has one owner. */
export function lineRunsOf(journal: Journal, path: string): LineRun[] {
  const entry = journal.entry(path);
  if (!entry?.sheet || entry.isWhole) return [];
  const runs: LineRun[] = [];
  let line = 1;
  for (const slot of sheetOf(journal, entry).slots) {
    const owner = ownerOf(slot);
    if (owner) {
      const last = runs.at(-1);
      const continues =
        last &&
        last.line + last.added === line &&
        last.author === owner.author &&
        last.evidence === owner.evidence;
      const run = continues ? last : { ...owner, line, added: 0, removed: 0 };
      if (!continues) runs.push(run);
      run.time = Math.max(run.time, owner.time);
      run.added += Number(hasText(slot));
      run.removed += Number(slot.base !== undefined);
    }
    if (hasText(slot)) line++;
  }
  return runs;
}

/** A test for the changes of these authors. `undefined` stands for the unknown author. */
export function madeBy(authors: readonly (string | undefined)[]) {
  return (mark: { author?: string }) => authors.includes(mark.author);
}

/**
 * HEAD's version of a changed file plus these authors' changes: with none, HEAD's alone. Undefined
 * when there would be no such file, or when its content is not kept.
 */
export function bytesWith(
  journal: Journal,
  path: string,
  authors: readonly (string | undefined)[],
): Buffer | undefined {
  const entry = journal.entry(path);
  return entry && baseBytes(journal, committed(sheetOf(journal, entry), madeBy(authors)));
}

export function baseBytes(journal: Journal, sheet: Sheet): Buffer | undefined {
  const { mode, lines } = baseOf(sheet);
  if (mode === undefined) return undefined;
  return sheet.isWhole
    ? lines[0] === undefined
      ? undefined
      : journal.object(lines[0])
    : toBytes(lines);
}
