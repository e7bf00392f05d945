import { PairError } from '../../base/errors';
import { count, mention } from '../../base/format';
import type { Scope } from '../../base/repo';
import { shellWord } from '../../base/safe-text';
import { readCommits } from '../../git/commit';
import { readSettings, remoteOf, upstreamOf } from '../../git/config';
import { refuseDuringOperation } from '../../git/folders';
import { headBranch } from '../../git/head';
import { forkPoint, HEADS, listRefs } from '../../git/refs';
import { currentBranch } from '../../git/revisions';
import { readIndexEntries, refuseUnmerged } from '../../git/staging';
import type { TreeDifference } from '../../git/trees';
import { type Branch, ownersOf, readBranches, stackOf } from '../../journal/branches';
import { contentAfter } from '../../ownership/changes';
import type { Mark } from '../../ownership/sheet';
import { type Caller, PERSON } from '../../state/model/participant';
import type { State } from '../../state/model/state';
import { recentCommits } from '../../state/participants/commits';
import { namesOfSession, requireName } from '../../state/participants/identify';
import { readState } from '../../state/update';
import { announce } from '../announce';
import { stateWithCaller } from '../selection';
import type { Entries } from '../shared-index';
import { applyPlan, filesToWrite } from './apply';
import { bringIn } from './bring-in';
import { carriedIn, carry, clashesOf } from './carry';
import type { Conflict } from './conflicts';
import { applied } from './contents';
import { followGit } from './follow-git';
import { DETACHED, type Plan, requireWritable, withPlanToApply } from './plan';
import { fetchAll, notePushed, remoteRef } from './remotes';
import { Rulings } from './rulings';
import { type Publishing, publishingOf, pushCommand } from './standing';
import { tell, tellOfFiles } from './tell';
import { type BranchUpdate, updateBranches } from './update';
import { inTwo, restMadeOn } from './working-tree';

const HEADLINE = 'Nothing was pulled';

export interface PullRequest {
  dryRun?: boolean;
  /** Files in which the caller's lines stay, where they conflict. */
  keep: readonly string[];
  mayPrompt: boolean;
}

export interface PulledBranch extends Omit<BranchUpdate, 'merged'>, Publishing {
  members: string[];
  /** Uncommitted changes are parked with it. */
  hasParkedChanges: boolean;
  /** The working tree has gained what was done to it with git. */
  isBroughtIn: boolean;
}

export interface Pulled {
  trunk: string;
  upstream: string;
  from: string;
  to: string;
  /** How many commits came from upstream, and how many local ones lie on top of them. */
  commits: number;
  localCommits: number;
  written: string[];
  /** The files in which an author's lines stayed, and those of the other side were left out. */
  kept: string[];
  branches: PulledBranch[];
  isDryRun: boolean;
  carried?: Record<string, string>;
}

interface Job {
  state: State;
  caller: Caller;
  request: PullRequest;
  upstreamName: string;
}

/** Moves HEAD to its upstream under everyone's changes, and brings the branches up to date. */
export async function pull(scope: Scope, caller: Caller, request: PullRequest): Promise<Pulled> {
  const state = await stateWithCaller(scope, caller);
  const actor = requireName(state, caller);
  await followGit(scope);
  const { upstreamName, known } = await fetchUpstream(scope, request.mayPrompt);
  const job = { state, caller, request, upstreamName };
  const { carried, ...done } = await withPlanToApply(
    scope,
    HEADLINE,
    (plan) => carryOutPull(plan, job),
    known,
  );
  if (done.isDryRun || (done.from === done.to && done.branches.length === 0)) return done;

  const text = `pulled ${count(done.commits, 'commit')} from ${mention(upstreamName)}`;
  await announce(
    scope,
    caller,
    { kind: 'pull', text, refs: done.written, data: { carried } },
    [],
    (draft) => {
      tellOfFiles(draft, { actor, lead: `${mention(actor)} pulled`, paths: done.written });
      for (const branch of done.branches) {
        const others = branch.members.filter((name) => name !== actor && name !== PERSON);
        for (const member of others)
          tell(draft, member, `${mention(actor)} pulled. ${describeUpdate(branch)}`);
      }
    },
  );
  return done;
}

/** What became of a branch, and what its author does next. */
export function describeUpdate(branch: PulledBranch): string {
  const { name, takenIn, isMerged, isMoved, state, target } = branch;
  if (isMerged && branch.hasParkedChanges) {
    return `${mention(name)} was merged, but for its parked changes. To get those: pair switch ${shellWord(name)}`;
  }
  if (isMerged) return `${mention(name)} was merged. For further work: pair switch <new branch>`;
  const events = [
    takenIn && `took in ${count(takenIn, 'commit')} from its remote`,
    branch.isBroughtIn &&
      !takenIn &&
      'was changed with git, and is now the same in the working tree',
    isMoved && `now lies on the latest ${mention(target)}`,
  ];
  const push = pushCommand(name, branch);
  const advice = state === 'ahead' || state === 'rewritten' ? ` To publish that: ${push}` : '';
  return `${mention(name)} ${events.filter(Boolean).join(', and ')}.${advice}`;
}

/** Gives the upstream's name, as in `origin/main`, and git's settings. */
async function fetchUpstream(scope: Scope, mayPrompt: boolean) {
  const { repo } = scope;
  refuseDuringOperation(repo, HEADLINE);
  const [settings, trunk] = await Promise.all([
    readSettings(repo),
    headBranch(repo) ?? currentBranch(repo),
  ]);
  if (trunk === undefined) throw new PairError('refused', `${HEADLINE}: ${DETACHED}`);
  const upstream = upstreamOf(settings, trunk);
  if (!upstream) {
    const remote = remoteOf(settings, { name: trunk, trunk });
    const way = remote
      ? await wayToUpstream(scope, remote, trunk)
      : 'This repository has no remote.';
    throw new PairError('not-found', `${HEADLINE}: ${mention(trunk)} has no upstream. ${way}`);
  }
  const branches = readBranches(repo).all.filter(({ isMerged }) => !isMerged);
  await requireWritable(scope);
  await notePushed(scope, settings, branches);
  await fetchAll(scope, settings, { trunkRemote: upstream.remote, branches, mayPrompt });
  const upstreamName =
    upstream.remote === '.' ? upstream.name : `${upstream.remote}/${upstream.name}`;
  return { upstreamName, known: settings };
}

/** Git can only follow a branch that the remote has. */
async function wayToUpstream({ repo }: Scope, remote: string, trunk: string): Promise<string> {
  const names = [trunk, 'HEAD', 'main', 'master'];
  const refs = await listRefs(
    repo,
    names.map((name) => remoteRef(remote, name)),
  );
  const found = names.find((name) => refs.has(remoteRef(remote, name)));
  return found === undefined
    ? `To give it one: git push -u ${shellWord(remote)} ${shellWord(trunk)}`
    : `To give it one: git branch --set-upstream-to ${shellWord(`${remote}/${found}`)}`;
}

async function carryOutPull(plan: Plan, job: Job): Promise<Pulled> {
  const { upstream: commit, head: from, trunk } = plan;
  const { state, caller, request, upstreamName } = job;
  if (!commit)
    throw new PairError('not-found', `${HEADLINE}: ${mention(upstreamName)} does not exist.`);
  plan.isDryRun = request.dryRun ?? false;
  const [incoming, local] = await Promise.all([
    plan.contents.commitsOnlyIn(commit, from),
    plan.contents.commitsOnlyIn(from, commit),
    plan.record(),
    // Most often, this is the comparison that is needed later.
    plan.contents.differences(from, commit, false),
  ]);
  refuseUnmerged(plan.index, HEADLINE);
  const upstream = { name: upstreamName, commit };
  const conflicts: Conflict[] = [];
  if (incoming.length > 0) {
    plan.tree.head = local.length > 0 ? await carryLocalCommits(plan, upstream, conflicts) : commit;
  }

  const rulings = new Rulings(plan, job);
  const own = namesOfSession(state, caller);
  const isOwn = ({ members }: Branch) => members.some((member) => own.has(member));
  const roots = plan.branches.all.filter(({ parent }) => !plan.branch(parent));
  const updating = { upstream, isOwn, isKept: (each: Conflict) => rulings.isKept(each), conflicts };
  const updates = await updateBranches(plan, roots, updating);
  conflicts.push(...(await moveUnderChanges(plan, updates, upstreamName)));
  const broughtIn = new Set<string>();
  for (const { name } of updates) {
    const branch = plan.branch(name) as Branch;
    const isIn = !branch.isMerged && !stackOf(plan.branches, name).some(({ parked }) => parked);
    if (!branch.isOutdated || !isIn) continue;
    conflicts.push(...(await bringIn(plan, branch)));
    broughtIn.add(name);
  }
  await rulings.requireAllKept(conflicts);

  const actor = requireName(state, caller);
  const written = plan.isDryRun
    ? [...(await filesToWrite(plan)).keys()]
    : await applyPlan(plan, {
        actor,
        cause: 'head',
        reason: 'pair pull',
        index: await indexAfter(plan),
      });
  return {
    ...{
      trunk,
      upstream: upstreamName,
      from,
      to: plan.tree.head,
      written,
      isDryRun: plan.isDryRun,
    },
    commits: incoming.length,
    localCommits: incoming.length > 0 ? local.filter((id) => plan.carried.has(id)).length : 0,
    kept: [...new Set(conflicts.map(({ path }) => path))],
    branches: await pulledBranches(plan, updates, broughtIn),
    carried: carriedIn(plan),
  };
}

function pulledBranches(
  plan: Plan,
  updates: BranchUpdate[],
  broughtIn: Set<string>,
): Promise<PulledBranch[]> {
  const changed = updates.filter(
    ({ name, takenIn, isMerged, isMoved }) => takenIn || isMerged || isMoved || broughtIn.has(name),
  );
  return Promise.all(
    changed.map(async ({ merged: _merged, ...update }) => {
      const branch = plan.branch(update.name) as Branch;
      const members = ownersOf(branch);
      const flags = {
        hasParkedChanges: Boolean(branch.parked?.length),
        isBroughtIn: broughtIn.has(branch.name),
      };
      return { ...update, members, ...flags, ...(await publishingOf(plan, branch)) };
    }),
  );
}

/** Gives the commit that HEAD is to be at. */
async function carryLocalCommits(
  plan: Plan,
  upstream: { name: string; commit: string },
  conflicts: Conflict[],
) {
  const { repo } = plan.scope;
  const ref = plan.refs.get(HEADS + plan.trunk)?.upstream as string;
  const stretch = { base: await forkPoint(repo, ref, plan.head), tip: plan.head };
  if (stretch.base === '') {
    throw new PairError(
      'refused',
      `${HEADLINE}: HEAD shares no commit with ${mention(upstream.name)}.`,
    );
  }
  for (const clash of await clashesOf(plan, stretch, upstream.commit)) {
    const range = ['--max-count=1', `${stretch.base}..${stretch.tip}`, '--', clash.path];
    const commit = (await readCommits(repo, range))[0]?.id ?? plan.head;
    const mark = {
      author: recentCommits(readState(plan.scope)).get(commit)?.agent ?? PERSON,
      commit,
    };
    conflicts.push({ ...clash, mark, other: upstream.name });
  }
  return carry(plan, stretch, upstream.commit);
}

/** Puts everyone's changes on the new HEAD, but for those that it has by a merge of their branch. */
async function moveUnderChanges(
  plan: Plan,
  updates: BranchUpdate[],
  other: string,
): Promise<Conflict[]> {
  const { tree, contents, head } = plan;
  const commits = new Set(updates.flatMap(({ merged }) => merged));
  const isMerged = ({ branch, commit = '' }: Mark) =>
    plan.branch(branch)?.isMerged === true || commits.has(commit);
  const differences = await contents.differences(head, tree.head, false);
  const paths = differences.map(({ from, to }) => (to ?? from)?.path as string);
  const conflicts: Conflict[] = [];
  for (const file of await tree.open([...paths, ...tree.pathsWith(isMerged)])) {
    const { above } = inTwo(file.history, isMerged);
    const path = above.base.path ?? contentAfter(above).path ?? ([...file.paths][0] as string);
    const base = await contents.following(head, tree.head, path);
    const { revisions, clashes } = restMadeOn(file.history, isMerged, base);
    tree.set(file, { base, revisions });
    conflicts.push(...clashes.map((clash) => ({ ...clash, other })));
  }
  return conflicts;
}

/** The new HEAD's files, with what was staged in them where that merges. */
async function indexAfter({ scope, contents, head, tree, index: known }: Plan): Promise<Entries> {
  const differences = await contents.differences(head, tree.head, false);
  const pathOf = ({ from, to }: TreeDifference) => (to ?? from)?.path as string;
  const changed = differences
    .map(pathOf)
    .filter((path) => tree.journal.summary(path) && known?.staged.has(path) !== false);
  const staged = changed.length > 0 ? await readIndexEntries(scope.repo, changed) : undefined;
  const index: Entries = new Map();
  for (const difference of differences) {
    const [path, { from, to }] = [pathOf(difference), difference];
    index.set(path, to && { mode: to.mode, oid: to.oid });
    const entry = staged?.get(path);
    if (!entry || entry.oid === from?.oid) continue;
    const delta = { from: await contents.of(path, from), to: await contents.of(path, entry) };
    const { content, conflictLine } = applied(delta, await contents.of(path, to));
    if (conflictLine === undefined) index.set(path, contents.entryOf(content));
  }
  return index;
}
