import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../repo/find';
import { unlessMissing } from '../store/files';
import { gitFolder } from './folders';

/** Each search is a pass over the index, so git is quicker for more. */
const MOST_SEARCHED = 20;

/**
 * Those of the paths that git's index does not plainly list, found without running git. An entry
 * ends in the length of its path, the path and a NUL. Where the format differs, none is listed.
 */
export function notPlainlyTracked(repo: Repo, paths: readonly string[]): readonly string[] {
  if (paths.length === 0 || paths.length > MOST_SEARCHED) return paths;
  const index = unlessMissing(() => readFileSync(join(gitFolder(repo), 'index')));
  return paths.filter((path) => {
    const entryEnd = Buffer.from(`..${path}\0`);
    entryEnd.writeUInt16BE(entryEnd.length - 3);
    return !index?.includes(entryEnd);
  });
}
