import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

import { gitFields } from '../core/git/run';
import { isRepoRoot, type Repo, repoAround } from '../core/repo/find';
import { realPath, relativeToRepo } from '../core/repo/paths';
import { readText } from '../core/store/files';

/**
 * The repository around a workspace folder, those directly inside it, and their submodules.
 * One that lies deeper is opened when the editor shows a file of it, or when Pair is used in it.
 */
export async function findRepos(typedFolder: string): Promise<Repo[]> {
  const folder = realPath(typedFolder);
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const children = entries
    .filter((each) => each.isDirectory())
    .map(({ name }) => join(folder, name));
  const found = [folder, ...children.filter(isRepoRoot)].flatMap((each) => repoAround(each) ?? []);

  // The loop also visits the submodules that it adds.
  for (const repo of found) {
    for (const path of await submoduleFolders(repo).catch(() => [])) {
      const isInside = relativeToRepo({ ...repo, root: folder }, path) !== undefined;
      const nested = isInside && isRepoRoot(path) ? repoAround(path) : undefined;
      if (nested && !found.some(({ root }) => root === nested.root)) found.push(nested);
    }
  }
  return found;
}

/** The only git that runs outside the worker, and so unconfined. This query starts no command. */
async function submoduleFolders(repo: Repo): Promise<string[]> {
  const input = readText(join(repo.root, '.gitmodules'));
  if (!input) return [];
  const query = ['config', '-z', '--file=-', '--get-regexp', '^submodule\\..*\\.path$'];
  const records = await gitFields(repo, query, { input, allowExit: [1] });
  return records.map((each) => realPath(join(repo.root, each.split('\n')[1] ?? '')));
}
