import { join } from 'node:path';
import { PairError } from '../base/errors';
import { parseObject } from '../base/json';
import type { Repo } from '../base/repo';
import { headBranch } from '../git/head';
import type { Mark } from '../ownership/sheet';
import { readText } from '../store/files';
import { journalFolder } from './journal';

export const BRANCHES_FILE = 'branches.json';

/** What Pair knows of a git branch that takes commits without being checked out. */
export interface Branch {
  name: string;
  author: string;
  /** Those whose commits go to it now. */
  members: string[];
  /** The branch that HEAD was on when it was begun. */
  trunk: string;
  /** Its own commits are those after `base`, up to `tip`. */
  base: string;
  tip: string;
  /** The branch that it is stacked on. */
  parent?: string;
  /** Who made `tip`, if that was done with `pair commit`. */
  committer?: string;
  /** Where it was on its remote when that was last seen. */
  pushed?: string;
  /** A commit on the remote whose changes it holds, though not that very commit. */
  takenIn?: string;
  /** It has moved without the working tree. */
  isOutdated?: boolean;
  /** Present while it is parked: one mark for each commit that holds its uncommitted changes. */
  parked?: Mark[];
  isMerged?: boolean;
  /** It was deleted with git, and has no ref until someone commits or switches to it. */
  isDeleted?: boolean;
}

/** An author's word that its lines are to stay, where they conflict with this version of a file. */
export interface Kept {
  author?: string;
  path: string;
  against: string;
}

export interface Branches {
  all: Branch[];
  kept: Kept[];
}

export function readBranches(repo: Repo): Branches {
  const path = join(journalFolder(repo), BRANCHES_FILE);
  const text = readText(path);
  if (text === undefined) return { all: [], kept: [] };
  const stored = parseObject(text);
  if (Array.isArray(stored?.all) && Array.isArray(stored.kept)) {
    return { all: stored.all, kept: stored.kept };
  }
  throw new PairError(
    'storage',
    `${path} is damaged. Delete it, and let each agent run pair switch again.`,
  );
}

export function branchNamed({ all }: Branches, name: string | undefined): Branch | undefined {
  return all.find((branch) => branch.name === name);
}

/** Those who are on the branch, or else the one who began it. */
export function ownersOf({ members, author }: Branch): string[] {
  return members.length > 0 ? members : [author];
}

/** Where the commits of the first of these names that has a branch go. Undefined stands for HEAD. */
export function branchOf(
  repo: Repo,
  names: Iterable<string | undefined>,
  { all }: Branches = readBranches(repo),
): Branch | undefined {
  const [branch] = [...names].flatMap((name = '') =>
    all.filter(({ members }) => members.includes(name)),
  );
  return branch && branch.name !== headBranch(repo) ? branch : undefined;
}

/** The branch and those that it is stacked on, from the top down. */
export function stackOf(branches: Branches, name: string | undefined): Branch[] {
  const branch = branchNamed(branches, name);
  return branch ? [branch, ...stackOf(branches, branch.parent)] : [];
}

export function namesInStack(branches: Branches, name: string | undefined): string[] {
  return stackOf(branches, name).map((branch) => branch.name);
}

/** The stack in which the top of `stack` lies on all the `needed` branches too, if there can be one. */
export function stackWith(branches: Branches, stack: readonly string[], needed: string[]) {
  const [top = '', ...below] = stack;
  const found = needed
    .map((name) => namesInStack(branches, name))
    .find((names) => [...below, ...needed].every((name) => names.includes(name)));
  return found && !found.includes(top) ? [top, ...found] : undefined;
}

/** Whether a newcomer of this name would inherit a branch. */
export function hasBranch(repo: Repo, name: string): boolean {
  const isTheirs = ({ author, members, isMerged }: Branch) =>
    members.includes(name) || (author === name && !isMerged);
  return readBranches(repo).all.some(isTheirs);
}
