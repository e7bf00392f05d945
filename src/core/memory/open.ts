import { join } from 'node:path';
import type { Scope } from '../base/repo';
import { stampOf } from '../store/tree';
import { Tripwire } from '../store/tripwire';
import { adviceKey, hasAdvice, writeAdvice } from './advice-file';
import { adviceLines } from './advice-lines';
import { Catalog } from './entries/catalog';
import { countChanged, isCurrent, listEntryFiles, updatedCatalog } from './entries/scan';
import { type MemoryFolders, memoryFolders } from './folders';

export interface Memory {
  folders: MemoryFolders;
  catalog: Catalog;
}

/** Reading a few more files costs the next call less than saving the catalog costs this one. */
const MOST_UNSAVED = 8;

interface Loaded {
  catalog: Catalog;
  /** Of the saved catalog that it started from. */
  stamp: number;
  /** How many files it has taken in since. */
  unsaved: number;
  /** The folders that the last scan went through. */
  visited?: string[];
  /** While the key is the same and the tripwire intact, the catalog is current without a scan. */
  proof?: { key: string; tripwire: Tripwire };
}

/** A process that stays, such as the MCP server, loads a catalog again only if another saved it. */
const loaded = new Map<string, Loaded>();

const catalogPath = (folders: MemoryFolders) => join(folders.cache, 'catalog');

/**
 * The entries as their files are now. With `isHurried`, added and removed files are noticed, but
 * not edits in place.
 */
export async function openMemory(scope: Scope, { isHurried = false } = {}): Promise<Memory> {
  const folders = memoryFolders(scope.repo);
  if (folders.problem) scope.warn(folders.problem);
  // Taken first, so that a file which arrives during the scan leaves the advice out of date.
  const key = adviceKey(folders);
  if (key === undefined) return { folders, catalog: Catalog.empty() };

  const before = lastKnown(folders);
  const isProven = before.proof?.key === key && (await before.proof.tripwire.isIntact());
  const { catalog } = isProven ? before : await catchUp(scope, folders, key, isHurried);
  if (catalog !== before.catalog || !hasAdvice(folders, key, scope.now())) {
    writeAdvice(folders, key, scope.now(), await adviceLines(scope.repo, catalog));
  }
  return { folders, catalog };
}

async function catchUp(
  scope: Scope,
  folders: MemoryFolders,
  key: string,
  isHurried: boolean,
): Promise<Loaded> {
  const path = catalogPath(folders);
  const before = lastKnown(folders);
  let { catalog, stamp, unsaved } = before;
  before.proof?.tripwire.trip();
  // The watch starts before the scan, so that no change falls between them. It is skipped on a
  // process's first scan, since most processes make only one.
  const tripwire = before.visited && !isHurried ? new Tripwire(before.visited) : undefined;
  const { foundFiles, visited } = listEntryFiles(folders.roots, catalog, isHurried);
  if (visited.join('\0') !== before.visited?.join('\0')) tripwire?.trip();

  if (!isCurrent(catalog, folders.roots, foundFiles)) {
    catalog = await updatedCatalog(scope, catalog, folders.roots, foundFiles);
    unsaved += countChanged(foundFiles) || 1;
  }
  if (stamp === 0 || unsaved > (isHurried ? MOST_UNSAVED : 0)) {
    catalog.save(path);
    [stamp, unsaved] = [stampOf(path), 0];
  }
  return remember(path, { catalog, stamp, unsaved, visited, proof: tripwire && { key, tripwire } });
}

function remember(path: string, latest: Loaded): Loaded {
  loaded.get(path)?.proof?.tripwire.trip();
  loaded.set(path, latest);
  return latest;
}

/** The latest catalog there is, which may be behind the files. */
function lastKnown(folders: MemoryFolders): Loaded {
  const path = catalogPath(folders);
  const stamp = stampOf(path);
  const known = loaded.get(path);
  if (known?.stamp === stamp) return known;
  return remember(path, { catalog: Catalog.load(path) ?? Catalog.empty(), stamp, unsaved: 0 });
}
