import type { Repo } from '../../base/repo';
import { readSettings } from '../../git/config';
import type { FileChange, GitStatus } from '../../git/status';
import type { Effect } from '../model/effects';
import type { Pathspec } from './pathspec';

/**
 * Identifies a file's content by where that content was before the command: in HEAD, the index or
 * the working tree.
 */
export type ContentPlace = 'none' | 'head' | 'index' | 'worktree' | 'other';

/** A file that differs somewhere. Two places hold the same content when their versions are equal. */
export interface FileState {
  path: string;
  head: ContentPlace;
  index: ContentPlace;
  worktree: ContentPlace;
  /** Added with `--intent-to-add`: tracked, but with nothing staged. */
  isIntended?: boolean;
  isConflicted?: boolean;
  isSubmodule?: boolean;
  /** `git add` has staged it in this command. */
  isAdded?: boolean;
  wasTracked: boolean;
}

export interface Stash {
  files: FileState[];
  /** Those that set its files aside. None once it has been applied. */
  effects: Effect[];
}

export interface CheckoutStatus extends Omit<GitStatus, 'changes'> {
  files: FileState[];
}

export const isTracked = (file: FileState) => file.index !== 'none' || file.isIntended === true;
export const isUntracked = (file: FileState) => !isTracked(file) && file.worktree !== 'none';
export const isStaged = (file: FileState) => file.index !== file.head;
export const isUnstaged = (file: FileState) => isTracked(file) && file.worktree !== file.index;
export const isChanged = (file: FileState) => isStaged(file) || isUnstaged(file);

/** One checkout, as the git commands followed so far would leave it. */
export class CheckoutState {
  readonly repo: Repo;
  /** An earlier step fetched or named something, so refs may differ from what git says now. */
  hasNewRefs = false;
  /** An earlier step moved HEAD, so the status no longer tells the branch or the commit. */
  hasMoved = false;
  /** The branch that an earlier step switched to. */
  switchedTo?: string;
  /** What an earlier step gave to `pair switch`. */
  ownBranch?: string;
  /** What earlier steps have done to each index that `GIT_INDEX_FILE` names. */
  readonly otherIndexes = new Map<string, { isRebuilt?: boolean; added: Pathspec[] }>();
  /** What each `git stash` of this command has set aside. */
  readonly stashes: Stash[] = [];
  /** An earlier step has brought back a stash from before this command. */
  hasAppliedOldStash = false;
  private readonly readStatus: () => Promise<GitStatus>;

  private loadedSnapshot?: Promise<CheckoutStatus>;
  private loadedSettings?: Promise<Map<string, string>>;

  constructor(repo: Repo, readStatus: () => Promise<GitStatus>) {
    this.repo = repo;
    this.readStatus = readStatus;
  }

  get isLoaded(): boolean {
    return this.loadedSnapshot !== undefined;
  }

  snapshot(): Promise<CheckoutStatus> {
    this.loadedSnapshot ??= this.readStatus().then(({ changes, ...rest }) => ({
      ...rest,
      files: statesOf(changes),
    }));
    return this.loadedSnapshot;
  }

  settings(): Promise<Map<string, string>> {
    this.loadedSettings ??= readSettings(this.repo).then(
      (settings) => new Map(settings.map(([key, value]) => [key.toLowerCase(), value])),
    );
    return this.loadedSettings;
  }
}

function statesOf(changes: FileChange[]): FileState[] {
  const states = new Map<string, FileState>();
  for (const change of changes) {
    // After `git rm --cached`, a path is listed as deleted and then as untracked.
    const deleted = states.get(change.path);
    if (deleted) deleted.worktree = 'worktree';
    else states.set(change.path, stateOf(change));
    const { from: path, code } = change;
    if (path === undefined || !code.includes('R') || states.has(path)) continue;
    const index = code.startsWith('R') ? 'none' : 'head';
    states.set(path, { path, head: 'head', index, worktree: 'none', wasTracked: index !== 'none' });
  }
  return [...states.values()];
}

function stateOf({ path, code, isConflicted, isSubmodule }: FileChange): FileState {
  if (code === '??') {
    // Git lists a nested repository as a folder, and treats it like a submodule.
    const untracked = { head: 'none', index: 'none', worktree: 'worktree' } as const;
    return { path, ...untracked, wasTracked: false, isSubmodule: path.endsWith('/') };
  }
  const common = { path, wasTracked: true, isConflicted, isSubmodule };
  if (isConflicted) return { ...common, head: 'head', index: 'index', worktree: 'worktree' };
  if (/^\.[ARC]/.test(code)) {
    return { ...common, head: 'none', index: 'none', worktree: 'worktree', isIntended: true };
  }
  const head = /^[ARC]/.test(code) ? 'none' : 'head';
  const index = versionAfter(code.charAt(0), head, 'index');
  const worktree = versionAfter(code.charAt(1), index, 'worktree');
  return { ...common, head, index, worktree, wasTracked: index !== 'none' };
}

function versionAfter(letter: string, before: ContentPlace, changed: ContentPlace): ContentPlace {
  if (letter === '.') return before;
  return letter === 'D' ? 'none' : changed;
}
