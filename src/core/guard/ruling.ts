import type { Journal } from '../journal/journal';
import { namesLeftFor } from '../state/participants/allowing';
import { namesOfSession } from '../state/participants/identify';
import { navigatedTask, navigatorReason } from '../state/participants/navigator';
import { peersOf } from '../state/participants/presence';
import { describeCall } from './describe-call';
import type { BeforeEvent, GuardAnswer, Objection } from './events';
import { judgeHistory } from './history';
import { Holds } from './holds';
import { judge } from './judge';
import { type CheckoutPlan, movesEveryone, type Plan } from './plan';
import { refuseOrAsk } from './refuse';
import { objectionToReverts } from './reverts';
import { objectionToUnrecorded } from './unrecorded';
import type { AnnouncedCall } from './waiting';
import {
  historyObjection,
  objectionFrom,
  type Suggest,
  stateObjection,
  suggester,
} from './wording';

const ONLY_FOR_THE_PERSON = ['decide', 'pause'];

/** No pause or pass lifts this refusal, since these commands are what grants them. */
export function refusalOfPersonsCommand({ pairCommands }: Plan): GuardAnswer['ruling'] {
  if (!pairCommands.some((command) => ONLY_FOR_THE_PERSON.includes(command))) return undefined;
  const reason =
    'Pair refused this call. Only the person can run pair decide and pair pause. Tell them what you need.';
  return { verdict: 'refuse', reason };
}

/**
 * All that speaks against the call in one checkout, so that whoever allows it has heard all of it.
 * The journal must have been brought up to date just before, and is absent if no file would change.
 */
export async function objectionTo(
  event: BeforeEvent,
  whole: Plan,
  call: AnnouncedCall,
  journal: Journal | undefined,
): Promise<Objection | undefined> {
  const { plan, state, agent } = call;
  const suggest = suggester(event.pairCommand);
  const names = namesOfSession(state, event.caller);
  const holds = new Holds(state, names);
  const activities = state.participants.flatMap(
    ({ name, activity }) => (holds.isOwn(name) && activity) || [],
  );
  const [stateChange] = whole.stateChanges;
  const hasPeers = peersOf(state, agent).length > 0;

  const found = [
    stateChange && stateObjection(stateChange, suggest),
    hasPeers &&
      whole.signals.length > 0 &&
      (await (await import('./signals')).objectionToSignals(whole.signals, state, names, suggest)),
    plan.stashUses.length > 0 &&
      (await (await import('./stashes')).objectionToStashes(state, names, plan.stashUses)),
    usesGit(plan) && (await objectionToGit(call, names, holds, suggest)),
    journal && (await objectionToChanges(event, call, journal, holds)),
    hasPeers && (await objectionToReverts(plan, state, holds, suggest)),
    await objectionToUnrecorded(plan, activities),
  ].filter((each) => typeof each === 'object');
  const first = found.find(({ verdict }) => verdict === 'refuse') ?? found[0];
  return (
    first && {
      ...first,
      reasons: [...new Set([first, ...found].flatMap(({ reasons }) => reasons))],
    }
  );
}

/** A use of branches that does not fit a shared checkout, or harm to a peer's commit or merge. */
async function objectionToGit(
  { plan, state, agent }: AnnouncedCall,
  names: Set<string>,
  holds: Holds,
  suggest: Suggest,
): Promise<Objection | undefined> {
  const { branchFinder, objectionToBranchUse } = await import('./steering');
  const branchAt = branchFinder(state, names);
  const steering = await objectionToBranchUse({ plan, state, agent, holds, suggest, branchAt });
  if (steering || peersOf(state, agent).length === 0) return steering;

  const headChanges = plan.headChanges.filter(
    ({ program, ownBranch }) => program !== 'pair commit' || branchAt(ownBranch) === undefined,
  );
  const finding = await judgeHistory({ ...plan, headChanges }, holds);
  return finding && historyObjection(finding, state, suggest);
}

/** Harm to others' files and lines. */
async function objectionToChanges(
  event: BeforeEvent,
  { plan, state, agent }: AnnouncedCall,
  journal: Journal,
  holds: Holds,
): Promise<Objection | undefined> {
  const suggest = suggester(event.pairCommand);
  const task = changesWorkingTree(plan, journal) ? navigatedTask(state, event.caller) : undefined;
  if (task) {
    const advice = `Put what you want changed in your review, or exchange roles: ${suggest('task', 'swap', '--text', '<hand-off note>')}`;
    return {
      verdict: 'refuse',
      reasons: [`${navigatorReason(task)}.`],
      advice: [advice],
      paths: [],
    };
  }
  const findings = await judge(plan, journal, holds, agent);
  if (findings.length === 0) return undefined;
  const objection = objectionFrom(findings, plan, state, suggest);
  const left = namesLeftFor(state, [agent]).filter((name) =>
    findings.some(({ holder, act }) => holder === name && act === 'commit'),
  );
  if (left.length > 0) {
    const command = suggest('commit', '--by', [agent, ...left].join(','), '-m', '<message>');
    objection.advice.unshift(
      `If you were asked to commit the finished chats' work too: ${command}`,
    );
  }
  return objection;
}

/** The answer to a call from the objections in each checkout. The first refusal decides. */
export async function rulingOn(
  event: BeforeEvent,
  objections: Map<AnnouncedCall, Objection>,
): Promise<GuardAnswer['ruling']> {
  let ruling: GuardAnswer['ruling'];
  for (const [{ scope, agent }, objection] of objections) {
    const description = describeCall(event, scope.repo);
    ruling = (await refuseOrAsk(scope, event, { agent, description }, objection)) ?? ruling;
    if (ruling?.verdict === 'refuse') break;
  }
  return ruling;
}

function usesGit({ effects, headChanges, pushes, branchRemovals = [] }: CheckoutPlan): boolean {
  return (
    headChanges.length + pushes.length + branchRemovals.length > 0 ||
    effects.some(({ program }) => program.startsWith('git'))
  );
}

function changesWorkingTree({ effects, headChanges }: CheckoutPlan, journal: Journal): boolean {
  return (
    headChanges.some(movesEveryone) ||
    effects.some(({ path, isInScript }) => !isInScript && !journal.entry(path)?.basis.isIgnored)
  );
}
