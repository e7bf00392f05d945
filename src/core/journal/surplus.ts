import { groupBy } from '../lists';
import type { Scope } from '../scope';
import { count, mention } from '../text/format';
import type { Journal } from './journal';
import { JOURNAL_LIMITS } from './limits';

/**
 * The paths that the journal has room for. Past its limit, the newly changed files of the fullest
 * folder are left out, so that a flood in one place costs no other work its protection.
 */
export function withoutSurplus(scope: Scope, journal: Journal, paths: string[]): string[] {
  const { changedFiles, alwaysRecorded } = JOURNAL_LIMITS;
  const room = Math.max(alwaysRecorded, changedFiles - journal.changedPaths().length);
  const surplus = new Set<string>();
  for (let fresh = paths.filter((path) => !journal.summary(path)); fresh.length > room; ) {
    const { folder, files } = fullestFolder(fresh);
    for (const path of files) surplus.add(path);
    fresh = fresh.filter((path) => !surplus.has(path));
    scope.warn(
      `Pair records up to ${changedFiles} changed files, and leaves out ${count(files.length, 'file')} in ${mention(folder || '.')}. Commit them with git, or ignore them.`,
    );
  }
  return paths.filter((path) => !surplus.has(path));
}

/** Of the root, the part that has the most files. Below that, a subfolder that has most of them. */
function fullestFolder(files: string[], folder = ''): { folder: string; files: string[] } {
  const parts = groupBy(
    files,
    (path) => path.slice(0, path.indexOf('/', folder.length) + 1) || folder,
  );
  const [fullest, itsFiles] = [...parts].reduce((most, part) =>
    part[1].length > most[1].length ? part : most,
  );
  if (folder !== '' && itsFiles.length * 2 <= files.length) return { folder, files };
  return fullest === folder ? { folder, files: itsFiles } : fullestFolder(itsFiles, fullest);
}
