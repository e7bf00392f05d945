import { waitForCommit } from '../journal/committing';
import type { Journal } from '../journal/journal';
import { mayHaveChangedSince } from '../journal/working-file';
import type { CallInFlight } from '../participants/call';
import { namesOfSession, participantNamed } from '../participants/identify';
import { peersOf } from '../participants/presence';
import type { Scope } from '../scope';
import { sleep } from '../sleep';
import type { State } from '../state/state';
import { updateState } from '../state/update';
import { navigatedTask, navigatorReason } from '../tasks/navigator';
import { MINUTE, SECOND } from '../text/format';
import { noteHook, startTurn } from './activity';
import { attributeToCalls } from './attribution';
import { scopeFor } from './checkouts';
import type { GuardAnswer, HostEvent } from './events';
import { Holds } from './holds';
import { judge } from './judge';
import { keepWorking } from './lifecycle';
import {
  type CheckoutPlan,
  describeCall,
  flightOf,
  mayChangeAnything,
  movesEveryone,
  type Plan,
  pathsOf,
  planCall,
} from './plan';
import { recordAndTell } from './record';
import { isBeingWritten, SAME_FILE_POLL_MS } from './turns';
import type { Objection } from './wording';

type BeforeEvent = HostEvent & { type: 'before-tool' };

const COMMIT_WAIT_MS = 5 * SECOND;
const BACKGROUND_MS = 30 * MINUTE;
const ONLY_FOR_THE_PERSON = ['decide', 'pause'];
const MOST_ELSEWHERE = 20;
const MOST_REPLANS = 3;

interface Entered {
  scope: Scope;
  plan: CheckoutPlan;
  state: State;
  agent: string;
}

export async function beforeTool(event: BeforeEvent): Promise<GuardAnswer> {
  for (let replans = 0; ; ) {
    const plannedAt = Date.now();
    const plan = await planCall(event.call, event.cwd);
    if (!plan) return keepWorking(event);
    if (plan.pairCommands.some((command) => ONLY_FOR_THE_PERSON.includes(command))) {
      const reason =
        'Pair refused this call. Only the person can run pair decide and pair pause. Tell them what you need.';
      return { ruling: { verdict: 'refuse', reason } };
    }
    const entered = await enterCheckouts(event, plan);
    if (!entered) {
      // A peer is writing the same file. What this call would do depends on the result.
      await sleep(SAME_FILE_POLL_MS);
      continue;
    }
    if (replans > 0 || !isOutdated(entered, plannedAt)) {
      const objections = await objectionsTo(event, plan, entered);
      // A slow peer is not waited for. Its new lines are missing from what was foreseen.
      const isSound =
        objections.size === 0 || replans === MOST_REPLANS || !isOutdated(entered, plannedAt);
      if (isSound) return decide(event, plan, entered, objections);
    }
    replans++;
  }
}

/** A peer's whole call can fit between the look at a file and the entry that makes peers wait. */
function isOutdated(entered: Entered[], plannedAt: number): boolean {
  const isShared = ({ state }: Entered) => state.participants.length > 1;
  return entered
    .filter(isShared)
    .some(({ plan }) =>
      plan.effects.some(
        (effect) => 'content' in effect && mayHaveChangedSince(plan.repo, effect.path, plannedAt),
      ),
    );
}

/** Shows the call to the peers before anything is read, so that two cannot pass on one file at once. */
async function enterCheckouts(event: BeforeEvent, plan: Plan): Promise<Entered[] | undefined> {
  const roots = plan.checkouts.map(({ repo }) => repo.root);
  const entered: Entered[] = [];
  for (const checkout of plan.checkouts) {
    const scope = scopeFor(checkout.repo);
    await waitForCommit(scope, COMMIT_WAIT_MS);
    const gitBefore =
      checkout.headChanges.length > 0
        ? await (await import('./history')).gitPosition(scope.repo)
        : undefined;
    const entry = await updateState(scope, (draft) => {
      const participant = noteHook(draft, event);
      const { name, activity } = participant;
      startTurn(participant, draft.now);
      const others = roots.filter((root) => root !== draft.repo.root);
      if (others.length > 0)
        activity.elsewhere = [...new Set([...(activity.elsewhere ?? []), ...others])].slice(
          -MOST_ELSEWHERE,
        );

      const call: CallInFlight = { ...flightOf(event.callId, draft.now, checkout), gitBefore };
      if (isBeingWritten(draft, name, call.paths)) return undefined;
      const earlier = activity.calls
        .filter(({ id }) => id !== call.id)
        .map((each): CallInFlight => ({ ...each, isDoubted: true }));
      activity.calls = [...earlier, call];
      return { scope, plan: checkout, state: draft, agent: name };
    });
    if (!entry) {
      await withdraw(event, entered);
      return undefined;
    }
    entered.push(entry);
  }
  return entered;
}

async function objectionsTo(event: BeforeEvent, plan: Plan, entered: Entered[]) {
  const objections = new Map<Entered, Objection>();
  for (const checkout of entered) {
    const objection = await objectionIn(event, plan, checkout);
    if (objection) objections.set(checkout, objection);
  }
  return objections;
}

async function decide(
  event: BeforeEvent,
  plan: Plan,
  entered: Entered[],
  objections: Map<Entered, Objection>,
): Promise<GuardAnswer> {
  let ruling: GuardAnswer['ruling'];
  for (const [{ scope, agent }, objection] of objections) {
    const description = describeCall(event.call, event.cwd, scope.repo);
    ruling =
      (await (await import('./refuse')).ruleOn(scope, event, { agent, description }, objection)) ??
      ruling;
    if (ruling?.verdict !== 'refuse') continue;
    await withdraw(event, entered);
    return { ruling };
  }
  for (const checkout of entered) await launch(event, plan, checkout);
  return { ruling };
}

async function objectionIn(
  event: BeforeEvent,
  whole: Plan,
  entered: Entered,
): Promise<Objection | undefined> {
  const { scope, plan, state, agent } = entered;
  const words = async () => {
    const wording = await import('./wording');
    return { ...wording, suggest: wording.suggester(event.pairCommand) };
  };
  const [stateChange] = whole.stateChanges;
  if (stateChange) {
    const { stateObjection, suggest } = await words();
    return stateObjection(stateChange, suggest);
  }

  const holds = () => new Holds(state, namesOfSession(state, event.caller));
  const inHistory =
    usesGit(plan) &&
    // After a commit of its own, HEAD is no longer what it is now.
    !whole.pairCommands.includes('commit') &&
    peersOf(state, agent).length > 0 &&
    (await (await import('./history')).judgeHistory(plan, holds()));
  if (inHistory) {
    const { historyObjection, suggest } = await words();
    return historyObjection(inHistory, state, suggest);
  }

  const isWholeTree = mayChangeAnything(plan);
  if (!isWholeTree && plan.effects.length === 0) return undefined;
  const attribute = attributeToCalls(scope, { starting: agent });
  const { journal } = await recordAndTell(scope, {
    paths: isWholeTree ? undefined : pathsOf(plan),
    attribute,
  });

  const task = changesWorkingTree(plan, journal) ? navigatedTask(state, event.caller) : undefined;
  if (task) {
    const advice = `Put what you want changed in your review, or exchange roles: ${(await words()).suggest('task', 'swap', '--text', '<hand-off note>')}`;
    return {
      verdict: 'refuse',
      reasons: [`${navigatorReason(task)}.`],
      advice: [advice],
      paths: [],
    };
  }
  const findings = await judge(plan, journal, holds(), agent);
  if (findings.length === 0) return undefined;
  const { objectionFrom, suggest } = await words();
  return objectionFrom(findings, plan, state, suggest);
}

function usesGit({ effects, headChanges }: CheckoutPlan): boolean {
  return headChanges.length > 0 || effects.some(({ program }) => program.startsWith('git'));
}

function changesWorkingTree({ effects, headChanges }: CheckoutPlan, journal: Journal): boolean {
  return (
    headChanges.some(movesEveryone) ||
    effects.some(({ path }) => !journal.entry(path)?.basis.isIgnored)
  );
}

/** A call counts as unknown only once the tree is recorded, or it would be blamed for the past. */
async function launch(
  event: BeforeEvent,
  whole: Plan,
  { scope, plan, agent }: Entered,
): Promise<void> {
  if (!mayChangeAnything(plan)) return;
  await updateState(scope, (draft) => {
    const activity = participantNamed(draft, agent)?.activity;
    const call = activity?.calls.find(({ id }) => id === event.callId);
    if (call) call.isUnknown = true;
    if (!activity || !whole.runsInBackground) return;
    const isDetached = event.call.type === 'shell' && !event.call.isBackground;
    const hadDetached = activity.hasDetached && (activity.backgroundUntil ?? 0) > draft.now;
    activity.hasDetached = isDetached || hadDetached;
    activity.backgroundUntil = draft.now + BACKGROUND_MS;
  });
}

async function withdraw(event: BeforeEvent, entered: Entered[]): Promise<void> {
  for (const { scope, agent } of entered) {
    await updateState(scope, (draft) => {
      const activity = participantNamed(draft, agent)?.activity;
      if (activity) activity.calls = activity.calls.filter(({ id }) => id !== event.callId);
    });
  }
}
