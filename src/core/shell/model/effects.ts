import type { Repo } from '../../base/repo';
import type { GitStatus } from '../../git/status';

export interface Target {
  repo: Repo;
  /** A repo path. The root is the empty string. */
  path: string;
}

/** `content` is the whole file afterwards, where that is known. */
export type EffectKind =
  | { action: 'edit' | 'overwrite'; content?: Buffer }
  | { action: 'discard' | 'set-aside' | 'stage' }
  /** `to` is absent outside every repository. What the move replaces is an `overwrite` of its own. */
  | { action: 'move'; to?: Target }
  /** Whose present version goes into the commit. */
  | { action: 'commit'; version: 'index' | 'worktree' };

export type Effect = Target &
  EffectKind & {
    /** Everything beneath the path is affected. */
    isFolder: boolean;
    /** It is the file's copy in a stash of this time that goes, and not the file. */
    stashedAt?: number;
    /** A script of the project does it, and not the agent's own words. */
    isInScript?: boolean;
    /** The program, as a message would name it: `rm`, `git reset`. */
    program: string;
  };

export interface HeadChange {
  repo: Repo;
  /** `switch`, `rebase` and `reset` change the branch or the commit under everyone. */
  kind: 'switch' | 'rebase' | 'reset' | 'new-branch' | 'fast-forward' | 'commit' | 'amend';
  /** The branch or revision as typed. */
  to?: string;
  program: string;
  /** It lies in a branch of the command, so later steps cannot count on it. */
  mayBeSkipped?: boolean;
  /** For a commit from an index of the caller's own, the blobs in which that differs from HEAD. */
  staged?: Map<string, string | undefined>;
  /** The branch that it switches to is new, or has no commit of its own. */
  creates?: boolean;
  /** What an earlier step gave to `pair switch`. */
  ownBranch?: string;
}

/** One ref that a command sends to a remote. */
export interface Push extends Pick<HeadChange, 'repo' | 'program' | 'ownBranch'> {
  /** Absent when that is HEAD. */
  source?: string;
  /** Its name on the remote, where that is given. */
  target?: string;
}

/** A write to Pair's own state, or the removal of that or of the files that wire hosts to Pair. */
export interface StateChange {
  /** Absolute. */
  path: string;
  /** Absent for the user's data folder. */
  repo?: Repo;
  program: string;
}

/** A stash that is made or removed. */
export interface StashUse {
  repo: Repo;
  verb: string;
  /** Which of the stashes from before the command goes. Absent for one of the command's own. */
  place?: number | 'all';
}

/** A branch that is deleted or replaced by force, so that git does not ask whether it was merged. */
export interface BranchRemoval {
  repo: Repo;
  name: string;
}

export interface Impact {
  /** In the order of the command. One path can have several. None lies in `.git` or `.pair`. */
  effects: Effect[];
  /** In the order of the command. Each starts from where the one before it leaves HEAD. */
  headChanges: HeadChange[];
  pushes: Push[];
  stateChanges: StateChange[];
  stashUses?: StashUse[];
  branchRemovals?: BranchRemoval[];
  /** The reading's unknowns, and those found since, such as a git hook that would run. */
  unknowns: string[];
  /** The repositories in which the unknown parts run. Their paths may still lead elsewhere. */
  unknownIn?: Repo[];
}

export interface ImpactSources {
  /** With all untracked files. Called at most once for a repository. */
  statusOf(repo: Repo): Promise<GitStatus>;
}
