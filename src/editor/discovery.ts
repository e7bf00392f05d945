import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { realPath, relativeToRepo } from '../core/base/paths';
import { isRepoRoot, type Repo, repoAround } from '../core/base/repo';
import { submodulePaths } from '../core/git/status';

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
    for (const listed of await submodulePaths(repo).catch(() => [])) {
      const path = realPath(join(repo.root, listed));
      const isInside = relativeToRepo({ ...repo, root: folder }, path) !== undefined;
      const nested = isInside && isRepoRoot(path) ? repoAround(path) : undefined;
      if (nested && !found.some(({ root }) => root === nested.root)) found.push(nested);
    }
  }
  return found;
}
