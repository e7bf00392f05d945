import { lstatSync } from 'node:fs';

/** False for a link, and for anything that cannot be read. */
export function isFolder(path: string): boolean {
  try {
    return lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
