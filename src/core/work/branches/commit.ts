import { PairError } from '../../base/errors';
import { clip, mention } from '../../base/format';
import type { Scope } from '../../base/repo';
import { shellWord } from '../../base/safe-text';
import { readCommit, readCommitSettings, reflogEntry, subjectOf } from '../../git/commit';
import { headBranch } from '../../git/head';
import { isAncestor } from '../../git/refs';
import { type Branch, readBranches } from '../../journal/branches';
import { readJournal } from '../../journal/journal';
import type { Mark } from '../../ownership/sheet';
import { currentJournal } from '../../recording/record';
import type { Caller } from '../../state/model/participant';
import { requireName } from '../../state/participants/identify';
import { announce } from '../announce';
import {
  type CommitRequest,
  type Committed,
  commitData,
  commitToHead,
  factsOf,
  requireOwnCommit,
} from '../commit';
import { pathsOf } from '../parts';
import { NOT_COMMITTED, planCommit } from '../plan-commit';
import { changedMeanwhile } from '../rewrite';
import {
  type Authors,
  authorsMeant,
  branchFor,
  selectionFor,
  showAuthors,
  stateWithCaller,
} from '../selection';
import { type Entries, indexWithout } from '../shared-index';
import { applyPlan, tidy } from './apply';
import { bringInFromHook } from './bring-in';
import { carriedIn, follow, moveBranch } from './carry';
import type { Delta } from './contents';
import { followGit } from './follow-git';
import { runBranchHookAfter, runBranchHooks } from './hooks';
import { type NextCommit, planNextCommit } from './next-commit';
import { type Plan, withPlanToApply } from './plan';
import { type Publishing, publishingOf } from './standing';

export interface BranchFacts extends Publishing {
  name: string;
  /** The branch that it was just stacked on. */
  stackedOn?: string;
  /** The commit that it was just moved up to, since the changes need that. */
  liftedTo?: string;
  /** It holds commits of HEAD's that are not pushed. */
  holdsLocalCommits?: boolean;
  /** The branch below it, if the remote lacks some of that. */
  waitsFor?: string;
}

export interface CommitResult extends Committed {
  branch?: BranchFacts;
  /** The branches on top of it that were moved along. */
  followed: string[];
  carried?: Record<string, string>;
}

interface Job {
  caller: Caller;
  actor: string;
  authors: Authors;
  request: CommitRequest;
  /** What the hooks made of a tree. If the commit has to be planned again, they need not run twice. */
  hooked: Map<string, { message: string; staged: Entries }>;
}

/** Commits one author's lines where that author's commits go, and leaves all other work as it is. */
export async function commitWork(
  scope: Scope,
  caller: Caller,
  request: CommitRequest,
): Promise<CommitResult> {
  if (request.message === undefined && !request.amend) {
    throw new PairError('usage', `${NOT_COMMITTED}: give a message, with -m.`);
  }
  const state = await stateWithCaller(scope, caller);
  const actor = requireName(state, caller);
  await followGit(scope);
  const { by, turn } = request;
  const authors =
    by === undefined && typeof turn === 'number'
      ? selectionFor(await currentJournal(scope), state, caller, request).authors
      : authorsMeant(state, caller, by);
  const job: Job = { caller, actor, authors, request, hooked: new Map() };
  const branch = branchFor(state, caller, authors);
  const { carried, ...done } = branch
    ? await withPlanToApply(scope, NOT_COMMITTED, (plan) => toBranch(plan, job, branch.name))
    : await toHead(scope, job);

  const { commit, amends, subject, files } = done;
  const whose = authors[0] === actor ? '' : ` for ${showAuthors(authors)}`;
  const where = branch ? ` to ${mention(branch.name)}` : '';
  await announce(scope, caller, {
    kind: 'commit',
    text: `committed ${commit.slice(0, 7)}${whose}${where}: ${clip(subject, 200)}`,
    refs: files.map(({ path }) => path),
    data: { commit, amends, branch: branch?.name, carried },
  });
  return done;
}

async function toHead(
  scope: Scope,
  { caller, actor, authors, request }: Job,
): Promise<CommitResult> {
  // Only a branch that was deleted matters here, and only if it left changes in the working tree.
  const hasMarks =
    readJournal(scope.repo).hasBranchChanges() && headBranch(scope.repo) !== undefined;
  if (hasMarks) await withPlanToApply(scope, NOT_COMMITTED, (plan) => tidy(plan, actor));
  const done = await commitToHead(scope, caller, request, authors);
  const isOnAmended = ({ base }: Branch) => base === done.amends;
  if (!readBranches(scope.repo).all.some(isOnAmended)) return { ...done, followed: [] };
  return withPlanToApply(scope, 'The branches on that commit were not moved', async (plan) => {
    const followed = await follow(plan, plan.branches.all.filter(isOnAmended), done.commit);
    await applyPlan(plan, { actor, cause: 'assign', reason: 'pair: follow an amend' });
    return { ...done, followed, carried: carriedIn(plan) };
  });
}

async function toBranch(plan: Plan, job: Job, name: string): Promise<CommitResult> {
  const { scope } = plan;
  const { caller, actor, request } = job;
  await requireReady(plan, job, name);
  const [selected, settings] = await Promise.all([
    planCommit(scope, caller, request),
    readCommitSettings(scope.repo, plan.settings),
  ]);
  plan.use(selected.journal);
  const { onto = [name], parts } = selected;
  const next = await planNextCommit(plan, { ...selected, onto, anyway: request.anyway });
  const { branch, draft } = next;
  const isEmpty = draft.commit === branch.tip && draft.changes.size === 0;
  const moves = await prepareBranch(plan, next);
  const amended = request.amend ? await readCommit(scope.repo, branch.tip) : undefined;

  let [tree, message] = [await draft.tree(), request.message ?? amended?.message ?? ''];
  let byHooks: Delta[] = [];
  if (settings.hooks.size > 0) {
    await plan.contents.writer.store();
    const hooked =
      job.hooked.get(tree) ??
      (await runBranchHooks(scope, { branch: name, tree, settings }, message));
    job.hooked.set(tree, hooked);
    byHooks = await takeStaged(plan, next, hooked.staged);
    [tree, message] = [await draft.tree(), hooked.message];
  }
  const data = await commitData(scope.repo, { tree, message }, branch.tip, amended);
  // The branch may have these very changes already, as after they were discarded and made again.
  const commit = isEmpty && !amended ? branch.tip : await plan.commit(data);
  Object.assign(branch, { tip: commit, committer: job.authors[0] ?? actor });

  const marking = { branch: name, commit, evidence: 'observed' as const };
  for (const part of parts) {
    const isNew = (mark: Mark) => mark.branch === undefined && part.isSelected(mark);
    plan.tree.remark(isNew, (mark) => ({ ...mark, ...marking }), pathsOf(part));
  }
  if (amended)
    plan.tree.remark(
      (mark) => mark.commit === amended.id,
      (mark) => ({ ...mark, commit }),
    );
  await bringInFromHook(plan, branch, byHooks);
  const isRewritten = amended || moves.stackedOn || moves.liftedTo;
  const followed = isRewritten ? await follow(plan, plan.childrenOf(branch), commit) : [];
  // Left in the index, these lines would go into the next plain commit on HEAD.
  const index = selected.hasStaged ? await indexWithout(selected.journal, parts) : undefined;
  const reason = reflogEntry(data, request.amend);
  await applyPlan(plan, { actor, cause: 'assign', reason, index });

  await runBranchHookAfter({ ...scope, signal: undefined }, { branch: name, tree, settings });
  return {
    commit,
    subject: subjectOf(data.message),
    amends: amended?.id,
    ...factsOf(selected),
    branch: {
      name,
      ...moves,
      waitsFor: unpushedParent(plan, branch),
      ...(await publishingOf(plan, branch)),
    },
    followed,
    carried: carriedIn(plan),
  };
}

async function requireReady(plan: Plan, { caller, actor, authors, request }: Job, name: string) {
  if (await tidy(plan, actor)) throw changedMeanwhile('A branch', true);
  const branch = plan.branch(name);
  if (!branch) throw changedMeanwhile('A branch', false);
  if (branch.isDeleted) {
    // Commit hooks need the ref to be there.
    await plan.revive(branch);
    await applyPlan(plan, { actor, cause: 'assign', reason: 'pair switch' });
    throw changedMeanwhile('A branch', true);
  }
  plan.requireFree(name, NOT_COMMITTED);
  const { isMerged, base, tip, committer } = branch;
  if (isMerged) {
    throw new PairError(
      'refused',
      `${NOT_COMMITTED}: ${mention(name)} was merged. Run pair switch <new branch>, or to commit on HEAD: pair switch ${shellWord(plan.trunk)}`,
    );
  }
  if (!request.amend) return;
  if (base === tip) {
    throw new PairError('not-found', `${NOT_COMMITTED}: ${mention(name)} has no commit to amend.`);
  }
  requireOwnCommit(caller, authors, tip, committer);
}

function unpushedParent(plan: Plan, branch: Branch): string | undefined {
  const parent = plan.branch(branch.parent);
  return parent && parent.tip === branch.base && plan.pushedTip(parent) !== parent.tip
    ? parent.name
    : undefined;
}

/** Moves the branch to where the commit needs it. */
async function prepareBranch(plan: Plan, { branch, base, parent }: NextCommit) {
  const stackedOn = parent === branch.parent ? undefined : parent;
  const liftedTo = base === branch.base || stackedOn ? undefined : base;
  const { upstream, scope } = plan;
  const holdsLocalCommits = Boolean(
    liftedTo && !parent && upstream && !(await isAncestor(scope.repo, base, upstream)),
  );
  await moveBranch(plan, branch, base);
  branch.parent = parent;
  return { stackedOn, liftedTo, holdsLocalCommits };
}

/** Puts what the hooks staged into the commit, and gives how that changed it. */
async function takeStaged(
  { contents }: Plan,
  { draft }: NextCommit,
  staged: Entries,
): Promise<Delta[]> {
  const deltas: Delta[] = [];
  for (const [path, entry] of staged) {
    const to = await contents.of(path, entry);
    deltas.push({ from: await draft.at(path), to });
    draft.changes.set(path, to);
  }
  return deltas;
}
