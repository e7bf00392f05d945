import { historyOfSheet } from '../ownership/changes';
import { toBytes } from '../ownership/lines';
import { type Content, hasText, type Mark, type MarkTest, ownerOf } from '../ownership/sheet';
import { split } from '../ownership/split';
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

/** HEAD's version of a changed file plus some changes, to be shown. It may not be exact. */
export function bytesWith(
  journal: Journal,
  path: string,
  isIncluded: MarkTest,
): Buffer | undefined {
  const entry = journal.entry(path);
  if (!entry) return undefined;
  const history = historyOfSheet(sheetOf(journal, entry));
  return bytesOfContent(journal, split(history, isIncluded).content, history.form);
}

/** Undefined when there is no file, or its content is not kept. */
export function bytesOfContent(
  journal: Journal,
  { mode, lines }: Content,
  { isWhole }: { isWhole?: boolean },
): Buffer | undefined {
  if (mode === undefined) return undefined;
  if (!isWhole) return toBytes(lines);
  return lines[0] === undefined ? undefined : journal.object(lines[0]);
}
