import { describeReach, type Reach, reachOf } from '../../core/delivery/reach';
import { nameOf } from '../../core/participants/identify';
import { readState } from '../../core/state/update';
import { briefLines } from '../../core/tasks/brief';
import { nextMove, type Posted } from '../../core/tasks/post';
import type { TaskSummary } from '../../core/tasks/task';
import { isSwapDue, type TaskView, withoutOffsets } from '../../core/tasks/view';
import { clip } from '../../core/text/format';
import { quoted, word } from '../../core/text/safe';
import type { Context } from '../operation';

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
