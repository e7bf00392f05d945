import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { PairError } from '../base/errors';
import { isRepoRoot, type Repo, repoAround } from '../base/repo';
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

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** The name of the merge, rebase or their like that has stopped midway. */
export function operationInProgress(repo: Repo): string | undefined {
  const folder = gitFolder(repo);
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(folder, file)))?.[1];
}

/** A part of a merge that is committed or undone by itself would drop the other side's work. */
export function refuseDuringOperation(repo: Repo, headline: string): void {
  const operation = operationInProgress(repo);
  if (operation === undefined) return;
  throw new PairError(
    'refused',
    `${headline}: a ${operation} is in progress. Finish or abort it with git first.`,
  );
}

/** Each path costs a pass over the index. For more than these, running git is quicker. */
const MOST_SEARCHED = 20;

/**
 * The paths that may be untracked, found by searching git's index without running git. An entry
 * there ends in the length of its path, the path and a NUL. In a compressed or split index nothing
 * is found, and the caller asks git.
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

/**
 * The repository's worktrees, the main one first, without those that were deleted or moved. They are
 * read from git's own files, since every hook asks.
 */
export function worktreesOf(repo: Repo): Repo[] {
  const common = attempt(() => commonGitFolder(repo));
  const list = common && join(common, 'worktrees');
  if (!common || !list || !existsSync(list)) return [repo];
  const linked = attempt(() => readdirSync(list).sort()) ?? [];
  const all = [
    attempt(() => worktreeAt(mainRoot(common), common)),
    ...linked.map((name) => {
      const folder = join(list, name);
      const dotGit = () => resolve(folder, readFileSync(join(folder, 'gitdir'), 'utf8').trim());
      return attempt(() => worktreeAt(dirname(dotGit()), folder));
    }),
  ].filter((each) => each !== undefined);
  // A copy of a worktree's folder is not known to git.
  return all.some(({ root }) => root === repo.root) ? all : [repo];
}

/** Undefined in a bare repository. */
export function mainWorktree(repo: Repo): Repo | undefined {
  return worktreesOf(repo).find((each) => gitFolder(each) === commonGitFolder(each));
}

/** Git writes a new worktree's index after its files. */
export function isCheckedOut(worktree: Repo): boolean {
  return existsSync(join(gitFolder(worktree), 'index'));
}

export function otherWorktrees(repo: Repo): Repo[] {
  return worktreesOf(repo).filter(({ root }) => root !== repo.root);
}

/** A submodule's git folder lies elsewhere, and names its working tree. */
function mainRoot(common: string): string {
  if (basename(common) === '.git') return dirname(common);
  const config = readFileSync(join(common, 'config'), 'utf8');
  return resolve(common, /^\s*worktree = (.+?)\r?$/m.exec(config)?.[1] ?? '.');
}

/** Only if the folder points back, since Pair writes to its `.pair/`. */
function worktreeAt(root: string, folder: string): Repo | undefined {
  const repo = isRepoRoot(root) ? repoAround(root) : undefined;
  const pointsBack = repo && realpathSync.native(gitFolder(repo)) === realpathSync.native(folder);
  return pointsBack ? repo : undefined;
}

/** One broken worktree must not stop work in the others. */
function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
