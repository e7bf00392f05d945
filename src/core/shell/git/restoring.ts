import { join } from 'node:path';
import { statsOf } from '../model/disk';
import { type Arguments, optionReader } from '../model/options';
import { isResolved } from '../model/reading';
import { type FileState, isStaged, isTracked } from './checkout-state';
import type { GitCommand } from './command';
import type { Pathspec } from './pathspec';
import {
  type Differences,
  dropStaged,
  forceTo,
  inTheWayOf,
  isKnownToGit,
  NO_DIFFERENCES,
  versionIn,
} from './rewrite';

interface Restoring {
  /** A tree. The index when absent. */
  source?: string;
  toIndex: boolean;
  toWorktree: boolean;
  /** Files that the source lacks are left alone, as `git checkout` does. */
  isOverlay: boolean;
}

/** Undefined when git would not know the tree. One that cannot be known yet is taken for HEAD. */
async function differencesOf(git: GitCommand, tree: string) {
  const id = await git.resolve(tree, 'tree');
  if (id !== undefined) return git.differencesTo(id);
  if (tree === 'HEAD') return NO_DIFFERENCES;
  if (!git.mayAppear(tree)) return undefined;
  git.noteUnknown();
  return NO_DIFFERENCES;
}

export async function restorePaths(git: GitCommand, pathspec: Pathspec, how: Restoring) {
  const target = how.source === undefined ? NO_DIFFERENCES : await differencesOf(git, how.source);
  if (!target) return;
  const isKnown = how.source === undefined ? isTracked : isKnownToGit;
  if (target.size === 0 && !(await git.knowsAll(pathspec, isKnown))) return;

  const files = await git.files();
  for (const file of files) {
    if (pathspec.matches(file.path)) restoreFile(git, file, target, how);
  }
  const listed = new Set(files.map((file) => file.path));
  for (const [path, letter] of how.toWorktree ? target : []) {
    if (listed.has(path) || !pathspec.matches(path) || (letter === 'D' && how.isOverlay)) continue;
    git.report(path, { action: letter === 'D' ? 'discard' : 'overwrite' });
  }
}

function restoreFile(git: GitCommand, file: FileState, target: Differences, how: Restoring): void {
  const version = how.source === undefined ? file.index : versionIn(target, file);
  const isLeft = how.source === undefined || how.isOverlay || !isTracked(file);
  if (version === 'none' && isLeft && !file.isIntended) return;
  if (how.toWorktree) {
    const losesStaged = how.toIndex && isStaged(file) && file.index !== version;
    if (file.worktree !== version || losesStaged) git.report(file.path, { action: 'discard' });
    git.update(file, { worktree: version });
  }
  if (how.toIndex) git.unstage(file, version);
}

const readRestore = optionReader(`s|source= S|staged W|worktree p|patch q|quiet m|merge conflict=
  ours theirs overlay ignore-unmerged progress recurse-submodules? pathspec-from-file=`);

export async function restore(git: GitCommand): Promise<void> {
  const args = readRestore(git.args);
  const pathspec = git.pathspec(args.operands, args);
  if (!pathspec || (pathspec.isEmpty && !args.has('patch'))) return;
  if (args.has('recurse-submodules')) git.noteUnknown();
  const toIndex = args.has('staged');
  await restorePaths(git, pathspec, {
    source: args.value('source') ?? (toIndex ? 'HEAD' : undefined),
    toIndex,
    toWorktree: args.has('worktree') || !toIndex,
    isOverlay: args.has('overlay'),
  });
}

const readReset = optionReader(`hard soft mixed merge keep q|quiet p|patch N|intent-to-add refresh
  recurse-submodules? pathspec-from-file= pathspec-file-nul`);

export async function reset(git: GitCommand): Promise<void> {
  const args = readReset(git.args);
  const [first, ...others] = args.operands;
  const hasMode = args.has('hard', 'soft', 'merge', 'keep');
  const hasRevision =
    first !== undefined &&
    args.dashesAt !== 0 &&
    (hasMode || (await isRevision(git, first, args.dashesAt)));
  const paths = hasRevision ? others : args.operands;
  if (args.has('recurse-submodules')) git.noteUnknown();
  if (args.has('patch') || (hasMode && paths.length > 0)) return;

  if (paths.length > 0 || args.has('pathspec-from-file')) {
    const pathspec = git.pathspec(paths, args);
    if (pathspec) await unstage(git, pathspec.matches);
  } else {
    await resetTo(git, args, hasRevision ? first : 'HEAD');
  }
}

async function resetTo(git: GitCommand, args: Arguments, revision: string): Promise<void> {
  const target = await differencesOf(git, revision);
  if (!target) return;
  if (args.has('hard')) await forceTo(git, target);
  else if (args.has('merge') && !(await dropStaged(git, target))) return;
  else if (args.has('keep') && (await inTheWayOf(git, target)).length > 0) return;
  if (!args.has('soft')) await unstage(git, () => true);
  if (await isElsewhere(git, revision)) git.moveHead('reset', revision);
}

async function unstage(git: GitCommand, matches: (path: string) => boolean): Promise<void> {
  for (const file of await git.files()) {
    if (!matches(file.path)) continue;
    git.unstage(file, file.head);
  }
}

/** Without `--`, git takes the first word for a revision if it can. */
export async function isRevision(git: GitCommand, word: string, dashesAt?: number) {
  if (dashesAt !== undefined) return dashesAt > 0;
  if (word === 'HEAD') return true;
  if (/^(\.|:[/!^(])|[*?[]/.test(word)) return false;
  if (await git.resolve(word, 'tree')) return true;
  return git.mayAppear(word) && !statsOf(join(git.step.folder, word));
}

/** Whether the revision names another commit than HEAD, or may do so by the time the step runs. */
export async function isElsewhere(git: GitCommand, revision: string): Promise<boolean> {
  if (revision === 'HEAD' || revision === '@') return false;
  if (isResolved(revision) && revision === (await git.branch())) return false;
  if (git.mayAppear(revision)) return true;
  const [id, { head }] = await Promise.all([git.resolve(revision), git.snapshot()]);
  return id !== head;
}

const readReadTree = optionReader('m u i reset empty n|dry-run prefix= index-output=');

export async function readTree(git: GitCommand): Promise<void> {
  const args = readReadTree(git.args);
  if (args.has('dry-run') || !args.has('u')) return;
  git.noteUnknown();
  const target = await differencesOf(git, args.operands.at(-1) ?? 'HEAD');
  if (!target || args.has('prefix')) return;
  if (args.has('reset')) await forceTo(git, target);
  else if (args.operands.length === 1) await dropStaged(git, target);
}

const readCheckoutIndex = optionReader(
  'a|all f|force n|no-create u|index prefix= stage= temp stdin',
);

export async function checkoutIndex(git: GitCommand): Promise<void> {
  const args = readCheckoutIndex(git.args);
  if (args.has('prefix', 'temp', 'stdin')) git.noteUnknown();
  const pathspec = git.pathspec(args.has('all') ? ['.'] : args.operands);
  if (!pathspec || pathspec.isEmpty || args.has('prefix', 'temp')) return;
  for (const file of await git.files()) {
    const isNamed = args.has('all')
      ? pathspec.matches(file.path)
      : pathspec.literals.includes(file.path);
    const isWritten = file.worktree === 'none' ? !args.has('no-create') : args.has('force');
    if (!isNamed || !isWritten) continue;
    restoreFile(git, file, NO_DIFFERENCES, { toIndex: false, toWorktree: true, isOverlay: true });
  }
}
