import { toPairError } from '../base/errors';
import { silentScope } from '../base/repo';
import { type Journal, readJournal } from '../journal/journal';
import { attributeToCalls } from '../recording/authors';
import { recordAndTell, recordChanges } from '../recording/record';
import { nameOf } from '../state/participants/identify';
import { readState } from '../state/update';
import type { BeforeEvent, GuardAnswer, Objection } from './events';
import { keepWorking } from './lifecycle';
import { pausedUntil } from './overrule';
import { mayChangeAnything, type Plan, pathsOf, planCall } from './plan';
import { objectionTo, refusalOfPersonsCommand, rulingOn } from './ruling';
import {
  type AnnouncedCall,
  announceOrWait,
  announceUnknownEffect,
  committerIn,
  isPlanOutdated,
  waitForCommits,
  withdraw,
} from './waiting';
import { hiddenLinesRefusal } from './wording';

const MOST_REPLANS = 3;

/** Before a tool call: plans what it would do, waits for peers, records its files, and rules on it. */
export async function beforeTool(event: BeforeEvent): Promise<GuardAnswer> {
  try {
    return await announceAndRule(event);
  } catch (error) {
    const ruling = await ruleWithoutWriting(event, error).catch(() => undefined);
    if (!ruling) throw error;
    (await import('./health')).recordFault(event.cwd, event.caller.session?.host ?? '', error);
    return { ruling };
  }
}

async function announceAndRule(event: BeforeEvent): Promise<GuardAnswer> {
  let replans = 0;
  for (let isFirst = true; ; isFirst = false) {
    const plannedAt = Date.now();
    const plan = await planCall(event.call, event.cwd);
    if (!plan) return keepWorking(event);
    const refusal = refusalOfPersonsCommand(plan);
    if (refusal) return { ruling: refusal };

    const wait = isFirst ? await waitForCommits(plan) : undefined;
    if (wait?.hidden.length)
      return { ruling: hiddenLinesRefusal(wait.committer ?? '', wait.hidden) };
    const announced = !wait?.hasWaited && (await announceOrWait(event, plan));
    if (!announced) continue;

    // An outdated plan lacks a peer's newest lines, and so would seem to remove them.
    if (replans > 0 || !isPlanOutdated(announced, plannedAt)) {
      const objections = await findObjections(event, plan, announced);
      const isFinal =
        objections.size === 0 || replans === MOST_REPLANS || !isPlanOutdated(announced, plannedAt);
      if (isFinal) return conclude(event, plan, announced, objections);
    }
    replans++;
  }
}

async function findObjections(event: BeforeEvent, plan: Plan, announced: AnnouncedCall[]) {
  const objections = new Map<AnnouncedCall, Objection>();
  for (const call of announced) {
    const objection = await findObjection(event, plan, call);
    if (objection) objections.set(call, objection);
  }
  return objections;
}

async function findObjection(
  event: BeforeEvent,
  whole: Plan,
  call: AnnouncedCall,
  isDryRun = false,
) {
  const objection = await objectionTo(event, whole, call, await recordTargets(call, isDryRun));
  if (call.plan.pushes.length === 0 || objection?.verdict === 'refuse') return objection;
  return (await import('./unreviewed')).objectionToPush(call, event.pairCommand, objection);
}

/** Records what the call may overwrite, so that it can be restored. Undefined when it changes no file. */
async function recordTargets(
  { scope, plan, agent }: AnnouncedCall,
  isDryRun = false,
): Promise<Journal | undefined> {
  const mayChangeAll = mayChangeAnything(plan);
  if (!mayChangeAll && plan.effects.length === 0) return undefined;
  // While a commit's hooks run, others' lines may be hidden, and would be reported as lost.
  const isWholeTree = mayChangeAll && (await committerIn(scope.repo)) === undefined;
  if (!isWholeTree && plan.effects.length === 0) return readJournal(scope.repo);
  const options = {
    paths: isWholeTree ? undefined : pathsOf(plan),
    mayUseWatch: true,
    attribute: attributeToCalls(scope, { starting: agent }),
  };
  const recording = isDryRun
    ? recordChanges(scope, { ...options, isDryRun })
    : recordAndTell(scope, { ...options, hasWaited: true });
  return (await recording).journal;
}

async function conclude(
  event: BeforeEvent,
  plan: Plan,
  announced: AnnouncedCall[],
  objections: Map<AnnouncedCall, Objection>,
): Promise<GuardAnswer> {
  const ruling = await rulingOn(event, objections);
  if (ruling?.verdict === 'refuse') await withdraw(event, announced);
  else for (const call of announced) await announceUnknownEffect(event, plan, call);
  return { ruling };
}

/** On a full disk nothing can be stored, but whose work is whose can still be read. */
async function ruleWithoutWriting(
  event: BeforeEvent,
  error: unknown,
): Promise<GuardAnswer['ruling']> {
  const { code, message } = toPairError(error);
  const whole = code === 'storage' ? await planCall(event.call, event.cwd) : undefined;
  if (!whole) return undefined;
  for (const plan of whole.checkouts) {
    const scope = silentScope(plan.repo);
    const state = readState(scope);
    const call = { scope, plan, state, agent: nameOf(state, event.caller) ?? '' };
    const objection = await findObjection(event, whole, call, true);
    if (!objection || pausedUntil(scope) !== undefined) continue;
    const { verdict, reasons } = objection;
    const fault = `Pair cannot record anything now, so tell the person: ${message}`;
    if (verdict === 'ask' && event.canAsk)
      return { verdict, reason: `Pair: ${reasons.join(' ')} ${message}` };
    return { verdict: 'refuse', reason: ['Pair refused this call.', ...reasons, fault].join('\n') };
  }
  return undefined;
}
