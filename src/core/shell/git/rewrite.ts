import {
  type ContentPlace,
  type FileState,
  isChanged,
  isStaged,
  isTracked,
  isUnstaged,
  isUntracked,
} from './checkout-state';
import type { GitCommand } from './command';

// The ways in which git rewrites the working tree, shared by its subcommands.

/** How the target tree differs from HEAD: a letter by path. */
export type Differences = Map<string, string>;

export const NO_DIFFERENCES: Differences = new Map();

export function versionIn(target: Differences, file: FileState): ContentPlace {
  const letter = target.get(file.path);
  if (letter === undefined) return file.head;
  return letter === 'D' ? 'none' : 'other';
}

export function setAll(git: GitCommand, file: FileState, version: ContentPlace): void {
  git.update(file, { index: version, worktree: version, isIntended: false, isConflicted: false });
}

/** As `reset --hard`. An untracked file is lost only where the target has one of its name. */
export async function forceTo(git: GitCommand, target: Differences): Promise<void> {
  for (const file of await git.files()) {
    const version = versionIn(target, file);
    if (!isChanged(file) && !(isUntracked(file) && version !== 'none')) continue;
    git.report(file.path, { action: 'discard' });
    setAll(git, file, version);
    git.update(file, { head: version });
  }
}

/** As `reset --merge`: staged changes go, unstaged ones stay. False when git would refuse. */
export async function dropStaged(git: GitCommand, target: Differences): Promise<boolean> {
  const files = await git.files();
  const replaced = files.filter((file) => isStaged(file) || target.has(file.path));
  const isInTheWay = (file: FileState) => isUnstaged(file) || isUntracked(file);
  if (replaced.some((file) => isInTheWay(file) && !file.isConflicted)) return false;
  for (const file of replaced.filter(isStaged)) {
    git.report(file.path, { action: 'discard' });
    setAll(git, file, versionIn(target, file));
  }
  return true;
}

/** The uncommitted files that a move to the target would overwrite, and for which git refuses it. */
export async function inTheWayOf(git: GitCommand, target: Differences): Promise<FileState[]> {
  // A file that was only deleted is not in the way: git writes it again silently.
  const holdsWork = (file: FileState) =>
    isStaged(file) || (file.worktree !== 'none' && file.worktree !== file.index);
  return (await git.files()).filter((file) => target.has(file.path) && holdsWork(file));
}

/** As `--autostash`: tracked changes are stashed, and come back unstaged. */
export async function autostash(git: GitCommand): Promise<void> {
  for (const file of (await git.files()).filter(isChanged)) {
    git.report(file.path, { action: 'set-aside' });
  }
}

export function stage(git: GitCommand, file: FileState): void {
  if (file.index === file.worktree && !file.isConflicted) return;
  git.report(file.path, { action: 'stage' });
  // A later commit may take it even if this step may be skipped.
  Object.assign(file, { index: file.worktree, isIntended: false, isConflicted: false });
  file.isAdded = true;
}

export function isKnownToGit(file: FileState): boolean {
  return isTracked(file) || file.head !== 'none';
}
