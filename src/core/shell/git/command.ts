import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isInternal, relativeToRepo } from '../../base/paths';
import type { Repo } from '../../base/repo';
import { commonGitFolder, gitFolder } from '../../git/folders';
import { differences, emptyTree, objectNamed } from '../../git/revisions';
import type { FileAction, FileEffects } from '../files/effects';
import { statsOf } from '../model/disk';
import type { EffectKind, HeadChange, Impact, ImpactSources } from '../model/effects';
import type { Arguments } from '../model/options';
import { isStatePath } from '../model/places';
import {
  type GitStep,
  isResolved,
  type Reading,
  type ShellStep,
  UNRESOLVED,
} from '../model/reading';
import { absolute } from '../model/shell';
import {
  type CheckoutState,
  type CheckoutStatus,
  type ContentPlace,
  type FileState,
  isChanged,
  isTracked,
} from './checkout-state';
import { liesIn, type Pathspec, readPathspec } from './pathspec';

export interface Surroundings extends ImpactSources {
  impact: Impact;
  reading: Reading;
  files: FileEffects;
  follow(steps: ShellStep[]): Promise<void>;
}

export type Subcommand = (git: GitCommand) => Promise<void>;

/** One git command in one checkout: what a subcommand's rules can ask and report. */
export class GitCommand {
  readonly step: ShellStep & GitStep;
  readonly state: CheckoutState;
  readonly around: Surroundings;
  readonly repo: Repo;
  readonly args: string[];
  /** The repo path of the folder that git runs in. */
  readonly prefix: string;

  constructor(step: ShellStep & GitStep, state: CheckoutState, around: Surroundings) {
    this.step = step;
    this.state = state;
    this.around = around;
    this.repo = state.repo;
    this.args = step.args;
    this.prefix = relativeToRepo(state.repo, step.folder) ?? '';
  }

  snapshot(): Promise<CheckoutStatus> {
    return this.state.snapshot();
  }

  /** The files that differ somewhere. Git leaves the inside of a submodule alone. */
  async files(): Promise<FileState[]> {
    return (await this.snapshot()).files.filter((file) => !file.isSubmodule);
  }

  /** Undefined when HEAD is detached. */
  async branch(): Promise<string | undefined> {
    return this.state.switchedTo ?? (await this.snapshot()).branch;
  }

  async setting(key: string): Promise<string | undefined> {
    return this.step.config[key] ?? (await this.state.settings()).get(key);
  }

  async isOn(key: string): Promise<boolean> {
    return !/^(false|no|off|0|)$/i.test((await this.setting(key)) ?? '');
  }

  /** Whether the git folder holds one of these, as it does during a merge or a rebase. */
  hasMarker(...names: string[]): boolean {
    return names.some((name) => existsSync(join(gitFolder(this.repo), name)));
  }

  /** Undefined when it names nothing, or is not known before the command runs. */
  async resolve(revision: string, type: 'commit' | 'tree' = 'commit'): Promise<string | undefined> {
    if (!isResolved(revision)) return undefined;
    if (revision === 'HEAD' || revision === '@') return (await this.snapshot()).head;
    return objectNamed(this.repo, revision === '-' ? '@{-1}' : revision, type);
  }

  /** Whether a revision that git does not know now may name something when the step runs. */
  mayAppear(revision: string): boolean {
    return !isResolved(revision) || this.state.hasNewRefs || this.state.hasMoved;
  }

  async differencesTo(tree: string): Promise<Map<string, string>> {
    const { head } = await this.snapshot();
    if (head === tree) return new Map();
    return differences(this.repo, head ?? (await emptyTree(this.repo)), tree);
  }

  /** Undefined when nothing can be said of it: git rejects it, or it is noted as unknown. */
  pathspec(typed: string[], args?: Arguments): Pathspec | undefined {
    const isUnknown = args?.has('pathspec-from-file') || !typed.every(isResolved);
    if (isUnknown) this.noteUnknown();
    // Unknown paths that lead to a commit are taken to match everything, since a wrong commit
    // cannot be restored as an overwritten line can.
    const isStaging = ['add', 'stage', 'commit'].includes(this.step.subcommand);
    if (isUnknown && isStaging && this.leadsToCommit) {
      return { isEmpty: false, includesAll: false, literals: [], matches: () => true };
    }
    const known = typed.filter(isResolved);
    if (isUnknown && known.length === 0) return undefined;
    return readPathspec(this.repo, this.prefix, known, this.step.hasLiteralPathspecs);
  }

  /** As `git rm` and `git clean` read it: exclusions alone apply to git's folder. */
  localPathspec(typed: string[], args?: Arguments): Pathspec | undefined {
    const pathspec = this.pathspec(typed, args);
    if (!pathspec?.includesAll) return pathspec;
    return { ...pathspec, matches: (path) => liesIn(path, this.prefix) && pathspec.matches(path) };
  }

  /** Whether the same shell command commits, so that the index cannot be looked at in between. */
  get leadsToCommit(): boolean {
    return this.around.reading.steps.some(
      (step) => step.kind === 'git' && step.subcommand === 'commit',
    );
  }

  /**
   * Whether the command runs nothing but git. Only then is the state known well enough to predict
   * that git will refuse a step.
   */
  get isForeseen(): boolean {
    const { impact, reading } = this.around;
    const others = impact.unknowns.length + reading.pairCommands.length;
    return others === 0 && reading.steps.every((step) => step.kind === 'git');
  }

  /** Whether git would refuse to rebase because of uncommitted changes. */
  async isTooDirtyToRebase(): Promise<boolean> {
    return this.isForeseen && (await this.files()).some(isChanged);
  }

  /** Git gives up on the whole command when a path names nothing that it knows. */
  async knowsAll(pathspec: Pathspec, isKnown: (file: FileState) => boolean = isTracked) {
    const { files } = await this.snapshot();
    if (!this.isForeseen || this.state.hasMoved || this.around.impact.effects.length > 0)
      return true;
    return pathspec.literals.every((path) => {
      const inside = files.filter((file) => liesIn(file.path, path));
      if (inside.some(isKnown)) return true;
      if (inside.some((file) => file.path === path)) return false;
      return statsOf(join(this.repo.root, path)) !== undefined;
    });
  }

  report(path: string, change: EffectKind, isFolder = false): void {
    const { repo, step, around } = this;
    const { program } = step;
    if (isStatePath(path)) {
      around.impact.stateChanges.push({ path: join(repo.root, path), repo, program });
    } else if (!isInternal(path)) {
      around.impact.effects.push({ repo, path, ...change, isFolder, program });
    }
  }

  /** Makes later steps see the change, unless this step may be skipped. */
  update(file: FileState, changes: Partial<FileState>): void {
    if (!this.step.mayBeSkipped) Object.assign(file, changes);
  }

  /** Sets the index's version. What an earlier step staged in its place no longer counts. */
  unstage(file: FileState, index: ContentPlace): void {
    this.update(file, { index, isIntended: false, isConflicted: false });
    if (!file.isAdded || this.step.mayBeSkipped) return;
    const { effects } = this.around.impact;
    const at = effects.findLastIndex(({ repo, path }) => path === file.path && repo === this.repo);
    if (effects[at]?.action === 'stage') effects.splice(at, 1);
  }

  moveHead(kind: HeadChange['kind'], to?: string, creates?: boolean): void {
    const { repo, step, state } = this;
    const named = to !== undefined && isResolved(to) ? to : undefined;
    const { program, mayBeSkipped } = step;
    const change = { repo, kind, to: named, program, mayBeSkipped };
    this.around.impact.headChanges.push({ ...change, creates, ownBranch: state.ownBranch });
    if (kind === 'switch' || kind === 'new-branch') state.switchedTo = named ?? UNRESOLVED;
    if (kind === 'new-branch') state.hasNewRefs = true;
    else state.hasMoved = true;
  }

  pathOf(typed: string): string {
    return absolute(this.step.folder, typed);
  }

  followFile(action: FileAction): void {
    const { program, mayBeSkipped } = this.step;
    this.around.files.follow({ ...action, program, mayBeSkipped });
  }

  noteUnknown(what = this.step.program): void {
    this.around.impact.unknowns.push(what);
  }

  /** A hook is a script like any other, so its effect is unknown. */
  async noteHooks(...names: string[]): Promise<void> {
    const custom = await this.setting('core.hookspath');
    const folder =
      custom === undefined || !isResolved(custom)
        ? join(commonGitFolder(this.repo), 'hooks')
        : resolve(
            this.repo.root,
            custom.replace(/^~(?=\/)/, () => this.around.reading.home),
          );
    for (const name of names) {
      if (existsSync(join(folder, name))) this.noteUnknown(`the ${name} hook`);
    }
  }
}
