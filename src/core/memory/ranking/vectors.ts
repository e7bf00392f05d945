import { asFloat32, readPacked, writePacked } from '../../store/packed';
import type { Catalog, Entry } from '../entries/catalog';
import { countOf, rowOf, termOf, Vocabulary } from '../entries/term-table';
import { damped, rarityOf, statisticsOf } from './statistics';

const FORMAT = 'vectors 1';
export const DIMENSIONS = 100;
/** The vectors of further, rarer terms would cost more to load than they add. */
const MOST_TERMS = 20_000;

/** Latent semantic vectors: terms that occur in the same entries point the same way. */
export class Vectors {
  private readonly terms: Vocabulary;
  private readonly termVectors: Float32Array;
  /** By the version of an entry, at unit length. */
  private readonly entryVectors = new Map<string, Float32Array>();
  private readonly learnedFrom: Set<string>;

  private constructor(terms: string[], termVectors: Float32Array, versions: string[]) {
    this.terms = new Vocabulary(terms);
    this.termVectors = termVectors;
    this.learnedFrom = new Set(versions);
  }

  static async learn(catalog: Catalog): Promise<Vectors> {
    const statistics = statisticsOf(catalog);
    const { live, frequencies } = statistics;
    const terms = [...frequencies.keys()]
      .filter((term) => (frequencies[term] as number) > 1)
      .sort((a, b) => (frequencies[b] as number) - (frequencies[a] as number))
      .slice(0, MOST_TERMS);
    const columnOf = new Map(terms.map((term, column) => [term, column]));
    const rarities = terms.map((term) => rarityOf(statistics, term));

    const rows = live.map(({ row }) => {
      const cells = [...rowOf(catalog.table, row)].filter((cell) => columnOf.has(termOf(cell)));
      const columns = cells.map((cell) => columnOf.get(termOf(cell)) as number);
      const values = cells.map(
        (cell, at) => damped(countOf(cell)) * (rarities[columns[at] as number] as number),
      );
      return { columns, values: toUnitLength(values) };
    });
    const termVectors = await (await import('./svd')).columnVectors(rows, terms.length, DIMENSIONS);
    return new Vectors(
      terms.map((term) => catalog.table.vocabulary[term] as string),
      termVectors.map((value, at) => value * (rarities[Math.floor(at / DIMENSIONS)] as number)),
      live.map(({ version }) => version),
    );
  }

  static load(path: string): Vectors | undefined {
    const packed = readPacked<{ terms: string[]; versions: string[] }>(path, FORMAT);
    if (!packed) return undefined;
    const { terms, versions } = packed.data;
    const vectors = new Vectors(terms, asFloat32(packed.arrays[0]), versions);
    const stored = asFloat32(packed.arrays[1]);
    versions.forEach((version, at) => void vectors.entryVectors.set(version, vectorAt(stored, at)));
    return vectors;
  }

  save(path: string, catalog: Catalog): void {
    const { live } = statisticsOf(catalog);
    const stored = new Float32Array(live.length * DIMENSIONS);
    live.forEach((entry, at) => void stored.set(this.ofEntry(catalog, entry), at * DIMENSIONS));
    const data = { terms: this.terms.terms, versions: live.map(({ version }) => version) };
    writePacked(path, FORMAT, data, [this.termVectors, stored]);
  }

  /** The share of these entries that were written or changed after the vectors were learned. */
  shareUnseen(entries: Entry[]): number {
    return entries.filter(({ version }) => !this.learnedFrom.has(version)).length / entries.length;
  }

  knows(term: string): boolean {
    return this.terms.find(term) !== undefined;
  }

  ofEntry({ table }: Catalog, { version, row }: Entry): Float32Array {
    let vector = this.entryVectors.get(version);
    if (!vector) {
      const weights = Array.from(rowOf(table, row), (cell): [string, number] => [
        table.vocabulary[termOf(cell)] as string,
        damped(countOf(cell)),
      ]);
      vector = this.ofTerms(weights);
      this.entryVectors.set(version, vector);
    }
    return vector;
  }

  ofTerms(weights: Iterable<[term: string, weight: number]>): Float32Array {
    const sum = new Float32Array(DIMENSIONS);
    for (const [term, weight] of weights) {
      const number = this.terms.find(term);
      if (number !== undefined) addTo(sum, vectorAt(this.termVectors, number), weight);
    }
    return toUnitLength(sum);
  }
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

function addTo(sum: Float32Array, vector: Float32Array, factor: number): void {
  for (let at = 0; at < DIMENSIONS; at++) (sum[at] as number) += factor * (vector[at] as number);
}

function vectorAt(vectors: Float32Array, at: number): Float32Array {
  return vectors.subarray(at * DIMENSIONS, (at + 1) * DIMENSIONS);
}

export function toUnitLength<Vector extends number[] | Float32Array>(vector: Vector): Vector {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let at = 0; at < vector.length; at++) (vector[at] as number) /= length;
  return vector;
}
