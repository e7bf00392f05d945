import type { Repo } from '../repo/find';
import { coveredBy } from '../repo/overlap';
import { isInternal } from '../repo/paths';
import { gitText } from './run';

/** More would not fit on a command line everywhere, and would make git slower too. */
const MOST_PATHSPECS = 50;

/** The files at or under these repo paths that may differ from HEAD. No path means all. */
export async function listChanged(repo: Repo, paths: readonly string[] = ['']): Promise<string[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '-uall', '--ignore-submodules=all'];
  const output = await gitText(repo, ['status', ...flags, '--', ...pathspecsFor(paths)]);
  const isWanted = coveredBy(repo, paths);
  return output
    .split('\0')
    .map((record) => record.slice('XY '.length))
    .filter((path) => path !== '' && !path.endsWith('/') && !isInternal(path) && isWanted(path));
}

/** Pathspecs that select at least these repo paths. */
export function pathspecsFor(paths: readonly string[]): readonly string[] {
  return paths.includes('') || paths.length > MOST_PATHSPECS ? [] : paths;
}
