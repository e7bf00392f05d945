import type { Catalog, Entry } from '../catalog';
import { damped, rarityOf, statisticsOf } from './statistics';
import { countOf, rowOf, termOf } from './term-table';

/** Entries are compared only when they share one of this many rarest terms. */
const RARE_TERMS = 6;
/** Bounds the comparisons for one term, so that finding all pairs takes linear time. */
const MOST_NEIGHBOURS = 20;

export interface Similar {
  entry: Entry;
  /** From 0 to 1. */
  similarity: number;
}

/** The cosine of two entries' tf-idf weights. */
function comparer(catalog: Catalog, entry: Entry): (other: Entry) => number {
  const statistics = statisticsOf(catalog);
  // In a small memory a shared term is a common one, so rarity is given a floor.
  const weightOf = (cell: number) =>
    damped(countOf(cell)) * (1 + rarityOf(statistics, termOf(cell)));
  const own = new Map(
    Array.from(rowOf(catalog.table, entry.row), (cell) => [termOf(cell), weightOf(cell)]),
  );
  const ownSquares = [...own.values()].reduce((sum, weight) => sum + weight ** 2, 0);
  return (other) => {
    let shared = 0;
    let squares = 0;
    for (const cell of rowOf(catalog.table, other.row)) {
      const weight = weightOf(cell);
      shared += weight * (own.get(termOf(cell)) ?? 0);
      squares += weight ** 2;
    }
    return shared / Math.sqrt(squares * ownSquares) || 0;
  };
}

/** The rarest of its terms that some other entry has too. */
function rareTermsOf(catalog: Catalog, { row }: Entry): number[] {
  const { frequencies } = statisticsOf(catalog);
  const frequencyOf = (term: number) => frequencies[term] as number;
  return Array.from(rowOf(catalog.table, row), termOf)
    .filter((term) => frequencyOf(term) > 1)
    .sort((a, b) => frequencyOf(a) - frequencyOf(b) || a - b)
    .slice(0, RARE_TERMS);
}

/** Live entries that are at least so similar to this one, or have its title. Closest first. */
export function similarTo(catalog: Catalog, entry: Entry, least: number): Similar[] {
  const isRare = new Uint8Array(catalog.table.vocabulary.length);
  for (const term of rareTermsOf(catalog, entry)) isRare[term] = 1;
  const title = entry.title.toLowerCase();
  const hasTitle = (other: Entry) => other.title.toLowerCase() === title;
  const compare = comparer(catalog, entry);
  return statisticsOf(catalog)
    .live.filter((other) => other !== entry && (hasAny(catalog, other, isRare) || hasTitle(other)))
    .map((other) => ({ entry: other, similarity: compare(other) }))
    .filter((each) => each.similarity >= least || hasTitle(each.entry))
    .sort((a, b) => b.similarity - a.similarity);
}

function hasAny({ table }: Catalog, { row }: Entry, isWanted: Uint8Array): boolean {
  const { starts, cells } = table;
  for (let at = starts[row] as number; at < (starts[row + 1] as number); at++) {
    if (isWanted[termOf(cells[at] as number)] === 1) return true;
  }
  return false;
}

/** Goes through the entries in order, and pairs each with an earlier one that it repeats. */
export function findRepeats(
  catalog: Catalog,
  entries: Entry[],
  least: number,
): Map<Entry, Similar> {
  const originalsByTerm = new Map<number, Entry[]>();
  const repeats = new Map<Entry, Similar>();
  for (const entry of entries) {
    const terms = rareTermsOf(catalog, entry);
    const candidates = new Set(terms.flatMap((term) => originalsByTerm.get(term) ?? []));
    const compare = comparer(catalog, entry);
    const [closest] = [...candidates]
      .map((other) => ({ entry: other, similarity: compare(other) }))
      .sort((a, b) => b.similarity - a.similarity);
    if (closest && closest.similarity >= least) {
      repeats.set(entry, closest);
      continue;
    }
    for (const term of terms) {
      originalsByTerm.set(
        term,
        [...(originalsByTerm.get(term) ?? []), entry].slice(-MOST_NEIGHBOURS),
      );
    }
  }
  return repeats;
}
