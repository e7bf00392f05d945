import { type Entry, perCatalog } from '../entries/catalog';
import { countOf, termOf } from '../entries/term-table';

export interface Statistics {
  live: Entry[];
  /** By term: how many live entries have it. */
  frequencies: Uint32Array;
  /** By place in `live`. */
  lengths: Uint32Array;
  meanLength: number;
}

export const statisticsOf = perCatalog(({ live, table }): Statistics => {
  const { vocabulary, starts, cells } = table;
  const frequencies = new Uint32Array(vocabulary.length);
  const lengths = Uint32Array.from(live, ({ row }) =>
    countRow(cells, starts[row] as number, starts[row + 1] as number, frequencies),
  );
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return { live, frequencies, lengths, meanLength: total / live.length || 1 };
});

function countRow(
  cells: Uint32Array,
  start: number,
  end: number,
  frequencies: Uint32Array,
): number {
  let length = 0;
  for (let at = start; at < end; at++) {
    const cell = cells[at] as number;
    (frequencies[termOf(cell)] as number)++;
    length += countOf(cell);
  }
  return length;
}

/** BM25's inverse document frequency, which stays positive in the smallest collection. */
export function rarityOf({ live, frequencies }: Statistics, term: number): number {
  const frequency = frequencies[term] ?? 0;
  return Math.log(1 + (live.length - frequency + 0.5) / (frequency + 0.5));
}

/** A count on the logarithmic scale of tf-idf. */
export const damped = (count: number) => 1 + Math.log(count);
