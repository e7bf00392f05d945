import type { Journal } from '../journal/journal';
import { attributeToCalls } from '../recording/authors';
import { recordAndTell } from '../recording/record';
import type { BeforeEvent, GuardAnswer, Objection } from './events';
import { keepWorking } from './lifecycle';
import { mayChangeAnything, type Plan, pathsOf, planCall } from './plan';
import {
  objectionToChanges,
  objectionToCommand,
  refusalOfPersonsCommand,
  rulingOn,
} from './ruling';
import {
  type AnnouncedCall,
  announceOrWait,
  announceUnknownEffect,
  isPlanOutdated,
  withdraw,
} from './waiting';

const MOST_REPLANS = 3;

/** Before a tool call: plans what it would do, waits for peers, records its files, and rules on it. */
export async function beforeTool(event: BeforeEvent): Promise<GuardAnswer> {
  let replans = 0;
  for (;;) {
    const plannedAt = Date.now();
    const plan = await planCall(event.call, event.cwd);
    if (!plan) return keepWorking(event);
    const refusal = refusalOfPersonsCommand(plan);
    if (refusal) return { ruling: refusal };

    const announced = await announceOrWait(event, plan);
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
    let objection = await objectionToCommand(event, plan, call);
    const journal = objection ? undefined : await recordTargets(call);
    if (journal) objection = await objectionToChanges(event, call, journal);
    if (objection) objections.set(call, objection);
  }
  return objections;
}

/** Records what the call may overwrite, so that it can be restored. Undefined when it changes no file. */
async function recordTargets({ scope, plan, agent }: AnnouncedCall): Promise<Journal | undefined> {
  const isWholeTree = mayChangeAnything(plan);
  if (!isWholeTree && plan.effects.length === 0) return undefined;
  const { journal } = await recordAndTell(scope, {
    paths: isWholeTree ? undefined : pathsOf(plan),
    attribute: attributeToCalls(scope, { starting: agent }),
  });
  return journal;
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
