import type { Journal } from '../journal/journal';
import { namesLeftFor } from '../state/participants/allowing';
import { namesOfSession } from '../state/participants/identify';
import { navigatedTask, navigatorReason } from '../state/participants/navigator';
import { peersOf } from '../state/participants/presence';
import type { BeforeEvent, GuardAnswer, Objection } from './events';
import { judgeHistory } from './history';
import { Holds } from './holds';
import { judge } from './judge';
import { type CheckoutPlan, describeCall, movesEveryone, type Plan } from './plan';
import { refuseOrAsk } from './refuse';
import type { AnnouncedCall } from './waiting';
import { historyObjection, objectionFrom, stateObjection, suggester } from './wording';

const ONLY_FOR_THE_PERSON = ['decide', 'pause'];

/** No pause or pass lifts this refusal, since these commands are what grants them. */
export function refusalOfPersonsCommand({ pairCommands }: Plan): GuardAnswer['ruling'] {
  if (!pairCommands.some((command) => ONLY_FOR_THE_PERSON.includes(command))) return undefined;
  const reason =
    'Pair refused this call. Only the person can run pair decide and pair pause. Tell them what you need.';
  return { verdict: 'refuse', reason };
}

/** What can be ruled on without the journal: harm to Pair's own files, or to a peer's commit or merge. */
export async function objectionToCommand(
  event: BeforeEvent,
  whole: Plan,
  { plan, state, agent }: AnnouncedCall,
): Promise<Objection | undefined> {
  const suggest = suggester(event.pairCommand);
  const [stateChange] = whole.stateChanges;
  if (stateChange) return stateObjection(stateChange, suggest);

  if (whole.signals.length > 0) {
    const { objectionToSignals } = await import('./signals');
    const objection = await objectionToSignals(
      whole.signals,
      state,
      namesOfSession(state, event.caller),
      suggest,
    );
    if (objection) return objection;
  }
  if (plan.stashUses.length > 0) {
    const { objectionToStashes } = await import('./stashes');
    const objection = await objectionToStashes(
      state,
      namesOfSession(state, event.caller),
      plan.stashUses,
    );
    if (objection) return objection;
  }
  if (!usesGit(plan)) return undefined;
  const names = namesOfSession(state, event.caller);
  const { branchFinder, objectionToBranchUse } = await import('./steering');
  const [holds, branchAt] = [new Holds(state, names), branchFinder(state, names)];
  const steering = await objectionToBranchUse({ plan, state, agent, holds, suggest, branchAt });
  if (steering || peersOf(state, agent).length === 0) return steering;

  const headChanges = plan.headChanges.filter(
    ({ program, ownBranch }) => program !== 'pair commit' || branchAt(ownBranch) === undefined,
  );
  const finding = await judgeHistory({ ...plan, headChanges }, holds);
  return finding && historyObjection(finding, state, suggest);
}

/** Harm to others' files and lines. The journal must have been brought up to date just before. */
export async function objectionToChanges(
  event: BeforeEvent,
  { plan, state, agent }: AnnouncedCall,
  journal: Journal,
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
  const holds = new Holds(state, namesOfSession(state, event.caller));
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
    const description = describeCall(event.call, event.cwd, scope.repo);
    ruling = (await refuseOrAsk(scope, event, { agent, description }, objection)) ?? ruling;
    if (ruling?.verdict === 'refuse') break;
  }
  return ruling;
}

function usesGit({ effects, headChanges, pushes }: CheckoutPlan): boolean {
  return (
    headChanges.length + pushes.length > 0 ||
    effects.some(({ program }) => program.startsWith('git'))
  );
}

function changesWorkingTree({ effects, headChanges }: CheckoutPlan, journal: Journal): boolean {
  return (
    headChanges.some(movesEveryone) ||
    effects.some(({ path }) => !journal.entry(path)?.basis.isIgnored)
  );
}
