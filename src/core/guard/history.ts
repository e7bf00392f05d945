import { clip } from '../base/format';
import { isObject, isString } from '../base/json';
import type { Repo } from '../base/repo';
import { word } from '../base/safe-text';
import { operationInProgress } from '../git/folders';
import { headAt, headStamp, isObjectId } from '../git/head';
import { currentBranch, mergeBase, objectNamed } from '../git/revisions';
import type { HeadChange } from '../shell/model/effects';
import type { BoardEvent, EventDraft } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { type CallInFlight, type GitPosition, PAIR_ITSELF } from '../state/model/participant';
import type { State } from '../state/model/state';
import { peersOf, presenceOf } from '../state/participants/presence';
import { type Holds, rulingFor } from './holds';
import type { CheckoutPlan } from './plan';

// All agents share one HEAD, and git does not know which of them moved it. The board does: each
// stopped merge is posted there, and each commit and switch while a peer is present.

const LOOK_BACK_BYTES = 256 * 1024;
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
  if (peers.length === 0) return [];
  const switching = await describeSwitch(repo, agent, call, hasMoved);
  const events = switching === undefined ? [] : peers.map((name) => notice(switching, name));
  const isPosted = () => recentCommits(repo).some(({ data }) => data?.commit === now.head);
  if (call.commits && hasMoved && !isPosted()) {
    const text = `committed ${now.head.slice(0, 7)} with git`;
    events.push({ agent, kind: 'commit', text, data: { commit: now.head } });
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
  const verdictOn = (holder: string, { ts }: BoardEvent) =>
    holds.isOwn(holder)
      ? 'allow'
      : rulingFor(holds.onLines(holder, Date.parse(ts), 'commit'), 'commit');

  if (now.operation !== undefined) {
    const program = disturbanceIn(plan);
    const stop = program === undefined ? undefined : stopAt(plan.repo, now);
    if (!stop || program === undefined) return undefined;
    const verdict = verdictOn(stop.holder, stop.event);
    const { operation } = now;
    return verdict === 'allow' ? undefined : { verdict, holder: stop.holder, program, operation };
  }

  const change = plan.headChanges.find(({ kind }) => kind !== 'new-branch');
  if (change?.kind !== 'amend' && change?.kind !== 'reset') return undefined;
  const latest = new Map(recentCommits(plan.repo).map((event) => [event.agent, event]));
  for (const [holder, event] of latest) {
    const commit = String(event.data?.commit);
    const verdict = verdictOn(holder, event);
    if (verdict !== 'allow' && (await wouldUndo(change, now.head, commit))) {
      return { verdict, holder, program: change.program, commit };
    }
  }
  return undefined;
}

function disturbanceIn({ effects, headChanges }: CheckoutPlan): string | undefined {
  const effect = effects.find(
    ({ action, program }) => action === 'stage' || ENDS_OPERATION.test(program),
  );
  return (headChanges[0] ?? effect)?.program;
}

/** Who left git at this very point. */
function stopAt(repo: Repo, { head, operation }: GitPosition) {
  const event = recentEvents(repo, /"stopped"/).findLast(({ data }) => data?.stopped);
  const stop = event?.data?.stopped;
  if (!event || !isObject(stop) || !isString(stop.agent)) return undefined;
  return stop.head === head && stop.operation === operation
    ? { holder: stop.agent, event }
    : undefined;
}

async function wouldUndo({ repo, kind, to }: HeadChange, head: string, commit: string) {
  if (kind === 'amend') return commit === head;
  if (to === undefined) return false;
  const [target, found] = await Promise.all(
    [to, commit].map((revision) => objectNamed(repo, revision, 'commit')),
  );
  if (target === undefined || found === undefined) return false;
  const isIn = async (tip: string) => (await mergeBase(repo, commit, tip)) === commit;
  return (await isIn(head)) && !(await isIn(target));
}

function recentCommits(repo: Repo): BoardEvent[] {
  return recentEvents(repo, /"commit"/).filter(
    ({ kind, data }) => kind === 'commit' && isObjectId(String(data?.commit)),
  );
}

function recentEvents(repo: Repo, hint: RegExp): BoardEvent[] {
  return readBoard(repo, (board) =>
    Array.from(board.forwards(board.offsetBack(LOOK_BACK_BYTES), hint), ({ event }) => event),
  );
}
