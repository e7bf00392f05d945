import type { BoardEvent, EventDraft } from '../board/event';
import { checkForLoop } from '../delivery/loop';
import { PairError } from '../errors';
import { participantNamed } from '../participants/identify';
import { isAnyPerson } from '../participants/participant';
import type { Draft } from '../state/state';
import { TAKE_FIRST } from './brief';
import { findTask } from './find';
import { applyStep, newTask } from './fold';
import { objectionTo } from './rules';
import type { Step } from './step';
import { pendingReview, type TaskSummary } from './task';

export type StepBody = Pick<EventDraft, 'text' | 'attachments' | 'refs' | 'replyTo'>;

export interface Posted {
  task: TaskSummary;
  /** Who was told. */
  recipients: string[];
}

/**
 * Takes a step under the lock, if the task allows it, and tells whoever must act next. Pass the
 * task itself for a second step in one transaction, whose first is not on the board yet.
 */
export function postStep(
  draft: Draft,
  by: string,
  taskOrId: TaskSummary | string,
  step: Step,
  body: StepBody,
): Posted {
  const before = typeof taskOrId === 'string' ? findTask(draft.repo, taskOrId) : taskOrId;
  const objection = objectionTo(before, by, step);
  if (objection) throw new PairError('refused', `Task ${before.id}: ${objection}.`);
  return announce(draft, by, step, body, (event) => applyStep(before, step, event));
}

export function postNewTask(
  draft: Draft,
  by: string,
  id: string,
  step: Step,
  body: StepBody,
): Posted {
  return announce(draft, by, step, body, (event) => newTask(id, step, event));
}

function announce(
  draft: Draft,
  by: string,
  step: Step,
  body: StepBody,
  taskAfter: (event: BoardEvent) => TaskSummary,
): Posted {
  const kind = step.type === 'ask' || step.type === 'answer' ? 'review' : 'task';
  const ts = new Date(draft.now).toISOString();
  const task = taskAfter({ id: '', ts, agent: by, kind, ...body, refs: body.refs ?? [] });
  const recipients = [...new Set(whoMustHear(task, step))].filter(
    (name): name is string => name !== undefined && name !== by,
  );

  const [first, ...others] = recipients;
  const told = (to: string | undefined) => ({
    id: task.id,
    next: nextMove(task, to),
    validate: task.validate,
  });
  const data = { task: task.id, step, told: told(first) };
  draft.post({ agent: by, kind, ...body, to: first, data });
  for (const to of others)
    draft.post({ agent: by, kind: 'task', ...body, to, data: { told: told(to) } });

  for (const name of [task.driver, task.navigator]) {
    const participant = participantNamed(draft, name);
    if (participant) participant.keepsName = true;
  }
  if (kind === 'review' && !isAnyPerson(by)) checkForLoop(draft);
  return { task, recipients };
}

function whoMustHear(task: TaskSummary, step: Step): (string | undefined)[] {
  const requester = isAnyPerson(task.creator) ? undefined : task.creator;
  switch (step.type) {
    case 'add':
      return task.isReviewOnly ? [] : [task.driver, task.navigator];
    case 'ask':
      return [step.reviewer];
    case 'answer':
      return task.state === 'approved' ? [task.driver, requester] : [task.driver];
    case 'done':
      return task.navigator === undefined ? [requester] : [];
    case 'fail':
      return [task.driver, task.navigator, requester];
    case 'swap':
    case 'resolve':
      return [task.driver];
    default:
      return [];
  }
}

/** What the task expects of a participant now. `brief.ts` has the words for each. */
export function nextMove(task: TaskSummary, name: string | undefined): string | undefined {
  if (name === undefined || task.isArchived) return undefined;
  if (task.escalation) return 'stop';
  const review = pendingReview(task);
  if (review) return review.reviewer === name ? `review ${review.kind}` : undefined;
  if (task.state === 'failed' || task.state === 'done') return undefined;
  if (task.state === 'approved')
    return name === task.driver && !task.isReviewOnly ? 'finish' : undefined;
  if (name === task.navigator) return 'navigate';
  if (name !== task.driver) return undefined;
  if (task.state === 'changes requested') return 'revise';
  const opening = task.state === 'sent' ? TAKE_FIRST : '';
  if (task.navigator === undefined) return `${opening}work alone`;
  return opening + (task.driverTurns === 0 ? 'plan' : 'implement');
}
