import { join } from 'node:path';
import { asUint32, readPacked, writePacked } from '../../store/packed';
import { baseName, idFrom, type Summary } from './entry';
import { type TermTable, Vocabulary } from './term-table';

/** Changes with the meaning of anything stored here. */
const FORMAT = 'catalog 1';

/** One Markdown file. Its place in the list is its row in the term table. */
export interface FileRecord {
  /** Its place among the catalog's roots. */
  root: number;
  name: string;
  stamp: number;
  summary?: Summary;
  /** Why it cannot be read. */
  problem?: string;
}

export interface Entry extends Summary {
  /** The folder of entries that holds it, and its path from there. */
  root: string;
  name: string;
  row: number;
}

export function fileOf({ root, name }: Pick<Entry, 'root' | 'name'>): string {
  return join(root, name);
}

export const isLive = (entry: Summary) => entry.supersededBy === undefined;

/** The entries as their files were at one moment. */
export class Catalog {
  readonly roots: string[];
  readonly files: FileRecord[];
  readonly table: TermTable;
  private knownVocabulary?: Vocabulary;
  private knownEntries?: Map<string, Entry>;

  constructor(roots: string[], files: FileRecord[], table: TermTable, vocabulary?: Vocabulary) {
    this.roots = roots;
    this.files = files;
    this.table = table;
    this.knownVocabulary = vocabulary;
  }

  static empty(): Catalog {
    const table = { vocabulary: [], starts: new Uint32Array(1), cells: new Uint32Array() };
    return new Catalog([], [], table);
  }

  static load(path: string): Catalog | undefined {
    const packed = readPacked<{ roots: string[]; files: FileRecord[]; terms: string }>(
      path,
      FORMAT,
    );
    if (!packed) return undefined;
    const { roots, files, terms } = packed.data;
    const [starts, cells] = packed.arrays;
    const vocabulary = terms === '' ? [] : terms.split(' ');
    return new Catalog(roots, files, {
      vocabulary,
      starts: asUint32(starts),
      cells: asUint32(cells),
    });
  }

  save(path: string): void {
    const { roots, files, table } = this;
    const data = { roots, files, terms: table.vocabulary.join(' ') };
    writePacked(path, FORMAT, data, [table.starts, table.cells]);
  }

  get vocabulary(): Vocabulary {
    this.knownVocabulary ??= new Vocabulary(this.table.vocabulary);
    return this.knownVocabulary;
  }

  /** By id, superseded ones too. */
  get entries(): Map<string, Entry> {
    this.knownEntries ??= distinctEntries(this);
    return this.knownEntries;
  }

  get live(): Entry[] {
    return [...this.entries.values()].filter(isLive);
  }

  /** The entry that stands for this one now. */
  successorOf(entry: Entry): Entry {
    if (isLive(entry)) return entry;
    const seen = new Set([entry]);
    let last = entry;
    for (let next = this.entries.get(last.supersededBy ?? ''); next && !seen.has(next); ) {
      seen.add(next);
      last = next;
      next = this.entries.get(last.supersededBy ?? '');
    }
    return last;
  }
}

/**
 * The entries by id. One id in two folders is an entry that moved, and the first counts. One id
 * twice in a folder is a copied file, and the copy gets a new id.
 */
function distinctEntries({ roots, files }: Catalog): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  files.forEach(({ root, name, summary }, row) => {
    if (!summary) return;
    const entry: Entry = Object.assign({ root: roots[root] as string, name, row }, summary);
    const namesake = entries.get(entry.id);
    if (!namesake) entries.set(entry.id, entry);
    else if (namesake.root === entry.root) {
      const isOriginal =
        baseName(name).endsWith(entry.id) && !baseName(namesake.name).endsWith(entry.id);
      const [original, copy] = isOriginal ? [entry, namesake] : [namesake, entry];
      entries.set(original.id, original);
      copy.id = idFrom(copy.name);
      if (!entries.has(copy.id)) entries.set(copy.id, copy);
    }
  });
  return entries;
}

/** Computes something once for each catalog. */
export function perCatalog<Value>(
  compute: (catalog: Catalog) => Value,
): (catalog: Catalog) => Value {
  const values = new WeakMap<Catalog, Value>();
  return (catalog) => {
    const value = values.get(catalog) ?? compute(catalog);
    values.set(catalog, value);
    return value;
  };
}
