import { clip } from '../base/format';
import { isObject, isString } from '../base/json';
import type { Repo } from '../base/repo';
import { word } from '../base/safe-text';
import { operationInProgress } from '../git/folders';
import { headAt, headStamp } from '../git/head';
import { currentBranch } from '../git/revisions';
import { readJournal } from '../journal/journal';
import type { HeadChange } from '../shell/model/effects';
import type { BoardEvent, EventDraft } from '../state/board/event';
import { type CallInFlight, type GitPosition, PAIR_ITSELF } from '../state/model/participant';
import type { State } from '../state/model/state';
import { recentCommits, recentEvents } from '../state/participants/commits';
import { tasksDrivenBy } from '../state/participants/driver';
import { peersOf, presenceOf } from '../state/participants/presence';
import { undoingSteps } from './head-steps';
import { type Holds, type Ruling, rulingFor } from './holds';
import type { CheckoutPlan } from './plan';

// All agents share one HEAD, and git does not know which of them moved it. The board does: each
// stopped merge is posted there, and each commit and switch while a peer is present.

const ENDS_OPERATION = /^git (merge|cherry-pick|revert|am)$/;

/** A peer's commit that a call would undo, or its unfinished merge that a call would disturb. */
export interface HistoryFinding {
  verdict: 'refuse' | 'ask';
  holder: string;
  program: string;
  commit?: string;
  operation?: string;
}

export async function gitPosition(repo: Repo): Promise<GitPosition> {
  return { head: await headAt(repo, headStamp(repo)), operation: operationInProgress(repo) };
}

/** The events by which peers learn what a finished call has done to HEAD. */
export async function headEvents(
  state: State,
  agent: string,
  call: CallInFlight,
): Promise<EventDraft[]> {
  const { repo } = state;
  const before = call.gitBefore;
  const now = await gitPosition(repo);
  const hasMoved = now.head !== before?.head;
  const peers = peersOf(state, agent).map(({ name }) => name);

  if (now.operation !== undefined) {
    if (!hasMoved && before?.operation !== undefined) return [];
    // It is likely to be over before an idle peer would read of it.
    const working = peers.filter((name) => presenceOf(state, name).presence === 'working');
    const text = `A ${now.operation} by ${word(agent)} has stopped midway.`;
    const avoid =
      now.operation === 'rebase' ? 'change no tracked file' : 'stage and commit nothing';
    const advice = `${text} While git status shows it, ${avoid}.`;
    return [
      { ...notice(text), data: { stopped: { agent, ...now } } },
      ...working.map((name) => ({ ...notice(advice, name), data: { during: now.operation } })),
    ];
  }
  // A review must hold a driver's commits, even if nobody else is here yet.
  const isDriving = hasMoved && tasksDrivenBy(state, agent).length > 0;
  if (peers.length === 0 && !isDriving) return [];
  const switching = await describeSwitch(repo, agent, call, hasMoved);
  const events = switching === undefined ? [] : peers.map((name) => notice(switching, name));
  const isPosted = () => recentCommits(state, call.started).has(now.head);
  const moved = { from: before?.head, to: now.head };
  if (call.commits && hasMoved && !isPosted()) {
    const text = `committed ${now.head.slice(0, 7)} with git`;
    events.push({ agent, kind: 'commit', text, data: { commit: now.head, ...moved } });
  } else if (isDriving && call.isGit) {
    const text = `moved HEAD to ${now.head.slice(0, 7)} with git`;
    events.push({ agent, kind: 'commit', text, data: moved });
  }
  return events;
}

function notice(text: string, to?: string): EventDraft {
  return { agent: PAIR_ITSELF, kind: 'notice', text, to };
}

async function describeSwitch(repo: Repo, agent: string, call: CallInFlight, hasMoved: boolean) {
  const { newBranch, switchesTo } = call;
  if (newBranch === undefined && switchesTo === undefined) return undefined;
  const branch = await currentBranch(repo);
  const shown = branch === undefined ? 'a detached HEAD' : `the branch ${word(clip(branch, 100))}`;
  if (switchesTo !== undefined) {
    const hasSwitched = hasMoved || branch === switchesTo;
    return hasSwitched ? `${word(agent)} switched the checkout to ${shown}.` : undefined;
  }
  return branch === newBranch
    ? `${word(agent)} created ${shown} at HEAD, and switched the checkout to it. No file changed.`
    : undefined;
}

export async function judgeHistory(
  plan: CheckoutPlan,
  holds: Holds,
): Promise<HistoryFinding | undefined> {
  const now = await gitPosition(plan.repo);
  if (now.operation === undefined) return undoneCommit(plan, now.head, holds);

  const program = disturbanceIn(plan);
  const stop = program === undefined ? undefined : stopAt(holds.state, now);
  if (!stop || program === undefined) return undefined;
  const verdict = verdictOn(stop.holder, stop.event, holds);
  const { operation } = now;
  return verdict === 'allow' ? undefined : { verdict, holder: stop.holder, program, operation };
}

function verdictOn(holder: string, { ts }: BoardEvent, holds: Holds): Ruling {
  if (holds.isOwn(holder)) return 'allow';
  return rulingFor(holds.onLines(holder, Date.parse(ts), 'commit'), 'commit');
}

async function undoneCommit(
  plan: CheckoutPlan,
  head: string,
  holds: Holds,
): Promise<HistoryFinding | undefined> {
  if (!plan.headChanges.some(({ kind }) => kind === 'amend' || kind === 'reset')) return undefined;
  const events = recentCommits(holds.state);
  if (events.size === 0) return undefined;
  // With nothing to commit, `pair commit` fails, and the steps after it find HEAD where it was.
  const mayHaveWork = plan.isUnknown || plan.effects.length > 0 || hasWork(plan.repo, holds);
  const changes = plan.headChanges.filter((change) => mayHaveWork || isByGit(change));

  let asking: HistoryFinding | undefined;
  for await (const { program, commits } of undoingSteps(plan.repo, head, changes)) {
    for (const commit of commits) {
      const event = events.get(commit);
      const verdict = event && verdictOn(event.agent, event, holds);
      if (!event || !verdict || verdict === 'allow') continue;
      const finding = { verdict, holder: event.agent, program, commit };
      if (verdict === 'refuse') return finding;
      asking ??= finding;
    }
  }
  return asking;
}

function hasWork(repo: Repo, holds: Holds): boolean {
  return readJournal(repo)
    .summaries()
    .some(({ turns }) => turns.some(({ author, branch }) => holds.isOwn(author) && !branch));
}

function isByGit({ program }: HeadChange): boolean {
  return !program.startsWith('pair ');
}

function disturbanceIn({ effects, headChanges }: CheckoutPlan): string | undefined {
  const effect = effects.find(
    ({ action, program }) => action === 'stage' || ENDS_OPERATION.test(program),
  );
  return (headChanges.find(isByGit) ?? effect)?.program;
}

/** Who left git at this very point. */
function stopAt(state: State, { head, operation }: GitPosition) {
  const event = recentEvents(state, /"stopped"/).findLast(({ data }) => data?.stopped);
  const stop = event?.data?.stopped;
  if (!event || !isObject(stop) || !isString(stop.agent)) return undefined;
  return stop.head === head && stop.operation === operation
    ? { holder: stop.agent, event }
    : undefined;
}
