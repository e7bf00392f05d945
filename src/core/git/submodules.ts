import { join } from 'node:path';
import type { Repo } from '../repo/find';
import { readCache } from '../store/cache';
import { gitFields } from './run';

/**
 * The paths in `.gitmodules`, unchecked. A file that git cannot read names none. The query starts no
 * command, so it is safe where git is not confined.
 */
export async function submodulePaths(repo: Repo, signal?: AbortSignal): Promise<string[]> {
  const input = readCache(join(repo.root, '.gitmodules'));
  if (!input) return [];
  const query = ['--file=-', '--no-includes', '-z', '--get-regexp', '^submodule\\..*\\.path$'];
  const options = { input, allowExit: [1, 3, 128], signal };
  const records = await gitFields(repo, ['config', ...query], options);
  return records.map((record) => record.slice(record.indexOf('\n') + 1));
}
