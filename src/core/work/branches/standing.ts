import { shellWord } from '../../base/safe-text';
import { readCommits } from '../../git/commit';
import { remoteOf, upstreamOf } from '../../git/config';
import { isAncestor } from '../../git/refs';
import { pathspecsFor } from '../../git/run';
import type { Branch } from '../../journal/branches';
import type { Contents, Delta } from './contents';
import { Draft } from './draft';
import type { Plan } from './plan';
import { knownTo } from './remotes';
import { isReworded } from './rewording';

// Where a branch stands against its remote and its trunk.

const MOST_SEARCHED = 50;

/**
 * `ahead`: a push would do. `rewritten`: it takes a forced one. `behind`: the remote has commits that
 * were never here.
 */
export type PushState = 'unpushed' | 'pushed' | 'ahead' | 'rewritten' | 'behind';

export interface Publishing {
  state: PushState;
  /** Absent when the repository has none. */
  remote?: string;
  pushedTip?: string;
  /** The branch that its pull request goes to. */
  target: string;
}

export async function publishingOf(plan: Plan, branch: Branch): Promise<Publishing> {
  const { settings, scope } = plan;
  const pushedTip = plan.pushedTip(branch);
  const target = branch.parent ?? upstreamOf(settings, branch.trunk)?.name ?? branch.trunk;
  const stateOf = async (): Promise<PushState> => {
    if (pushedTip === undefined) return 'unpushed';
    if (pushedTip === branch.tip) return 'pushed';
    if (await isAncestor(scope.repo, pushedTip, branch.tip)) return 'ahead';
    return (await knownTo(scope.repo, branch)).has(pushedTip) ? 'rewritten' : 'behind';
  };
  return { state: await stateOf(), remote: remoteOf(settings, branch), pushedTip, target };
}

/** The arguments of the `git push` that publishes the branch. It never overwrites another's commit. */
export function pushArguments(name: string, { state, remote = 'origin', pushedTip }: Publishing) {
  const lease =
    state === 'rewritten' ? [`--force-with-lease=${name}:${pushedTip?.slice(0, 12)}`] : [];
  return ['push', ...(state === 'unpushed' ? ['-u'] : lease), remote, name];
}

/**
 * The branch's commits that `target` has. A squash or a rebase changes every id, so they are known by
 * their content: making them again on one of the target's commits changes nothing.
 */
export async function mergedCommits(plan: Plan, branch: Branch, target: string): Promise<string[]> {
  const { contents, scope } = plan;
  const { base, tip } = branch;
  if (base === tip || base === target) return [];
  const differences = await contents.differences(base, tip);
  const paths = differences.flatMap(({ from, to }) => (to ?? from)?.path ?? []);
  const range = [
    `--max-count=${MOST_SEARCHED}`,
    '--full-history',
    `${base}..${target}`,
    '--',
    ...pathspecsFor(paths),
  ];
  const incoming = paths.length > 0 ? await readCommits(scope.repo, range) : [];
  if (incoming.length === 0) return [];

  const commits = (await contents.commitsOnlyIn(tip, base)).toReversed();
  if (await isAncestor(scope.repo, tip, target)) return commits;
  const candidates = [...new Set([target, ...incoming.map(({ id }) => id).reverse()])];
  for (const [at, commit] of [...commits.entries()].reverse().slice(0, MOST_SEARCHED)) {
    const deltas = await contents.deltas(base, commit);
    for (const candidate of deltas.length > 0 ? candidates : []) {
      if (await hasAll(contents, candidate, deltas, base)) return commits.slice(0, at + 1);
    }
  }

  // A reviewer may have changed it before the merge, and deleted it before we fetched that.
  if (branch.pushed !== tip || plan.pushedTip(branch) !== undefined) return [];
  const own = await contents.deltas(base, tip);
  for (const { id, parents } of incoming) {
    if (isReworded(own, await contents.deltas(parents[0] ?? id, id))) return commits;
  }
  return [];
}

/** Tries the shortest files first, which mostly spares merging a lock file for each candidate. */
async function hasAll(contents: Contents, commit: string, deltas: Delta[], origin: string) {
  for (const delta of deltas.toSorted((a, b) => a.to.lines.length - b.to.lines.length)) {
    const { changes, clashes } = await new Draft(contents, commit).apply([delta], origin);
    if (changes.size + clashes.length > 0) return false;
  }
  return true;
}

export interface Standing
  extends Pick<Branch, 'name' | 'author' | 'members' | 'parent' | 'isOutdated' | 'isDeleted'>,
    Publishing {
  commits: number;
  /** The commits of its trunk, or of the branch below it, that it lacks. */
  behind: number;
  isParked: boolean;
  /** Uncommitted changes are parked with it. */
  hasParkedChanges: boolean;
  isMerged: boolean;
}

export async function standingOf(plan: Plan, branch: Branch): Promise<Standing> {
  const { name, author, members, parent, base, tip, isOutdated, isDeleted } = branch;
  const trunk = branch.trunk === plan.trunk ? (plan.upstream ?? plan.head) : base;
  const [own, lacking, merged, publishing] = await Promise.all([
    plan.contents.commitsOnlyIn(tip, base),
    plan.contents.commitsOnlyIn(plan.branch(parent)?.tip ?? trunk, tip),
    branch.isMerged ? [tip] : mergedCommits(plan, branch, trunk),
    publishingOf(plan, branch),
  ]);
  const flags = { isParked: branch.parked !== undefined, isMerged: merged.includes(tip) };
  return {
    name,
    author,
    members,
    parent,
    commits: own.length,
    behind: lacking.length,
    ...flags,
    hasParkedChanges: Boolean(branch.parked?.length),
    isOutdated,
    isDeleted,
    ...publishing,
  };
}

export function pushCommand(name: string, publishing: Publishing): string {
  return ['git', ...pushArguments(name, publishing)].map(shellWord).join(' ');
}
