import { readCommits } from '../../git/commit';
import type { Branch } from '../../journal/branches';
import { committedTo } from '../selection';
import { type Clash, Draft } from './draft';
import type { Plan } from './plan';

/** The commits after `base`, up to `tip`. */
export interface Stretch {
  base: string;
  tip: string;
}

export async function clashesOf(
  { contents }: Plan,
  stretch: Stretch,
  onto: string,
): Promise<Clash[]> {
  return (await Draft.of(contents, stretch, onto)).clashes;
}

/**
 * Makes the commits again on top of `onto`, and gives the last. Each gets the whole stretch up to it
 * in one merge, so a conflict that a later commit sets right stops nothing. In a conflict, the
 * stretch's lines stay. A stretch that has merges is merged too, since they cannot be made again.
 */
export async function carry(plan: Plan, { base, tip }: Stretch, onto: string): Promise<string> {
  if (base === onto) return tip;
  if (base === tip) return onto;
  const { repo } = plan.scope;
  const treeUpTo = async (commit: string) =>
    (await Draft.of(plan.contents, { base, tip: commit }, onto)).tree();
  const [commits, baseTree, ontoTree] = await Promise.all([
    readCommits(repo, [`${base}..${tip}`, '--']),
    plan.contents.treeOf(base),
    plan.contents.treeOf(onto),
  ]);
  if (commits.some(({ parents }) => parents.length > 1)) {
    const message = `Merge commit '${onto.slice(0, 12)}'\n`;
    return plan.commit({ tree: await treeUpTo(tip), parents: [tip, onto], message });
  }

  let last = { id: onto, tree: ontoTree };
  for (const [at, commit] of commits.entries()) {
    const tree = await treeUpTo(commit.id);
    const wasEmpty = commit.tree === (commits[at - 1]?.tree ?? baseTree);
    if (tree === last.tree && !wasEmpty) continue;
    last = { id: await plan.commit({ ...commit, tree, parents: [last.id] }), tree };
    plan.carried.set(commit.id, last.id);
  }
  return last.id;
}

/** Moves the branch onto another commit. */
export async function moveBranch(plan: Plan, branch: Branch, onto: string): Promise<void> {
  const tip = await carry(plan, branch, onto);
  Object.assign(branch, { base: onto, tip });
  plan.tree.remark(
    (mark) => committedTo([branch.name])(mark) && plan.carried.has(mark.commit ?? ''),
    (mark) => ({ ...mark, commit: plan.carried.get(mark.commit ?? '') }),
  );
}

/** Moves each branch that can follow without a conflict, and those on top of it. Gives their names. */
export async function follow(plan: Plan, branches: Branch[], onto: string): Promise<string[]> {
  const moved: string[] = [];
  for (const branch of branches) {
    const isMovable = !branch.isMerged && branch.base !== onto && !plan.worktreeOf(branch.name);
    if (!isMovable || (await clashesOf(plan, branch, onto)).length > 0) continue;
    await moveBranch(plan, branch, onto);
    moved.push(branch.name, ...(await follow(plan, plan.childrenOf(branch), branch.tip)));
  }
  return moved;
}

/** For the board, by which others know the commits under their new ids. */
export function carriedIn({ carried }: Plan): Record<string, string> | undefined {
  return carried.size > 0 ? Object.fromEntries(carried) : undefined;
}
