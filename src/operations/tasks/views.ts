import * as z from 'zod/mini';
import { attachmentPath } from '../../core/board/event';
import { nameOf } from '../../core/participants/identify';
import { observeState } from '../../core/state/update';

import { briefLines } from '../../core/tasks/brief';
import { findTask, requireTask, withTimeline } from '../../core/tasks/find';
import { nextMove } from '../../core/tasks/post';
import { isOpen, type TaskSummary, type TimelineEntry } from '../../core/tasks/task';
import { listTasks, type TaskView, viewTasks } from '../../core/tasks/view';
import { fitLines } from '../../core/text/fit';
import { clip, duration } from '../../core/text/format';
import { framed, quoted, word } from '../../core/text/safe';
import { type Context, defineOperation } from '../operation';
import { ID_HELP, SWAP_ADVICE, taskLine } from './text';

const TOOL_REPLY_BYTES = 4000;
const OLD_ENTRY_LENGTH = 200;
const STEPS_WITH_WORDS = ['add', 'done', 'ask', 'answer', 'resolve', 'fail', 'swap'];

export const list = defineOperation({
  summary: 'List the tasks, open ones first.',
  input: z.strictObject({ archived: z.optional(z.boolean()) }),
  help: { archived: 'Include archived tasks' },
  effect: 'read',
  cli: {},
  tool: { omit: ['archived'] },

  async run({ archived = false }, context) {
    const state = await observeState(context, context.caller);
    return viewTasks(context, state, listTasks(context, { withArchived: archived }));
  },

  render(tasks, context) {
    if (tasks.length === 0) return 'No tasks.';
    const rest = (left: number) => `and ${left} more (pair task list)`;
    return fitLines(tasks, budget(context), taskLine, rest).join('\n');
  },
});

export const show = defineOperation({
  summary: 'Show a task with its timeline, and what it expects of you.',
  input: z.strictObject({ id: z.optional(z.string()) }),
  help: { id: ID_HELP },
  effect: 'read',
  cli: { positional: ['id'] },
  tool: {},

  async run({ id }, context) {
    const state = await observeState(context, context.caller);
    const name = nameOf(state, context.caller);
    const isMine = (task: TaskSummary) =>
      isOpen(task) && [task.driver, task.navigator, task.review?.reviewer].includes(name ?? '');
    const found = findTask(context.repo, id ?? requireTask(context, id, isMine).id);
    const task = withTimeline(context.repo, found);
    const [view] = await viewTasks(context, state, [task]);
    return { ...task, ...(view as TaskView), next: nextMove(task, name) };
  },

  render(task, context) {
    const [request, ...steps] = task.timeline;
    const last = steps.at(-1);
    const toLines = (entry: TimelineEntry) =>
      entryText(entry, context, entry === last || entry === request || context.surface !== 'tool');
    const rest = (left: number) => `(${left} earlier steps: pair task show ${task.id})`;
    const newestFirst = fitLines(steps.toReversed(), 2 * budget(context), toLines, rest);
    return [
      taskLine(task),
      ...(request ? [toLines(request)] : []),
      ...newestFirst.toReversed(),
      ...validationLines(task),
      ...briefLines(task.id, task.next, task.validate),
      ...(task.isSwapDue ? [SWAP_ADVICE] : []),
    ].join('\n');
  },
});

function budget({ surface }: Context): number {
  return surface === 'tool' ? TOOL_REPLY_BYTES : Number.POSITIVE_INFINITY;
}

function entryText(entry: TimelineEntry, context: Context, isWhole: boolean): string {
  const { step, by, round, state, at, text, attachments = [] } = entry;
  const act = step.type === 'ask' ? `ask (${step.kind})` : step.type;
  return [
    `Round ${round}, ${state}: ${act} by ${word(by)}, ${duration(context.now() - at)} ago`,
    ...(STEPS_WITH_WORDS.includes(step.type)
      ? [framed(isWhole ? text : clip(text, OLD_ENTRY_LENGTH))]
      : []),
    ...attachments.map((attachment) => `  attached: ${attachmentPath(attachment)}`),
  ].join('\n');
}

/** What an agent says it ran is a report. Only `pair check` makes it checked. */
function validationLines({ reported, checked, isCheckStale }: TaskView): string[] {
  const lines = reported ? [`Reported by the driver, not checked: ${quoted(reported)}`] : [];
  if (!checked) return lines;
  const outcome = checked.exitCode === 0 ? 'passed' : `failed with exit code ${checked.exitCode}`;
  const diff = isCheckStale ? 'an earlier diff' : 'this diff';
  return [...lines, `Checked: ${quoted(checked.command)} ${outcome} on ${diff}.`];
}
