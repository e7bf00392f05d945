import { inBackground } from '../../base/async';
import { PairError, toPairError } from '../../base/errors';
import { mention } from '../../base/format';
import type { Scope } from '../../base/repo';
import { type CommitData, createCommit, readCommitSettings } from '../../git/commit';
import { readSettings, remoteOf } from '../../git/config';
import type { Setting } from '../../git/confine';
import { refuseDuringOperation } from '../../git/folders';
import { headStamp } from '../../git/head';
import { withObjects } from '../../git/objects';
import {
  formerlyNamed,
  HEADS,
  isAncestor,
  listRefs,
  pastOf,
  type Ref,
  type RefMove,
} from '../../git/refs';
import { mergeBase } from '../../git/revisions';
import { type Branch, type Branches, branchNamed, readBranches } from '../../journal/branches';
import { changeJournal } from '../../journal/change';
import { hasTransition } from '../../journal/committing';
import { type Journal, readJournal } from '../../journal/journal';
import type { Mark } from '../../ownership/sheet';
import { exclusively, type Recording, recordAndTell } from '../../recording/record';
import { PAIR_ITSELF } from '../../state/model/participant';
import { changedMeanwhile, startingOver } from '../rewrite';
import { Contents } from './contents';
import { remoteRef } from './remotes';
import { WorkingTree } from './working-tree';

/** Keeps the uncommitted changes of a parked branch from git's garbage collection. */
export const PARKED = 'refs/pair-parked/';

export const DETACHED =
  'HEAD is detached. Try again once it is on a branch, as after: git switch -';

interface Surroundings {
  scope: Scope;
  started: number;
  stamp: string;
  refs: Map<string, Ref>;
  settings: Setting[];
  trunk: string;
  contents: Contents;
}

/**
 * The branches, their refs and the working tree as one command wants them. A command changes its
 * plan in memory, so that it can stop at any point, and `applyPlan` then makes it true.
 */
export class Plan {
  readonly scope: Scope;
  readonly started: number;
  readonly stamp: string;
  readonly refs: Map<string, Ref>;
  readonly settings: Setting[];
  /** The branch that HEAD is on, its commit, and that of its upstream. */
  readonly trunk: string;
  readonly head: string;
  readonly upstream: string | undefined;
  readonly contents: Contents;
  readonly branches: Branches;
  /** The branches as they were read, to tell whether another command has changed them. */
  readonly stored: string;
  /** The new id of each commit that was made again. */
  readonly carried = new Map<string, string>();
  tree: WorkingTree;
  isListed: Recording['isListed'] = () => undefined;
  index: Recording['index'];
  /** Commits that are only tried out need no signature. */
  isDryRun = false;
  private readonly moves = new Map<string, string | undefined>();
  /** The new name of each branch that was renamed with git. */
  private readonly renames = new Map<string | undefined, string>();

  constructor({ scope, started, stamp, refs, settings, trunk, contents }: Surroundings) {
    const head = refs.get(HEADS + trunk) as Ref;
    this.scope = scope;
    this.started = started;
    this.stamp = stamp;
    this.refs = refs;
    this.settings = settings;
    this.trunk = trunk;
    this.head = head.oid;
    const sameName = remoteRef(remoteOf(settings, { name: trunk, trunk }), trunk);
    this.upstream = refs.get(head.upstream ?? sameName)?.oid;
    this.contents = contents;
    this.branches = readBranches(scope.repo);
    this.stored = JSON.stringify(this.branches);
    this.tree = new WorkingTree(readJournal(scope.repo), contents, head.oid);
  }

  /** Brings the plan's working tree up to date. It must come before any change to that. */
  async record(): Promise<void> {
    await requireWritable(this.scope);
    const { journal, isListed, index } = await recordAndTell(this.scope);
    this.index = index;
    this.isListed = isListed;
    this.use(journal);
    this.followGitInMarks();
  }

  use(journal: Journal): void {
    if (journal.header.head !== this.head) throw changedMeanwhile('HEAD', true);
    this.tree = new WorkingTree(journal, this.contents, this.head);
  }

  branch(name: string | undefined): Branch | undefined {
    return branchNamed(this.branches, name);
  }

  childrenOf({ name }: Branch): Branch[] {
    return this.branches.all.filter(({ parent }) => parent === name);
  }

  /** Where the branch was on its remote at the last fetch or push. */
  pushedTip(branch: Branch): string | undefined {
    return this.refs.get(remoteRef(remoteOf(this.settings, branch), branch.name))?.oid;
  }

  /** The newest commit that HEAD shares with its upstream, so that nobody's unpushed ones are in it. */
  async startingPoint(): Promise<string> {
    const { scope, head, upstream } = this;
    return (upstream && (await mergeBase(scope.repo, head, upstream))) || head;
  }

  /** Where a branch with this tip left HEAD's history, or its upstream's. */
  baseOf(tip: string): Promise<string> {
    return mergeBase(this.scope.repo, tip, this.head, ...(this.upstream ? [this.upstream] : []));
  }

  /** Gives the branch a tip that was made without Pair. */
  async takeTip(branch: Branch, tip: string): Promise<void> {
    const { repo } = this.scope;
    const below = this.branch(branch.parent)?.tip;
    const candidates = below ? [below, branch.base] : [];
    const isUnder = await Promise.all(candidates.map((commit) => isAncestor(repo, commit, tip)));
    const stackedAt = candidates[isUnder.indexOf(true)];
    const base = stackedAt ?? ((await this.baseOf(tip)) || branch.base);
    // Once HEAD has all of it, only the old base still tells what the branch brought.
    const isContained = base === tip && (await isAncestor(repo, branch.base, tip));
    Object.assign(branch, { tip, committer: undefined, isOutdated: true });
    Object.assign(branch, {
      base: isContained ? branch.base : base,
      parent: stackedAt && branch.parent,
    });
  }

  /** Moves a ref, or deletes it. */
  moveRef(name: string, to: string | undefined): void {
    this.moves.set(name, to);
  }

  refMoves(): RefMove[] {
    const tips = this.branches.all
      .filter(({ isDeleted }) => !isDeleted)
      .map(({ name, tip }) => [HEADS + name, tip] as const);
    const moves = [...tips, ...this.moves].map(([name, to]) => ({
      name,
      from: this.refs.get(name)?.oid,
      to,
    }));
    const head = { name: 'HEAD', from: this.head, to: this.tree.head };
    return [head, ...moves].filter(({ from, to }) => from !== to);
  }

  /** The last of the commits that hold a parked branch's uncommitted changes. */
  parkedTip(name: string): string | undefined {
    return this.moves.get(PARKED + name) ?? this.refs.get(PARKED + name)?.oid;
  }

  /** Gives a deleted branch a ref again. */
  async revive(branch: Branch): Promise<void> {
    if (!branch.isDeleted) return;
    const base = await this.startingPoint();
    Object.assign(branch, { base, tip: base, trunk: this.trunk, isDeleted: undefined });
  }

  /** The worktree in which git has the branch checked out. Pair must not move it under that one. */
  worktreeOf(name: string): string | undefined {
    return this.refs.get(HEADS + name)?.worktree;
  }

  requireFree(name: string, headline: string): void {
    const worktree = this.worktreeOf(name);
    if (worktree === undefined) return;
    throw new PairError(
      'refused',
      `${headline}: ${mention(name)} is checked out in ${mention(worktree)}. Wait until that worktree leaves it, or run: pair switch <new branch>`,
    );
  }

  async commit(data: CommitData, { maySign = !this.isDryRun } = {}): Promise<string> {
    const { repo } = this.scope;
    const [{ isSigned }] = await Promise.all([
      readCommitSettings(repo, this.settings),
      this.contents.writer.store(),
    ]);
    return createCommit(repo, data, isSigned && maySign);
  }

  /** Takes in what was done to the branches with plain git. */
  async followGit(): Promise<void> {
    const isGone = (name: string) => !this.refs.has(HEADS + name);
    for (const branch of this.branches.all) {
      if (isGone(branch.name) && !branch.isDeleted) await this.followRename(branch);
      if (isGone(branch.trunk)) branch.trunk = await this.successorOf(branch.trunk);
    }
    for (const branch of [...this.branches.all]) {
      const tip = this.refs.get(HEADS + branch.name)?.oid;
      if (tip === undefined) {
        if (!branch.isDeleted) await this.forget(branch);
        continue;
      }
      if (tip !== branch.tip) await this.takeTip(branch, tip);
      branch.isDeleted = undefined;
      branch.pushed = this.pushedTip(branch) ?? branch.pushed;
    }
  }

  private async successorOf(trunk: string): Promise<string> {
    return (await formerlyNamed(this.scope.repo, trunk))[0] ?? this.trunk;
  }

  private async followRename(branch: Branch): Promise<void> {
    const [{ repo }, old] = [this.scope, branch.name];
    const name = (await formerlyNamed(repo, old)).find((each) => !this.branch(each));
    // An earlier branch of the same name may be the one that was renamed.
    if (name === undefined || !(await pastOf(repo, HEADS + name)).includes(branch.tip)) return;
    for (const child of this.childrenOf(branch)) child.parent = name;
    Object.assign(branch, { name, pushed: undefined });
    this.renames.set(old, name);
    const parked = this.parkedTip(old);
    if (parked === undefined) return;
    this.moveRef(PARKED + old, undefined);
    this.moveRef(PARKED + name, parked);
  }

  /** The changes of a deleted branch are uncommitted again. It begins anew for those who are on it. */
  private async forget(branch: Branch): Promise<void> {
    for (const child of this.childrenOf(branch)) {
      Object.assign(child, {
        parent: branch.parent,
        base: branch.isMerged ? child.base : branch.base,
      });
    }
    this.branches.all.splice(this.branches.all.indexOf(branch), 1);
    const { name, author, members, parked } = branch;
    if (members.length === 0 && !parked?.length) return;
    const base = await this.startingPoint();
    const anew = { trunk: this.trunk, base, tip: base, isDeleted: true };
    this.branches.all.push({ name, author, members, parked, ...anew });
  }

  /** Whether a branch is gone, or changes are marked with one that no longer has them. */
  hasLostBranches(): boolean {
    const stored: Branches = JSON.parse(this.stored);
    const isGone = ({ name, trunk, isDeleted }: Branch) =>
      !this.refs.has(HEADS + trunk) || (!isDeleted && !this.refs.has(HEADS + name));
    return stored.all.some(isGone) || this.tree.pathsWith((mark) => this.isLost(mark)).length > 0;
  }

  private followGitInMarks(): void {
    this.tree.remark(
      ({ branch }) => this.renames.has(branch),
      (mark) => ({ ...mark, branch: this.renames.get(mark.branch) }),
    );
    this.tree.remark(
      (mark) => this.isLost(mark),
      (mark) => ({ ...mark, branch: undefined, commit: undefined }),
    );
  }

  private isLost({ branch: name }: Mark): boolean {
    const branch = this.branch(name);
    return name !== undefined && (name === this.trunk || branch?.base === branch?.tip);
  }
}

/** Lends `use` a plan in which nothing has changed yet. `headline` begins each refusal. */
export async function withPlan<Result>(
  scope: Scope,
  headline: string,
  use: (plan: Plan) => Promise<Result>,
  known?: Setting[],
): Promise<Result> {
  const { repo } = scope;
  refuseDuringOperation(repo, headline);
  if (hasTransition(repo)) await exclusively(scope, PAIR_ITSELF, async () => {});
  const [started, stamp] = [Date.now(), headStamp(repo)];
  const reading = known ?? inBackground(readSettings(repo));
  const listing = inBackground(listRefs(repo, [HEADS, 'refs/remotes/', PARKED]));
  return withObjects(repo, async (reader) => {
    const [refs, settings] = await Promise.all([listing, reading]);
    const [name, head] = [...refs].find(([, { isHead }]) => isHead) ?? [];
    if (!name || !head) {
      const cause =
        stamp === ''
          ? 'HEAD must be on a branch with a commit, and there is no commit yet.'
          : DETACHED;
      throw new PairError('refused', `${headline}: ${cause}`);
    }
    const contents = new Contents(repo, reader, head.oid);
    const trunk = name.slice(HEADS.length);
    const plan = new Plan({ scope, started, stamp, refs, settings, trunk, contents });
    await plan.followGit();
    return use(plan);
  });
}

/** In a sandbox, the journal's lock names the cause and the way on, and git would not. */
export function requireWritable(scope: Scope): Promise<void> {
  return changeJournal(scope, () => {});
}

/**
 * `withPlan` for a command that applies its plan. The first attempt keeps nobody waiting, however long
 * a hook takes. If another command gets in between, the next attempts keep the others out.
 */
export async function withPlanToApply<Result>(
  ...[scope, headline, use, known]: Parameters<typeof withPlan<Result>>
): Promise<Result> {
  const attempt = () => withPlan(scope, headline, use, known);
  try {
    return await attempt();
  } catch (error) {
    if (!toPairError(error).details.canStartOver) throw error;
    return exclusively(scope, PAIR_ITSELF, () => startingOver(attempt));
  }
}
