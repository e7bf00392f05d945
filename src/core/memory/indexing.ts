import { join } from 'node:path';
import type { Scope } from '../scope';
import { stampOf } from '../store/tree';
import type { Entry } from './catalog';
import { type MemoryFolders, memoryFolders } from './folders';
import { lastKnown, type Memory } from './open';
import { countChanged, sightFiles } from './scan';
import { statisticsOf } from './search/statistics';
import { DIMENSIONS, Vectors } from './search/vectors';

/** With fewer entries, the vectors would only repeat which words each one has. */
const FEWEST_FOR_VECTORS = 2 * DIMENSIONS;
/** New entries are placed among the known terms, until they make up this share. */
const MOST_UNSEEN = 0.15;
/** Reading more files than this is too much for a thread that also serves a person. */
const MOST_QUICK_READS = 50;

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

/** Whether the next call would take long. The editor then runs `pair memory index` first. */
export function needsIndexing(scope: Scope): boolean {
  const folders = memoryFolders(scope.repo);
  const { catalog } = lastKnown(folders);
  const changes = countChanged(sightFiles(folders.roots, catalog, false).sightings);
  if (changes > MOST_QUICK_READS) return true;
  const { live } = statisticsOf(catalog);
  if (live.length + changes < FEWEST_FOR_VECTORS) return false;
  return !fittingVectors(folders, live, changes);
}

function fittingVectors(folders: MemoryFolders, live: Entry[], changes = 0): Vectors | undefined {
  const path = vectorsPath(folders);
  const stamp = stampOf(path);
  const known = loaded.get(path);
  const vectors = known?.stamp === stamp ? known.vectors : Vectors.load(path);
  loaded.set(path, { vectors, stamp });
  const fits = vectors && vectors.shareUnseen(live) + changes / live.length <= MOST_UNSEEN;
  return fits ? vectors : undefined;
}
