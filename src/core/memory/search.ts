import { join } from 'node:path';
import type { Scope } from '../base/repo';
import { readNote } from '../store/notes';
import { stampOf } from '../store/tree';
import { type Entry, fileOf } from './entries/catalog';
import { MEMORY_LIMITS } from './entries/format';
import { splitNote } from './entries/front-matter';
import type { MemoryFolders } from './folders';
import { type Memory, openMemory } from './open';
import { readQuery } from './ranking/query';
import { rank, type Selection } from './ranking/rank';
import { snippetOf } from './ranking/snippet';
import { statisticsOf } from './ranking/statistics';
import { DIMENSIONS, Vectors } from './ranking/vectors';
import { type EntryLabel, labelOf } from './read';

export interface Hit extends EntryLabel {
  snippet: string;
  /** Comparable only among the hits of one search. */
  score: number;
}

export interface SearchOptions extends Selection {
  /** The last word may be unfinished. */
  isTyping?: boolean;
}

export async function searchMemory(
  scope: Scope,
  text: string,
  options: SearchOptions,
): Promise<Hit[]> {
  const memory = await openMemory(scope);
  const { catalog } = memory;
  const query = readQuery(catalog, text, options.isTyping ?? false);
  if (query.length === 0) return [];

  const terms = query.flatMap((word) =>
    Array.from(word.keys(), (term) => catalog.table.vocabulary[term] ?? ''),
  );
  return rank(catalog, await vectorsFor(memory), query, options).map(({ entry, score }) => ({
    ...labelOf(entry),
    snippet: snippetOf(bodyOf(entry), entry.title, terms),
    score: Number(score.toFixed(3)),
  }));
}

function bodyOf(entry: Entry): string {
  try {
    return splitNote(readNote(fileOf(entry), MEMORY_LIMITS.entryBytes)).body;
  } catch {
    // It changed in this very moment. The hit stands without a snippet.
    return '';
  }
}

/** With fewer entries, the vectors would only repeat which words each one has. */
const FEWEST_FOR_VECTORS = 2 * DIMENSIONS;
/** New entries are placed among the known terms, until they make up this share. */
const MOST_UNSEEN = 0.15;

const loaded = new Map<string, { vectors?: Vectors; stamp: number }>();

const vectorsPath = (folders: MemoryFolders) => join(folders.cache, 'vectors');

/** Vectors that fit the entries, learned again if need be. A small memory has none. */
export async function vectorsFor({ folders, catalog }: Memory): Promise<Vectors | undefined> {
  const { live } = statisticsOf(catalog);
  if (live.length < FEWEST_FOR_VECTORS) return undefined;
  const fitting = fittingVectors(folders, live);
  if (fitting) return fitting;

  const path = vectorsPath(folders);
  const vectors = await Vectors.learn(catalog);
  vectors.save(path, catalog);
  loaded.set(path, { vectors, stamp: stampOf(path) });
  return vectors;
}

function fittingVectors(folders: MemoryFolders, live: Entry[]): Vectors | undefined {
  const path = vectorsPath(folders);
  const stamp = stampOf(path);
  const known = loaded.get(path);
  const vectors = known?.stamp === stamp ? known.vectors : Vectors.load(path);
  loaded.set(path, { vectors, stamp });
  const fits = vectors && vectors.shareUnseen(live) <= MOST_UNSEEN;
  return fits ? vectors : undefined;
}
