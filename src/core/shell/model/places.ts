import { existsSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { realPath, relativeToRepo } from '../../base/paths';
import { isRepoRoot, type Repo, repoAround } from '../../base/repo';
import { commonGitFolder, gitFolder } from '../../git/folders';
import { PAIR_FOLDER } from '../../store/folders';
import { listFolder } from './disk';
import type { Target } from './effects';
import { SHELL_LIMITS } from './limits';

const STATE_PATH = /^(\.pair|\.git\/((worktrees|modules)\/.+\/)?pair)(\/|$)/i;

/** Where a path lies, without following a link at its end. A slash or dot there follows it. */
export function locationOf(path: string): string {
  if (/[\\/]\.{0,2}$/.test(path)) return realPath(path);
  return join(realPath(dirname(path)), basename(path));
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** A link to a checkout belongs to the repository around the link. */
export function targetAt(location: string, isFolder: boolean): Target | undefined {
  const repo = repoAround(isFolder ? location : dirname(location));
  const path = repo && relativeToRepo(repo, location);
  return repo && path !== undefined ? { repo, path } : undefined;
}

export function isStatePath(path: string): boolean {
  return STATE_PATH.test(path);
}

/** Where a repository keeps Pair's state. None if Pair has never been used in it. */
export function stateFoldersOf(repo: Repo): string[] {
  const folders = [
    join(repo.root, PAIR_FOLDER),
    join(gitFolder(repo), 'pair'),
    join(commonGitFolder(repo), 'pair'),
  ];
  return folders.some((folder) => existsSync(folder)) ? folders : [];
}

/** The checkouts a little way inside a folder, and the one at `cwd` however deep it lies. */
export function checkoutsInside(folder: string, cwd: string): Repo[] {
  const roots = new Set([repoAround(cwd)?.root ?? folder]);
  const queue = [folder];
  for (const parent of queue) {
    if (basename(parent) === 'node_modules') continue;
    const children = listFolder(parent).filter(
      (each) => each.isDirectory() && each.name !== '.git',
    );
    for (const { name } of children.slice(0, SHELL_LIMITS.checkoutSearch + 1 - queue.length)) {
      queue.push(join(parent, name));
    }
    if (isRepoRoot(parent)) roots.add(parent);
  }
  return [...roots]
    .filter((root) => root !== folder && isWithin(root, folder))
    .flatMap((root) => repoAround(root) ?? []);
}
