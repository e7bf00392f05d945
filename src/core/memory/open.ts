import { join } from 'node:path';
import type { Scope } from '../scope';
import { stampOf } from '../store/tree';
import { adviceKey, hasAdvice, writeAdvice } from './advice-file';
import { adviceLines } from './advice-lines';
import { Catalog } from './catalog';
import { type MemoryFolders, memoryFolders } from './folders';
import { isCurrent, type Sighting, sightFiles, updatedCatalog } from './scan';

export interface Memory {
  folders: MemoryFolders;
  catalog: Catalog;
}

/** A process that stays, such as the MCP server, loads a catalog again only if another saved it. */
const loaded = new Map<string, { catalog: Catalog; stamp: number }>();

const catalogPath = (folders: MemoryFolders) => join(folders.cache, 'catalog');

/** The entries as their files are now. `trustKnown` overlooks files that were edited in place. */
export async function openMemory(scope: Scope, { trustKnown = false } = {}): Promise<Memory> {
  const folders = memoryFolders(scope.repo);
  if (folders.problem) scope.warn(folders.problem);
  // Taken first, so that a file which arrives during the scan leaves the advice out of date.
  const key = adviceKey(folders);
  let { catalog, sightings } = compareWithDisk(folders, trustKnown);
  if (key === undefined) return { folders, catalog: Catalog.empty() };

  const path = catalogPath(folders);
  const hasChanged = !isCurrent(catalog, folders.roots, sightings);
  if (hasChanged) catalog = await updatedCatalog(scope, catalog, folders.roots, sightings);
  if (hasChanged || stampOf(path) === 0) {
    await catalog.save(path);
    loaded.set(path, { catalog, stamp: stampOf(path) });
  }
  if (hasChanged || !hasAdvice(folders, key, scope.now())) {
    await writeAdvice(folders, key, scope.now(), await adviceLines(scope.repo, catalog));
  }
  return { folders, catalog };
}

/** The catalog as it was last saved, and how the files compare with it. */
export function compareWithDisk(
  folders: MemoryFolders,
  trustKnown = false,
): { catalog: Catalog; sightings: Sighting[] } {
  const path = catalogPath(folders);
  const stamp = stampOf(path);
  const known = loaded.get(path);
  const catalog =
    (known?.stamp === stamp ? known.catalog : Catalog.load(path)) ??
    known?.catalog ??
    Catalog.empty();
  loaded.set(path, { catalog, stamp });
  return { catalog, sightings: sightFiles(folders.roots, catalog, trustKnown) };
}
