import { type BoardEvent, compareEvents, writtenAt } from '../board/event';
import { clip } from '../text/format';
import { objectionTo } from './rules';
import { type Resolution, type Step, stepOf, type Verdict } from './step';
import { pendingReview, type Task, type TaskSummary, type TimelineEntry } from './task';
import { withoutVerdict } from './verdict-text';

const OBJECTIONS_TO_ESCALATE = 3;
const REASON_LENGTH = 1000;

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
    const { round, state, updated: at } = task;
    timeline.push({ event: id, at, by, round, step, state, text, attachments });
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
        review: { kind: step.kind, reviewer: step.reviewer, diff: step.diff, paths: event.refs },
        reported: step.kind === 'implementation' ? step.tested : task.reported,
        driverTurns: task.driverTurns + 1,
      };
    case 'answer':
      return afterVerdict(task, step.verdict, event);
    case 'resolve':
      return { ...afterResolution(task, step.resolution), escalation: undefined, objections: 0 };
    case 'check':
      return { checked: { command: step.command, exitCode: step.exitCode, diff: step.diff } };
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
  const reason = clip(
    `${event.agent} ${cause}. ${withoutVerdict(event.text)}`.trim(),
    REASON_LENGTH,
  );
  return { objections, escalation: { event: event.id, at: writtenAt(event) || 0, reason } };
}

function accepted(task: TaskSummary): Partial<TaskSummary> {
  const isFinal = task.review?.kind === 'implementation' || task.isReviewOnly;
  return { state: isFinal ? 'approved' : 'working' };
}

function afterResolution(task: TaskSummary, resolution: Resolution): Partial<TaskSummary> {
  if (resolution === 'approve') return accepted(task);
  return { state: resolution === 'stop' ? 'failed' : 'changes requested' };
}
