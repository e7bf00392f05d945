import { termsOf } from './terms';

/** A word of a title counts as this many of the text. */
const TITLE_WEIGHT = 2;
const MOST_COUNT = 127;

// A cell is one term of one row, in 32 bits: the term's number, whether the title has it, its count.
export const termOf = (cell: number) => cell >>> 8;
export const isInTitle = (cell: number) => (cell & 128) !== 0;
export const countOf = (cell: number) => cell & MOST_COUNT;

/**
 * Which terms each entry has, as rows of one array. A search reads all of it, which takes less time
 * than checking the files for edits does. MiniSearch would need longer to load its index of 2,000
 * entries than `memory add` may take in all.
 */
export interface TermTable {
  vocabulary: string[];
  /** Where each row starts in `cells`, and where the last one ends. */
  starts: Uint32Array;
  cells: Uint32Array;
}

export function rowOf({ starts, cells }: TermTable, row: number): Uint32Array {
  return cells.subarray(starts[row], starts[row + 1]);
}

/** Numbers terms. Those of an earlier table keep their numbers, so its rows stay valid. */
export class Vocabulary {
  readonly terms: string[];
  private readonly numbers = new Map<string, number>();

  constructor(terms: string[]) {
    this.terms = terms;
    for (let number = 0; number < terms.length; number++) {
      this.numbers.set(terms[number] as string, number);
    }
  }

  find(term: string): number | undefined {
    return this.numbers.get(term);
  }

  /** The row of a text. New terms are added. */
  rowFor(title: string, text: string): Uint32Array {
    const counts = new Map<string, number>();
    const titleTerms = new Set(termsOf(title));
    for (const term of titleTerms) counts.set(term, TITLE_WEIGHT);
    for (const term of termsOf(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
    return Uint32Array.from(
      counts,
      ([term, count]) =>
        (this.add(term) << 8) | (titleTerms.has(term) ? 128 : 0) | Math.min(count, MOST_COUNT),
    );
  }

  private add(term: string): number {
    const number = this.numbers.get(term) ?? this.terms.push(term) - 1;
    this.numbers.set(term, number);
    return number;
  }
}

/** A table of new rows and of rows of `old`, given by their numbers. */
export function tableOf(rows: (Uint32Array | number)[], old: TermTable): TermTable {
  const oldStart = (row: number) => old.starts[row] as number;
  const starts = new Uint32Array(rows.length + 1);
  rows.forEach((row, at) => {
    const length = typeof row === 'number' ? oldStart(row + 1) - oldStart(row) : row.length;
    starts[at + 1] = (starts[at] as number) + length;
  });

  const cells = new Uint32Array(starts[rows.length] as number);
  for (let at = 0, run = 1; at < rows.length; at += run, run = 1) {
    const row = rows[at] as Uint32Array | number;
    // Old rows that stay neighbours are copied at once.
    while (typeof row === 'number' && rows[at + run] === row + run) run++;
    const part =
      typeof row === 'number' ? old.cells.subarray(oldStart(row), oldStart(row + run)) : row;
    cells.set(part, starts[at]);
  }
  return { vocabulary: old.vocabulary, starts, cells };
}
