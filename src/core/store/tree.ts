import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { hasErrno, PairError, toPairError } from '../base/errors';

/** A file that changed this recently can change again without its times showing it. */
const CLOCK_TICK_MS = 20;

export interface Tree {
  /** Paths from the folder, with forward slashes. */
  files: string[];
  /** Those that exist, the folder itself too, as full paths. */
  folders: string[];
  skipped: { name: string; reason: string }[];
}

/** The plain files at and below a folder, which need not exist. No link is followed. */
export function listTree(folder: string, mostFiles: number): Tree {
  const tree: Tree = { files: [], folders: [], skipped: [] };
  const prefixes = [''];
  for (const prefix of prefixes) {
    for (const item of listFolder(folder, prefix, tree)) {
      const name = prefix + item.name;
      const reason = reasonToSkip(item);
      if (reason) tree.skipped.push({ name, reason });
      else if (item.isFile()) tree.files.push(name);
      else prefixes.push(`${name}/`);
    }
    if (tree.files.length > mostFiles) {
      throw new PairError('limit', `${folder} holds more than ${mostFiles} files.`);
    }
  }
  return tree;
}

function listFolder(folder: string, prefix: string, tree: Tree): Dirent[] {
  try {
    const items = readdirSync(`${folder}/${prefix}`, { withFileTypes: true });
    tree.folders.push(`${folder}/${prefix}`);
    return items;
  } catch (error) {
    if (hasErrno(error, 'ENOENT')) return [];
    if (prefix === '') throw error;
    tree.skipped.push({ name: prefix, reason: toPairError(error).message });
    return [];
  }
}

function reasonToSkip(item: Dirent): string | undefined {
  if (item.name.startsWith('.')) return 'hidden';
  if (item.isFile()) return undefined;
  if (!item.isDirectory()) return 'a link or a special file';
  return item.name === 'node_modules' ? 'installed packages' : undefined;
}

const IF_PRESENT = { throwIfNoEntry: false };

/** False for a link, and for anything that cannot be read. */
export function isFolder(path: string): boolean {
  try {
    return lstatSync(path, IF_PRESENT)?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

/** A number that changes whenever the file does. 0 when there is no such file. */
export function stampOf(path: string): number {
  const stats = lstatSync(path, IF_PRESENT);
  return stats ? stats.ctimeMs + stats.mtimeMs + stats.size : 0;
}

/**
 * The stamp to remember for a file that is about to be read. For a file that has only just changed
 * it is -1, so that the file is read again next time.
 */
export function settledStampOf(path: string): number {
  const stats = lstatSync(path, IF_PRESENT);
  const isSettled = stats && Math.abs(Date.now() - stats.ctimeMs) > CLOCK_TICK_MS;
  return isSettled ? stampOf(path) : -1;
}
