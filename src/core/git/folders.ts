import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PairError } from '../errors';
import type { Repo } from '../repo/find';
import { unlessMissing } from '../store/files';

/** This working tree's git folder. In a linked worktree or a submodule, `.git` only names it. */
export function gitFolder(repo: Repo): string {
  const dotGit = join(repo.root, '.git');
  if (statSync(dotGit).isDirectory()) return dotGit;
  const target = /^gitdir: (.+?)\r?$/m.exec(readFileSync(dotGit, 'utf8'))?.[1];
  if (target === undefined) throw new PairError('git', `${dotGit} does not name a git folder.`);
  return resolve(repo.root, target);
}

/** The git folder that all worktrees of the repository share. */
export function commonGitFolder(repo: Repo): string {
  const own = gitFolder(repo);
  const pointer = unlessMissing(() => readFileSync(join(own, 'commondir'), 'utf8'));
  return pointer === undefined ? own : resolve(own, pointer.trim());
}
