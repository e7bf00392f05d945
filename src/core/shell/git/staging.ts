import { join } from 'node:path';
import { trackedPaths } from '../../git/previews';
import { statsOf } from '../model/disk';
import { optionReader } from '../model/options';
import { type FileState, isStaged, isTracked, isUnstaged, isUntracked } from './checkout-state';
import type { GitCommand } from './command';
import { isKnownToGit, stage } from './rewrite';

const readAdd = optionReader(`n|dry-run v|verbose f|force i|interactive p|patch e|edit A|all
  u|update N|intent-to-add refresh ignore-removal ignore-errors ignore-missing renormalize sparse
  chmod= pathspec-from-file= pathspec-file-nul`);

export async function add(git: GitCommand): Promise<void> {
  const args = readAdd(git.args);
  if (args.has('dry-run', 'refresh')) return;
  const isChosen = args.has('interactive', 'patch', 'edit');
  // Which hunks are chosen shows only in the index, by which a later commit is judged.
  if (isChosen && !git.leadsToCommit) return;
  const pathspec = git.pathspec(args.operands, args);
  if (!pathspec) return;
  if (pathspec.isEmpty && !args.has('all', 'update') && !isChosen) return;
  if (!(await git.knowsAll(pathspec, () => true))) return;

  const keepsRemoved = args.has('ignore-removal') || args.choice('all') === false;
  const isTrackedOnly = isChosen || args.has('update', 'renormalize');
  for (const file of await git.files()) {
    if (!pathspec.matches(file.path) || (isTrackedOnly && !isTracked(file))) continue;
    if (args.has('intent-to-add')) file.isIntended ||= isUntracked(file);
    else if (!keepsRemoved || file.worktree !== 'none') stage(git, file);
  }
}

const readCommit = optionReader(`a|all i|include o|only p|patch interactive amend dry-run short
  porcelain long z|null branch m|message= F|file= C|reuse-message= c|reedit-message= fixup= squash=
  t|template= author= date= cleanup= trailer= S|gpg-sign? u|untracked-files? n|no-verify verify
  allow-empty allow-empty-message e|edit q|quiet v|verbose s|signoff reset-author status
  pathspec-from-file= pathspec-file-nul`);

export async function commit(git: GitCommand): Promise<void> {
  const args = readCommit(git.args);
  if (args.has('dry-run', 'short', 'porcelain', 'long', 'null')) return;
  const pathspec = git.pathspec(args.operands, args);
  if (!pathspec || (args.has('all') && !pathspec.isEmpty)) return;
  const checks = args.has('no-verify') ? [] : ['pre-commit', 'commit-msg'];
  const rewrites = args.has('amend') ? ['post-rewrite'] : [];
  const [files] = await Promise.all([
    git.files(),
    git.noteHooks(...checks, 'prepare-commit-msg', 'post-commit', ...rewrites),
  ]);
  if (!(await git.knowsAll(pathspec, isKnownToGit))) return;

  const isReword = /^reword:/.test(args.value('fixup') ?? '');
  const isChosen = args.has('patch', 'interactive');
  const isOnly = args.has('only') || isReword || !(pathspec.isEmpty || args.has('include'));
  const isNamed = (file: FileState) =>
    pathspec.isEmpty ? args.has('all') || isChosen : pathspec.matches(file.path);
  const fresh = new Set(
    files.filter((file) => isNamed(file) && (isOnly ? isKnownToGit(file) : isTracked(file))),
  );
  if (files.some((file) => file.isConflicted && !fresh.has(file))) return;

  const count = commitFiles(git, isOnly ? [...fresh] : files, fresh);
  const { effects, unknowns } = git.around.impact;
  const mayHaveOthers = effects.length + unknowns.length > 0 || git.hasMarker('MERGE_HEAD');
  if (args.has('amend')) git.moveHead('amend');
  else if (count > 0 || args.has('allow-empty') || mayHaveOthers) git.moveHead('commit');
}

/** Commits the index's version of each file, and the working tree's of the fresh ones. */
export function commitFiles(git: GitCommand, files: FileState[], fresh = new Set<FileState>()) {
  let count = 0;
  for (const file of files) {
    const isFresh = fresh.has(file) && file.worktree !== file.index;
    const content = isFresh ? file.worktree : file.index;
    if (content !== file.head) {
      git.report(file.path, {
        action: 'commit',
        version: isFresh || file.isAdded ? 'worktree' : 'index',
      });
      count++;
    }
    if (isFresh || isStaged(file)) {
      git.update(file, { head: content, index: content, isIntended: false, isConflicted: false });
    }
  }
  return count;
}

const readRm = optionReader(`f|force n|dry-run r cached ignore-unmatch sparse q|quiet
  pathspec-from-file= pathspec-file-nul`);

export async function rm(git: GitCommand): Promise<void> {
  const args = readRm(git.args);
  const pathspec = args.has('dry-run') ? undefined : git.localPathspec(args.operands, args);
  if (!pathspec || pathspec.isEmpty) return;
  const isFolder = (path: string) => statsOf(join(git.repo.root, path))?.isDirectory();
  if (!args.has('r') && pathspec.literals.some(isFolder)) return;
  const [snapshot, tracked] = await Promise.all([git.snapshot(), trackedPaths(git.repo)]);
  if (!args.has('ignore-unmatch') && !(await git.knowsAll(pathspec))) return;

  const listed = new Set(snapshot.files.map((file) => file.path));
  const clean = tracked
    .filter((path) => !listed.has(path) && pathspec.matches(path))
    .map((path): FileState => ({ path, ...UNCHANGED }));
  const changed = snapshot.files.filter((file) => isTracked(file) && pathspec.matches(file.path));
  const wouldLoseWork = (file: FileState) =>
    args.has('cached') ? isStaged(file) && isUnstaged(file) : isStaged(file) || isUnstaged(file);
  const isGuarded = (file: FileState) => file.worktree !== 'none' && !file.isConflicted;
  if (
    !args.has('force') &&
    git.isForeseen &&
    changed.some((file) => isGuarded(file) && wouldLoseWork(file))
  )
    return;

  snapshot.files = [...snapshot.files, ...clean];
  for (const file of [...changed, ...clean]) {
    const keepsFile = args.has('cached') || file.worktree === 'none';
    git.report(file.path, { action: keepsFile ? 'stage' : 'discard' }, isFolder(file.path));
    git.update(file, { index: 'none', isIntended: false, isConflicted: false });
    if (!keepsFile) git.update(file, { worktree: 'none' });
  }
}

const UNCHANGED = { head: 'head', index: 'head', worktree: 'head', wasTracked: true } as const;

const readMv = optionReader('f|force n|dry-run k v|verbose sparse');

export async function mv(git: GitCommand): Promise<void> {
  const args = readMv(git.args);
  const typed = args.operands.slice(0, -1);
  const target = args.operands.at(-1);
  if (args.has('dry-run') || target === undefined) return;
  const pathspec = git.pathspec(args.operands) && git.pathspec(typed);
  if (!pathspec || !(args.has('k') || (await git.knowsAll(pathspec)))) return;
  git.followFile({
    kind: 'move',
    sources: typed.map((source) => git.pathOf(source)),
    target: git.pathOf(target),
    keepsExisting: !args.has('force'),
    replacesLink: true,
  });
}
