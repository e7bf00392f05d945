import { asString } from '../../base/json';
import { word } from '../../base/safe-text';
import { type BoardEvent, compareEvents, writtenAt } from '../board/event';
import { isAnyPerson, personBeside } from '../model/participant';
import { type Fingerprint, type Resolution, type Step, stepOf, type Verdict } from './step';
import { isOpen, pendingReview, type Task, type TaskSummary, type TimelineEntry } from './task';

const OBJECTIONS_TO_ESCALATE = 3;

/** A task from its events. The order in which they arrived makes no difference. */
export function foldTask(events: readonly BoardEvent[]): Task | undefined {
  let task: TaskSummary | undefined;
  const timeline: TimelineEntry[] = [];

  for (const event of events.toSorted(compareEvents)) {
    const stored = stepOf(event);
    if (!stored) continue;
    const { step } = stored;
    // Two checkouts can each take a step that excludes the other. The later one is void.
    if (task ? objectionTo(task, event.agent, step) : step.type !== 'add') continue;
    task = task ? applyStep(task, step, event) : newTask(stored.task, step, event);
    const { id, agent: by, text, attachments } = event;
    const { round, state, driver, updated: at } = task;
    const head = asString(event.data?.head);
    timeline.push({ event: id, at, by, round, step, state, driver, head, text, attachments });
  }
  return task && { ...task, timeline };
}

export function newTask(id: string, step: Step, event: BoardEvent): TaskSummary {
  const { title, driver, navigator, validate, isReviewOnly } = step as Step & { type: 'add' };
  const created = writtenAt(event) || 0;
  return {
    id,
    title,
    creator: event.agent,
    created,
    updated: created,
    state: 'sent',
    driver,
    navigator: navigator === driver ? undefined : navigator,
    validate,
    isReviewOnly,
    round: 1,
    objections: 0,
    driverTurns: 0,
  };
}

/** The step must be one that `objectionTo` allows. */
export function applyStep(task: TaskSummary, step: Step, event: BoardEvent): TaskSummary {
  const updated = writtenAt(event) || task.updated;
  const changes = changesFor(task, step, event);
  const wasJudged = ['changes requested', 'approved', 'failed'].includes(task.state);
  const isResumed =
    changes.state === 'working' || changes.state === 'reviewing' || changes.state === 'done';
  const round = wasJudged && isResumed ? task.round + 1 : task.round;
  return { ...task, ...changes, updated, round };
}

function changesFor(task: TaskSummary, step: Step, event: BoardEvent): Partial<TaskSummary> {
  switch (step.type) {
    case 'add':
      return {};
    case 'take':
      return step.role === 'driver'
        ? takeAsDriver(task, event.agent)
        : takeAsNavigator(task, event.agent);
    case 'done':
      return { state: 'done', reported: step.tested };
    case 'ask':
      return {
        state: 'reviewing',
        review: {
          kind: step.kind,
          reviewer: step.reviewer,
          diff: step.diff && dated(step.diff, event),
          paths: event.refs,
        },
        hasSentDiff: task.hasSentDiff || step.kind === 'implementation' || undefined,
        reported: step.kind === 'implementation' ? step.tested : task.reported,
        driverTurns: task.driverTurns + 1,
      };
    case 'answer':
      return afterVerdict(task, step.verdict, event);
    case 'resolve':
      return { ...afterResolution(task, step.resolution), escalation: undefined, objections: 0 };
    case 'check':
      return {
        checked: { command: step.command, exitCode: step.exitCode, diff: dated(step.diff, event) },
      };
    case 'fail':
      return { state: 'failed', escalation: undefined };
    case 'swap':
      return { ...FRESH_DRIVER, driver: task.navigator, navigator: task.driver };
    case 'archive':
      return { isArchived: true, escalation: undefined };
    case 'clear':
      return { isCleared: true };
  }
}

/** Release 0.2.0 gave a fingerprint no time of its own. */
function dated(fingerprint: Fingerprint, event: BoardEvent): Fingerprint {
  return { ...fingerprint, at: fingerprint.at ?? writtenAt(event) };
}

const FRESH_DRIVER: Partial<TaskSummary> = {
  state: 'working',
  driverTurns: 0,
  review: undefined,
  reported: undefined,
  checked: undefined,
};

function takeAsDriver(task: TaskSummary, driver: string): Partial<TaskSummary> {
  if (driver !== task.driver) return { ...FRESH_DRIVER, driver };
  return pendingReview(task) ? {} : { state: 'working' };
}

/** A new navigator inherits the review that the old one left unanswered. */
function takeAsNavigator(task: TaskSummary, navigator: string): Partial<TaskSummary> {
  const review = pendingReview(task);
  const inherits = review !== undefined && review.reviewer === task.navigator;
  return { navigator, review: inherits ? { ...review, reviewer: navigator } : task.review };
}

function afterVerdict(
  task: TaskSummary,
  verdict: Verdict,
  event: BoardEvent,
): Partial<TaskSummary> {
  const isImplementation = task.review?.kind === 'implementation';
  // To adjust a plan is to go ahead with changes. Adjusted code needs another look.
  if (verdict === 'agree' || (verdict === 'adjust' && !isImplementation)) {
    return { ...accepted(task), objections: 0 };
  }
  const objections = task.objections + (verdict === 'object' ? 1 : 0);
  if (verdict !== 'escalate' && objections < OBJECTIONS_TO_ESCALATE) {
    return { state: 'changes requested', objections };
  }
  const cause = verdict === 'escalate' ? 'escalated' : `objected ${objections} times`;
  const reason = `${event.agent} ${cause}.`;
  return { objections, escalation: { event: event.id, at: writtenAt(event) || 0, reason } };
}

function accepted(task: TaskSummary): Partial<TaskSummary> {
  const isFinal =
    task.review?.kind === 'implementation' || (task.isReviewOnly && !task.hasSentDiff);
  return { state: isFinal ? 'approved' : 'working' };
}

function afterResolution(task: TaskSummary, resolution: Resolution): Partial<TaskSummary> {
  if (resolution === 'approve') return accepted(task);
  return { state: resolution === 'stop' ? 'failed' : 'changes requested' };
}

type StepOf<Type extends Step['type']> = Step & { type: Type };
/** Each gives the reason against a step, or a false value when it has none. */
type Objection = string | false | undefined;

/** Why `by` may not take this step now. Undefined when it may. */
export function objectionTo(task: TaskSummary, by: string, step: Step): string | undefined {
  if (task.isArchived)
    return step.type === 'clear' && isAnyPerson(by) ? undefined : 'it is archived';
  // Ending the task ends its decision, which no other checkout's person may do.
  const isPersonEnding =
    by === personBeside(task.driver ?? '') && (step.type === 'archive' || step.type === 'fail');
  if (task.escalation && step.type !== 'resolve' && !isPersonEnding) {
    return "it waits for the person's decision";
  }
  return objectionByType(task, by, step) || undefined;
}

function objectionByType(task: TaskSummary, by: string, step: Step): Objection {
  switch (step.type) {
    case 'add':
      return 'it exists already';
    case 'take':
      return againstTake(task, by, step);
    case 'done':
      return notDriver(task, by) || underReview(task) || closed(task);
    case 'ask':
      return againstAsk(task, by, step);
    case 'answer':
      return againstAnswer(task, by);
    case 'resolve':
      if (!task.escalation) return 'it waits for no decision';
      return by !== personBeside(task.driver ?? '') && "that is for the driver's person to decide";
    case 'check':
      return notDriver(task, by);
    case 'fail':
      return (!isAnyPerson(by) && notDriver(task, by)) || closed(task);
    case 'swap':
      return againstSwap(task, by);
    case 'archive':
      return againstArchive(task, by);
    case 'clear':
      return 'it is not archived';
  }
}

function notDriver({ driver }: TaskSummary, by: string): Objection {
  if (driver === undefined) return 'it has no driver. Take it first';
  return by !== driver && `its driver is ${word(driver)}`;
}

function underReview(task: TaskSummary): Objection {
  const review = pendingReview(task);
  return review && `it waits for the verdict of ${word(review.reviewer)}`;
}

function closed(task: TaskSummary): Objection {
  return !isOpen(task) && `it is ${task.state}`;
}

function againstTake(task: TaskSummary, by: string, { role, replaces }: StepOf<'take'>): Objection {
  if (role === 'driver' ? by === task.navigator : by === task.driver) {
    return 'nobody can be both its driver and its navigator';
  }
  if (role === 'driver' && by === pendingReview(task)?.reviewer) return 'you are reviewing it';
  if (role === 'driver' && task.state === 'failed') return undefined;
  const holder = task[role];
  const isTaken = holder !== undefined && holder !== by && holder !== replaces;
  return closed(task) || (isTaken && `${word(holder)} has taken it`);
}

function againstAsk(task: TaskSummary, by: string, { reviewer }: StepOf<'ask'>): Objection {
  if (reviewer === task.driver) return 'nobody reviews their own work';
  if (task.state === 'failed') return 'it is failed';
  // Asking someone else withdraws a review, so that a silent reviewer cannot block the task.
  const isRepeat = pendingReview(task)?.reviewer === reviewer;
  const mayAsk = task.driver !== undefined && isAnyPerson(by);
  return (!mayAsk && notDriver(task, by)) || (isRepeat && underReview(task));
}

function againstAnswer(task: TaskSummary, by: string): Objection {
  const review = pendingReview(task);
  if (!review) return 'it waits for no review';
  if (by === task.driver) return 'nobody reviews their own work';
  return by !== review.reviewer && !isAnyPerson(by) && `${word(review.reviewer)} was asked`;
}

function againstSwap(task: TaskSummary, by: string): Objection {
  if (task.driver === undefined || task.navigator === undefined) {
    return 'it needs both a driver and a navigator';
  }
  if (by !== task.driver && by !== task.navigator && !isAnyPerson(by))
    return 'you have no role in it';
  return underReview(task) || (task.state === 'failed' && 'it is failed');
}

function againstArchive(task: TaskSummary, by: string): Objection {
  if (isAnyPerson(by)) return undefined;
  if (![task.creator, task.driver, task.navigator].includes(by)) return 'you have no role in it';
  const isWithdrawn = task.state === 'sent' && by === task.creator;
  return isOpen(task) && !isWithdrawn && 'it is still open. Finish it or fail it first';
}
