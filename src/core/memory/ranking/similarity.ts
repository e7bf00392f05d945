import { type Catalog, type Entry, perCatalog } from '../entries/catalog';
import { countOf, rowOf, termOf } from '../entries/term-table';
import { damped, rarityOf, statisticsOf } from './statistics';
import { toUnitLength } from './vectors';

/** Entries are compared only when they share one of this many rarest terms. */
const RARE_TERMS = 6;
/** Bounds the comparisons for one term, so that finding all pairs takes linear time. */
const MOST_NEIGHBOURS = 10;

export interface Similar {
  entry: Entry;
  /** From 0 to 1. */
  similarity: number;
}

/** Each row's tf-idf weights at unit length, worked out when first needed. */
const weigherOf = perCatalog((catalog) => {
  const statistics = statisticsOf(catalog);
  const known = new Map<number, Float32Array>();
  // In a small memory a shared term is a common one, so rarity is given a floor.
  const weightOf = (cell: number) =>
    damped(countOf(cell)) * (1 + rarityOf(statistics, termOf(cell)));
  return (row: number) => {
    const weights =
      known.get(row) ??
      toUnitLength(new Float32Array(Array.from(rowOf(catalog.table, row), weightOf)));
    known.set(row, weights);
    return weights;
  };
});

/** By term. All zeros between two calls of `compare`. */
const scratchOf = perCatalog(({ table }) => new Float32Array(table.vocabulary.length));

/** The cosine of the entry's weights with those of each candidate. Closest first. */
function compare(catalog: Catalog, entry: Entry, candidates: Iterable<Entry>): Similar[] {
  const weigh = weigherOf(catalog);
  const own = scratchOf(catalog);
  const cells = rowOf(catalog.table, entry.row);
  weigh(entry.row).forEach((weight, at) => {
    own[termOf(cells[at] as number)] = weight;
  });
  const compared = Array.from(candidates, (other) => ({
    entry: other,
    similarity: sharedWeight(rowOf(catalog.table, other.row), weigh(other.row), own),
  }));
  for (const cell of cells) own[termOf(cell)] = 0;
  return compared.sort((a, b) => b.similarity - a.similarity);
}

function sharedWeight(cells: Uint32Array, weights: Float32Array, byTerm: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < cells.length; at++) {
    sum += (weights[at] as number) * (byTerm[termOf(cells[at] as number)] as number);
  }
  return sum;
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
  const others = statisticsOf(catalog).live.filter((other) => other !== entry);
  const title = entry.title.toLowerCase();
  const namesakes = others.filter((other) => other.title.toLowerCase() === title);
  const candidates = new Set([
    ...namesakes.slice(0, MOST_NEIGHBOURS),
    ...closestByWords(catalog, entry, others),
  ]);
  return compare(catalog, entry, candidates).filter(
    (each) => each.similarity >= least || namesakes.includes(each.entry),
  );
}

/** Those with the largest share of their terms in common with the entry. */
function closestByWords({ table }: Catalog, { row }: Entry, others: Entry[]): Entry[] {
  const own = rowOf(table, row);
  const isOwn = new Uint8Array(table.vocabulary.length);
  for (const cell of own) isOwn[termOf(cell)] = 1;
  const shares = Float32Array.from(others, (other) => {
    const cells = rowOf(table, other.row);
    return countMarked(cells, isOwn) / (cells.length + own.length) || 0;
  });
  const least = shares.toSorted().at(-MOST_NEIGHBOURS) ?? 0;
  const above = others.filter((_, at) => (shares[at] as number) > least);
  return [...above, ...others.filter((_, at) => shares[at] === least)].slice(0, MOST_NEIGHBOURS);
}

function countMarked(cells: Uint32Array, marks: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < cells.length; at++) count += marks[termOf(cells[at] as number)] as number;
  return count;
}

/** Goes through the entries in order, and pairs each with an earlier one that it repeats. */
export function findRepeats(
  catalog: Catalog,
  entries: Entry[],
  least: number,
  isRepeat: (entry: Entry, original: Entry) => boolean,
): Map<Entry, Similar> {
  const originalsByTerm = new Map<number, Entry[]>();
  const repeats = new Map<Entry, Similar>();
  for (const entry of entries) {
    const terms = rareTermsOf(catalog, entry);
    const candidates = new Set(terms.flatMap((term) => originalsByTerm.get(term) ?? []));
    const closest = compare(catalog, entry, candidates).find(
      (each) => each.similarity >= least && isRepeat(entry, each.entry),
    );
    if (closest) {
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
