import { mention, someOf } from '../base/format';
import { asString } from '../base/json';
import type { Repo } from '../base/repo';
import { shellWord } from '../base/safe-text';
import { readSettings, remoteOf, upstreamOf } from '../git/config';
import { operationInProgress } from '../git/folders';
import { headBranch, lacksBranch } from '../git/head';
import { unpushedCommits } from '../git/revisions';
import { branchNamed, branchOf, hasBranch, ownersOf, readBranches } from '../journal/branches';
import { readJournal } from '../journal/journal';

import type { Push } from '../shell/model/effects';
import type { State } from '../state/model/state';
import { recentCommits } from '../state/participants/commits';
import { withAncestors } from '../state/participants/family';
import { peersOf, presenceOf } from '../state/participants/presence';
import type { Objection } from './events';
import type { Holds } from './holds';
import type { CheckoutPlan } from './plan';
import type { Suggest } from './wording';

// Agents use git as they would in a checkout of their own. Where that would act on HEAD and so on the
// wrong branch, they are refused and given the command that does what they meant.

/** Where the caller's commits go at a step, if not to HEAD. `switched` is what an earlier step chose. */
type BranchAt = (switched: string | undefined) => string | undefined;

interface Call {
  plan: CheckoutPlan;
  state: State;
  agent: string;
  holds: Holds;
  suggest: Suggest;
  branchAt: BranchAt;
}

export function branchFinder(state: State, names: Iterable<string>): BranchAt {
  const own = branchOf(state.repo, withAncestors(state, names))?.name;
  return (switched = own) => (switched === headBranch(state.repo) ? undefined : switched);
}

export async function objectionToBranchUse(call: Call): Promise<Objection | undefined> {
  return (
    newBranch(call) ??
    plainCommit(call) ??
    removalOfPeersBranch(call) ??
    (await pushOfHead(call)) ??
    pushOfPeersCommits(call)
  );
}

function refusal(reason: string, ...advice: string[]): Objection {
  return { verdict: 'refuse', reasons: [reason], advice, paths: [] };
}

function newBranch({ plan, state, agent, holds, suggest }: Call): Objection | undefined {
  const change = plan.headChanges.find(({ creates }) => creates);
  if (!change) return undefined;
  const journal = readJournal(plan.repo);
  const isAtWork = (name: string) =>
    presenceOf(state, name).presence === 'working' ||
    journal.hasAuthor(name) ||
    hasBranch(plan.repo, name);
  const peers = peersOf(state, agent)
    .map(({ name }) => name)
    .filter((name) => !holds.isOwn(name) && isAtWork(name));
  if (peers.length === 0) return undefined;
  const { to: name = '<branch>' } = change;
  return refusal(
    `${change.program} would move ${someOf(peers)} to that branch too, since you share one HEAD.`,
    `To send only your commits there: ${suggest('switch', name)}`,
    'The tool pair_branch does the same, also from a sandbox.',
  );
}

function plainCommit({ plan, suggest, branchAt }: Call): Objection | undefined {
  const { repo, headChanges, effects } = plan;
  // Pair's own commit waits for the end of a merge, which only git can bring about.
  if (operationInProgress(repo) !== undefined) return undefined;
  const commits = headChanges.filter(
    ({ kind, program }) =>
      (kind === 'commit' || kind === 'amend') && /^git (commit|cherry-pick|revert)$/.test(program),
  );
  const misplaced = commits.find(({ ownBranch }) => branchAt(ownBranch) !== undefined);
  const amending = (misplaced ?? commits[0])?.kind === 'amend' ? ['--amend'] : ['-m', '<message>'];
  const instead = suggest('commit', ...amending);
  if (misplaced) {
    const first = misplaced.program === 'git commit' ? 'Instead' : 'Add --no-commit, and then';
    return refusal(
      `${misplaced.program} would commit to ${shownHead(repo)}, but your commits go to ${mention(branchAt(misplaced.ownBranch) ?? '')}.`,
      `${first}: ${instead}`,
      'The tool pair_commit does the same, also from a sandbox.',
    );
  }

  const journal = commits.length > 0 ? readJournal(repo) : undefined;
  for (const { path, program } of effects.filter(({ action }) => action === 'commit')) {
    const branch = journal?.summary(path)?.turns.find((share) => share.branch)?.branch;
    if (branch === undefined || branch === headBranch(repo)) continue;
    return refusal(
      `${program} would put the changes of the branch ${mention(branch)} in ${mention(path)} on ${shownHead(repo)}.`,
      `To commit only your own new lines: ${instead}`,
    );
  }
  return undefined;
}

/** Git keeps no reflog of a deleted branch, and the commits of a parked one are nowhere else. */
function removalOfPeersBranch({ plan, state, holds, suggest }: Call): Objection | undefined {
  for (const { name } of plan.branchRemovals ?? []) {
    const branch = branchNamed(readBranches(plan.repo), name);
    if (!branch || branch.isMerged || branch.base === branch.tip) continue;
    const peers = ownersOf(branch).filter((owner) => !holds.isOwn(owner));
    if (peers.length === 0) continue;
    const isHere = peers.some((peer) => presenceOf(state, peer).presence !== 'gone');
    return {
      verdict: isHere ? 'refuse' : 'ask',
      reasons: [`git branch would drop the commits of ${someOf(peers)} on ${mention(name)}.`],
      advice: [`If that branch was merged, this finds out, and then it can go: ${suggest('pull')}`],
      paths: [],
    };
  }
  return undefined;
}

function shownHead(repo: Repo): string {
  return mention(headBranch(repo) ?? 'HEAD');
}

async function pushOfHead({
  plan: { repo, pushes },
  branchAt,
  suggest,
}: Call): Promise<Objection | undefined> {
  const push = pushes.find(({ source, ownBranch }) => source === undefined && branchAt(ownBranch));
  const name = push && branchAt(push.ownBranch);
  if (!push || name === undefined) return undefined;
  const reason = `${push.program} would act on ${shownHead(repo)}, which is HEAD, but your commits are on ${mention(name)}.`;
  const branch = branchNamed(readBranches(repo), name);
  if (branch && !branch.isDeleted && lacksBranch(repo, name)) {
    return refusal(reason, `That was renamed or deleted. To see which: ${suggest('status')}`);
  }
  if (branch?.isMerged) {
    return refusal(
      reason,
      `That was merged. For further work: ${suggest('switch', '<new branch>')}`,
    );
  }
  const [settings, trunk] = [await readSettings(repo), headBranch(repo) ?? ''];
  const base = branch?.parent ?? upstreamOf(settings, trunk)?.name ?? trunk;
  const remote = remoteOf(settings, { name, trunk }) ?? 'origin';
  return refusal(
    reason,
    push.program === 'git push'
      ? `Instead: git push -u ${shellWord(remote)} ${shellWord(name)}`
      : `Once it is pushed, run this again with: --head ${shellWord(name)} --base ${shellWord(base)}`,
  );
}

async function pushOfPeersCommits({
  plan: { repo, pushes },
  holds,
}: Call): Promise<Objection | undefined> {
  const events = pushes.length > 0 ? recentCommits(holds.state) : undefined;
  if (!events || events.size === 0) return undefined;
  const head = headBranch(repo);
  const targetOf = ({ source, target }: Push) => target ?? source ?? head;
  const targets = pushes.map(targetOf);
  for (const push of pushes) {
    for (const commit of await unpushedCommits(repo, push.source ?? 'HEAD')) {
      const event = events.get(commit);
      const home = asString(event?.data?.branch) ?? head;
      if (!event || holds.isOwn(event.agent) || targets.includes(home)) continue;
      const reason = `${push.program} would publish ${commit.slice(0, 7)}, a commit by ${mention(event.agent)} on ${mention(home ?? 'HEAD')}, as a part of ${mention(targetOf(push) ?? 'HEAD')}.`;
      const advice = [
        `Wait until ${mention(home ?? 'HEAD')} is pushed, or ask its author to push it.`,
      ];
      return { verdict: 'ask', reasons: [reason], advice, paths: [] };
    }
  }
  return undefined;
}
