import { clip } from '../core/base/format';
import { quoted, word } from '../core/base/safe-text';
import { briefLines } from '../core/messages/render';
import { describeReach, type Reach, reachOf } from '../core/messages/say';
import type { TaskSummary } from '../core/state/folds/task';
import { nameOf } from '../core/state/participants/identify';
import { readState } from '../core/state/update';
import { nextMove, type Posted } from '../core/team/task-steps';
import { isSwapDue, type TaskView, withoutOffsets } from '../core/team/task-views';
import type { Context } from './operation';

export const ID_HELP = 'The task; not needed if only one fits';

export interface StepResult {
  task: TaskSummary;
  /** What the task now expects of the caller. */
  next?: string;
  told: { name: string; reach: Reach }[];
}

export function stepResult(context: Context, { task, recipients }: Posted): StepResult {
  const state = readState(context);
  return {
    task: withoutOffsets(task),
    next: nextMove(task, nameOf(state, context.caller)),
    told: recipients.map((name) => ({ name, reach: reachOf(state, name) })),
  };
}

export function renderStep({ task, next, told }: StepResult): string {
  return [
    taskLine(task),
    ...told.map(({ name, reach }) => describeReach(name, reach)),
    ...briefLines(task.id, next, task.validate),
    ...(isSwapDue(task) ? [SWAP_ADVICE] : []),
  ].join('\n');
}

export const SWAP_ADVICE =
  'The driver has had five turns. Consider exchanging roles with task swap.';

export function taskLine(task: TaskSummary & Partial<TaskView>): string {
  const facts = [
    task.isArchived ? `${task.state}, archived` : task.state,
    task.isApprovalStale && 'STALE: the diff has changed since',
    task.escalation ? 'waiting for the person' : task.health !== task.state && task.health,
    task.round > 1 && `round ${task.round}`,
    task.driver !== undefined && `${task.isReviewOnly ? 'author' : 'driver'} ${word(task.driver)}`,
    task.navigator !== undefined && `navigator ${word(task.navigator)}`,
  ];
  return `${task.id} ${quoted(clip(task.title, 70))}: ${facts.filter(Boolean).join(', ')}`;
}
