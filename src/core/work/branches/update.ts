import { readCommit } from '../../git/commit';
import { remoteOf } from '../../git/config';
import { forkPoint, HEADS } from '../../git/refs';
import { commitsOnlyIn } from '../../git/revisions';
import type { Branch } from '../../journal/branches';
import { committedTo } from '../selection';
import { carry, clashesOf, moveBranch, type Stretch } from './carry';
import type { Conflict } from './conflicts';
import { type Clash, Draft } from './draft';
import type { Plan } from './plan';
import { knownTo, remoteRef } from './remotes';
import { mergedCommits } from './standing';

// What a pull does to each branch: it takes in what others pushed, ends what was merged, and follows
// what the branch lies on. A peer's branch that is pushed stays put unless it must move, since moving
// it would cost that peer a forced push. So does a parked one, or each pull would pay for all abandoned work.

export interface BranchUpdate {
  name: string;
  /** How many commits others had pushed to it. */
  takenIn?: number;
  /** Those of its commits that upstream has now. */
  merged: string[];
  isMerged?: boolean;
  isMoved?: boolean;
}

export interface Updating {
  /** HEAD's upstream: its name, and its commit. */
  upstream: { name: string; commit: string };
  isOwn(branch: Branch): boolean;
  isKept(conflict: Conflict): boolean;
  /** Gets the conflicts that the pull cannot go on without. */
  conflicts: Conflict[];
}

/** Updates these branches, and after each those that are stacked on it. */
export async function updateBranches(
  plan: Plan,
  branches: Branch[],
  job: Updating,
): Promise<BranchUpdate[]> {
  const updates: BranchUpdate[] = [];
  for (const branch of branches) {
    const children = plan.childrenOf(branch);
    const hasEnded = branch.isMerged || branch.isDeleted;
    const isOurs = !hasEnded && branch.trunk === plan.trunk && !plan.worktreeOf(branch.name);
    const update = isOurs ? await updateBranch(plan, branch, job) : undefined;
    if (update) updates.push(update);
    updates.push(...(await updateBranches(plan, children, job)));
  }
  return updates;
}

async function updateBranch(plan: Plan, branch: Branch, job: Updating): Promise<BranchUpdate> {
  const { name } = branch;
  const takenIn = await takeIn(plan, branch, job);
  const wasOnMerged = plan.branch(branch.parent)?.isMerged ?? false;
  while (plan.branch(branch.parent)?.isMerged) branch.parent = plan.branch(branch.parent)?.parent;
  const parent = plan.branch(branch.parent);

  const merged = await mergedCommits(plan, branch, job.upstream.commit);
  const isInParent = parent && (await mergedCommits(plan, branch, parent.tip)).includes(branch.tip);
  if (isInParent)
    plan.tree.remark(committedTo([name]), (mark) => ({ ...mark, branch: parent.name }));
  if (isInParent || merged.includes(branch.tip)) {
    branch.isMerged = true;
    return { name, takenIn, merged, isMerged: true };
  }

  const stretch = { base: merged.at(-1) ?? branch.base, tip: branch.tip };
  const carriedBase = plan.carried.get(branch.base);
  const onto = parent?.tip ?? carriedBase ?? job.upstream.commit;
  if (onto === stretch.base) return { name, takenIn, merged };
  const isOnIt = await plan.contents.isAncestor(stretch.base, onto);
  const hasLostItsBase =
    wasOnMerged || merged.length > 0 || (Boolean(parent ?? carriedBase) && !isOnIt);
  // Otherwise it lies on a local commit, or on one that upstream has dropped.
  const mayMove =
    hasLostItsBase || isOnIt || !(await plan.contents.isAncestor(branch.base, plan.tree.head));
  const isNeeded = hasLostItsBase || job.isOwn(branch);
  if (!mayMove || !(await isToMove(plan, branch, job, { stretch, onto, isNeeded })))
    return { name, takenIn, merged };

  branch.base = stretch.base;
  await moveBranch(plan, branch, onto);
  return { name, takenIn, merged, isMoved: stretch.base !== stretch.tip };
}

async function isToMove(
  plan: Plan,
  branch: Branch,
  job: Updating,
  { stretch, onto, isNeeded }: { stretch: Stretch; onto: string; isNeeded: boolean },
): Promise<boolean> {
  if (branch.parked && !isNeeded) return false;
  const other = plan.branch(branch.parent)?.name ?? job.upstream.name;
  const conflicts = blamed(branch, await clashesOf(plan, stretch, onto), other);
  const isWanted = isNeeded || plan.pushedTip(branch) === undefined || conflicts.length > 0;
  return isWanted && settles(branch, conflicts, job, isNeeded);
}

function blamed({ name, members, author }: Branch, clashes: Clash[], other: string): Conflict[] {
  const mark: Conflict['mark'] = { author: members[0] ?? author, branch: name };
  return clashes.map((clash) => ({ ...clash, mark, other }));
}

/** Whether to go on in spite of the conflicts. A parked branch is in nobody's way, and can wait. */
function settles(branch: Branch, conflicts: Conflict[], job: Updating, isNeeded: boolean): boolean {
  if (!conflicts.every(job.isKept) && (!isNeeded || branch.parked)) return false;
  job.conflicts.push(...conflicts);
  return true;
}

/** Gives how many commits of others the branch has gained from its remote. */
async function takeIn(plan: Plan, branch: Branch, job: Updating): Promise<number | undefined> {
  const { repo } = plan.scope;
  const [theirs, ours] = [plan.pushedTip(branch), branch.tip];
  if (theirs === undefined || theirs === ours) return undefined;
  const [incoming, known] = await Promise.all([
    commitsOnlyIn(repo, theirs, ours),
    knownTo(repo, branch),
  ]);
  const lastKnown = incoming.find((commit) => known.has(commit));
  if (incoming.length === 0 || lastKnown === theirs) return undefined;

  // If we have rewritten the branch, their commits go on top of ours. Otherwise ours go on theirs.
  const remote = remoteOf(plan.settings, branch);
  const base =
    lastKnown ?? (await forkPoint(repo, remoteRef(remote, branch.name), HEADS + branch.name));
  if (base === '') return undefined;
  const conflicts = blamed(
    branch,
    await clashesOf(plan, { base, tip: ours }, theirs),
    `${remote}/${branch.name}`,
  );
  if (!settles(branch, conflicts, job, true)) return undefined;
  if (lastKnown) {
    const tip =
      conflicts.length > 0
        ? await keepingOurs(plan, { base, ours, theirs })
        : await carry(plan, { base, tip: theirs }, ours);
    Object.assign(branch, { tip, takenIn: theirs, committer: undefined, isOutdated: true });
  } else {
    await plan.takeTip(branch, await carry(plan, { base, tip: ours }, theirs));
  }
  return lastKnown ? incoming.indexOf(lastKnown) : incoming.length;
}

/** Their commits as one on top of ours, without the lines that conflict with ours. */
async function keepingOurs(
  plan: Plan,
  { base, ours, theirs }: Record<'base' | 'ours' | 'theirs', string>,
) {
  const tree = await (await Draft.of(plan.contents, { base, tip: ours }, theirs)).tree();
  return plan.commit({ ...(await readCommit(plan.scope.repo, theirs)), tree, parents: [ours] });
}
