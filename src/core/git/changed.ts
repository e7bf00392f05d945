import type { Repo } from '../repo/find';
import { coveredBy } from '../repo/overlap';
import { isInternal } from '../repo/paths';
import { findInstalled } from './installed';
import { pathspecsFor } from './pathspecs';
import { gitFields } from './run';

/** The files at or under these repo paths that may differ from HEAD. No path means all. */
export async function listChanged(repo: Repo, paths: readonly string[] = ['']): Promise<string[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '-uall', '--ignore-submodules=all'];
  const records = await gitFields(repo, ['status', ...flags, '--', ...pathspecsFor(paths)]);
  const isWanted = coveredBy(repo, paths);
  const changed = records
    .map((record) => record.slice('XY '.length))
    .filter((path) => !path.endsWith('/') && !isInternal(path) && isWanted(path));
  const installed = await findInstalled(repo, changed);
  return changed.filter((path) => !installed.has(path));
}
