import { join, posix } from 'node:path';
import { listIgnored } from '../../git/ignored';
import { previewClean, readStashes } from '../../git/previews';
import { listFolder } from '../model/disk';
import type { StashUse } from '../model/effects';
import { optionReader } from '../model/options';
import { isResolved } from '../model/reading';
import { type FileState, isChanged, isStaged, isTracked, isUntracked } from './checkout-state';
import type { GitCommand } from './command';
import { liesIn, type Pathspec } from './pathspec';
import { setAll } from './rewrite';

const readClean = optionReader('d f|force i|interactive n|dry-run q|quiet e|exclude= x X');

/** Asks `git clean --dry-run` what would go, since `git status` does not list ignored files. */
export async function clean(git: GitCommand): Promise<void> {
  const args = readClean(git.args);
  if (args.has('dry-run') || args.strangers.some(isResolved)) return;
  if (!args.has('force', 'interactive') && (await requiresForce(git))) return;
  const pathspec = git.localPathspec(args.operands);
  if (!pathspec) return;

  const options = [
    ...['d', 'x', 'X'].filter((letter) => args.has(letter)).map((letter) => `-${letter}`),
    ...args.values('force').map(() => '--force'),
    ...args
      .values('exclude')
      .filter(isResolved)
      .map((pattern) => `--exclude=${pattern}`),
  ];
  const literally = git.step.hasLiteralPathspecs ? ':(literal)' : '';
  const typed = args.operands.filter(isResolved).map((operand) => literally + operand);
  const names = await previewClean(git.repo, git.step.folder, options, typed);
  const files = git.state.isLoaded && !args.has('X') ? await git.files() : [];
  // Only a second --force lets git delete the repositories inside a folder.
  const takesRepos = args.values('force').length > 1;
  const folders = takesRepos ? names.filter((name) => name.endsWith('/')) : [];
  for (const name of folders) {
    git.followFile({ kind: 'remove', path: git.pathOf(name), isRecursive: true });
  }
  const others = names.filter((name) => !takesRepos || !name.endsWith('/'));
  reportCleaned(git, others, files, pathspec);
}

/** The dry run saw the index as it is now, and `files` tell how earlier steps will leave it. */
function reportCleaned(git: GitCommand, names: string[], files: FileState[], pathspec: Pathspec) {
  for (const name of names) {
    const path = posix.join(git.prefix, name).replace(/\/$/, '');
    const inside = files.filter((file) => liesIn(file.path, path));
    if (inside.every(isUntracked)) git.report(path, { action: 'discard' }, name.endsWith('/'));
    else
      for (const file of inside.filter(isUntracked)) git.report(file.path, { action: 'discard' });
    for (const file of inside.filter(isUntracked)) git.update(file, { worktree: 'none' });
  }
  for (const file of files) {
    if (!file.wasTracked || !isUntracked(file) || !pathspec.matches(file.path)) continue;
    git.report(file.path, { action: 'discard' });
    git.update(file, { worktree: 'none' });
  }
}

async function requiresForce(git: GitCommand): Promise<boolean> {
  const key = 'clean.requireforce';
  return (await git.setting(key)) === undefined || git.isOn(key);
}

const DROPPING = 'git stash drop';

const readStash = optionReader(`u|include-untracked a|all k|keep-index S|staged p|patch q|quiet
  m|message= index pathspec-from-file= pathspec-file-nul`);

export async function stash(git: GitCommand): Promise<void> {
  const [first = '-'] = git.args;
  const verb = first.startsWith('-') ? 'push' : first;
  if (['pop', 'drop', 'branch', 'clear'].includes(verb)) noteRemoval(git, verb);
  if (verb === 'push' || verb === 'save') {
    await setAside(git, first === verb ? git.args.slice(1) : git.args, verb);
  } else if (verb === 'pop' || verb === 'apply' || verb === 'branch') {
    await bringBack(git, verb === 'apply');
    if (verb === 'branch') git.moveHead('switch', git.args[1]);
  } else if (verb === 'drop' || verb === 'clear') await drop(git, verb === 'clear');
  else if (!isResolved(verb)) git.noteUnknown();
}

function noteUse(git: GitCommand, use: Omit<StashUse, 'repo'>): void {
  const { impact } = git.around;
  impact.stashUses = [...(impact.stashUses ?? []), { repo: git.repo, ...use }];
}

function noteRemoval(git: GitCommand, verb: string): void {
  const place = verb === 'clear' ? 'all' : placeNamed(git) - git.state.stashes.length;
  noteUse(git, { verb, place: place === 'all' || place >= 0 ? place : undefined });
}

/** The number of the stash that the command names, which `branch` does after the branch. */
function placeNamed({ args: [verb, ...rest] }: GitCommand): number {
  const named = rest.filter((arg) => !arg.startsWith('-'))[verb === 'branch' ? 1 : 0] ?? '0';
  return Number(/\d+/.exec(named)?.[0] ?? 0);
}

async function setAside(git: GitCommand, words: string[], verb: string): Promise<void> {
  const args = readStash(words);
  const pathspec = git.pathspec(verb === 'save' ? [] : args.operands, args);
  const takesUntracked = args.has('include-untracked', 'all');
  if (!pathspec || !(await git.snapshot()).head) return;
  if (!takesUntracked && !(await git.knowsAll(pathspec))) return;
  const files = await git.files();
  if (files.some((file) => file.isConflicted)) return;

  const isTaken = (file: FileState) => {
    if (args.has('staged')) return isStaged(file);
    if (args.has('keep-index') && isTracked(file)) return file.worktree !== file.index;
    return isChanged(file) || (takesUntracked && isUntracked(file));
  };
  const taken = files.filter((file) => pathspec.matches(file.path) && isTaken(file));
  const { effects } = git.around.impact;
  const effectsBefore = effects.length;
  const stashed = taken.map((file) => ({ ...file }));
  for (const file of taken) {
    git.report(file.path, { action: 'set-aside' });
    if (!args.has('patch')) setAll(git, file, args.has('keep-index') ? file.index : file.head);
  }
  if (args.has('all')) await setIgnoredAside(git, pathspec);
  if (effects.length === effectsBefore) return;
  git.state.stashes.push({ files: stashed, effects: effects.slice(effectsBefore) });
  noteUse(git, { verb: 'push' });
}

async function setIgnoredAside(git: GitCommand, pathspec: Pathspec): Promise<void> {
  for (const path of await listIgnored(git.repo)) {
    const inside = listFolder(join(git.repo.root, path)).map(({ name }) => `${path}/${name}`);
    if ([path, ...inside].some(pathspec.matches))
      git.report(path, { action: 'set-aside' }, inside.length > 0);
  }
}

/** What is set aside and then dropped is discarded, be it in one command or in two. */
async function drop(git: GitCommand, isAll: boolean): Promise<void> {
  const { stashes, hasAppliedOldStash } = git.state;
  const place = placeNamed(git);
  const oldPlace = place - stashes.length;
  const dropped = isAll ? stashes.splice(0) : stashes.splice(-1 - place, oldPlace < 0 ? 1 : 0);
  for (const effect of dropped.flatMap(({ effects }) => effects)) {
    Object.assign(effect, { action: 'discard', program: DROPPING });
  }
  if (hasAppliedOldStash || !(isAll || oldPlace >= 0)) return;

  for (const { time, paths } of await readStashes(git.repo, isAll ? undefined : oldPlace)) {
    for (const path of paths) {
      const discard = { action: 'discard', stashedAt: time, isFolder: false } as const;
      git.around.impact.effects.push({ repo: git.repo, path, ...discard, program: DROPPING });
    }
  }
}

/** Git never applies a stash over uncommitted work, but what it writes elsewhere is not known. */
async function bringBack(git: GitCommand, isKept: boolean): Promise<void> {
  git.noteUnknown();
  const stashed = git.state.stashes.pop()?.files;
  git.state.hasAppliedOldStash ||= !stashed;
  if (!stashed) return;
  if (isKept) git.state.stashes.push({ files: stashed, effects: [] });
  const files = new Map((await git.files()).map((file) => [file.path, file]));
  for (const { path, head, index, worktree } of stashed) {
    const file = files.get(path);
    const keepsStaged = head === 'none' || git.args.includes('--index');
    if (file) Object.assign(file, { worktree, index: keepsStaged ? index : file.index });
  }
}
