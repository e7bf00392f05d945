import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { clip, count, duration, fitLines, someOf } from '../core/base/format';
import { framed, quoted, safeLines, word } from '../core/base/safe-text';
import { briefLines, checkLine } from '../core/messages/render';
import { readAttachment } from '../core/state/board/attachments';
import { attachmentPath } from '../core/state/board/event';
import type { TimelineEntry } from '../core/state/folds/task';
import { nameOf } from '../core/state/participants/identify';
import { observeState, readState } from '../core/state/update';
import { nextMove, taskToShow, withTimeline } from '../core/team/task-steps';
import { listTasks, type TaskView, viewTasks } from '../core/team/task-views';
import {
  addTask,
  archiveTask,
  clearArchivedTasks,
  failTask,
  swapRoles,
  takeTask,
} from '../core/team/tasks';
import { type Context, defineOperation, participantName, shortText, someText } from './operation';
import { ID_HELP, renderStep, SWAP_ADVICE, stepResult, taskLine } from './task-text';

const id = z.optional(z.string());

export const add = defineOperation({
  summary: 'Add a task, for anyone to take or for a named driver.',
  input: z.strictObject({
    text: someText(),
    driver: z.optional(participantName()),
    navigator: z.optional(participantName()),
    validate: z.optional(shortText()),
  }),
  help: {
    text: 'The request, summary, reason or hand-off note',
    driver: 'Who does the work',
    navigator: 'Who reviews it',
    validate: 'A suggested test command',
  },
  effect: 'write',
  cli: { positional: ['text'] },
  tool: {},
  run: async ({ text, ...rest }, context) =>
    stepResult(context, await addTask(context, context.caller, { request: text, ...rest })),
  render: renderStep,
});

export const take = defineOperation({
  summary: 'Take a task. When several try, one wins.',
  input: z.strictObject({ id, role: z.optional(z.enum(['driver', 'navigator'])) }),
  help: { id: ID_HELP, role: 'Default: driver' },
  effect: 'write',
  cli: { positional: ['id'] },
  tool: {},
  run: async ({ id, role = 'driver' }, context) =>
    stepResult(context, await takeTask(context, context.caller, id, role)),
  render: renderStep,
});

export const fail = defineOperation({
  summary: 'Give a task up, and say why.',
  input: z.strictObject({ id, text: someText() }),
  help: { id: ID_HELP, text: 'The reason' },
  effect: 'write',
  cli: { positional: ['id'] },
  tool: {},
  run: async ({ id, text }, context) =>
    stepResult(context, await failTask(context, context.caller, id, text)),
  render: renderStep,
});

export const swap = defineOperation({
  summary: "Exchange driver and navigator. The driver's claims move along.",
  input: z.strictObject({ id, text: someText() }),
  help: { id: ID_HELP, text: 'The hand-off note' },
  effect: 'write',
  cli: { positional: ['id'] },
  tool: {},
  async run({ id, text }, context) {
    const { moved, ...posted } = await swapRoles(context, context.caller, id, text);
    return { ...stepResult(context, posted), moved };
  },
  render({ moved, ...result }) {
    const claims = moved.length > 0 ? [`Claims moved: ${someOf(moved)}.`] : [];
    return [renderStep(result), ...claims].join('\n');
  },
});

export const archive = defineOperation({
  summary: 'Put a finished task away.',
  input: z.strictObject({ id: z.string() }),
  help: { id: 'The task' },
  effect: 'write',
  cli: { positional: ['id'] },
  tool: {},
  run: async ({ id }, context) =>
    stepResult(context, await archiveTask(context, context.caller, id)),
  render: renderStep,
});

export const clear = defineOperation({
  summary: 'Forget the archived tasks and delete their attachments (the person only).',
  input: z.strictObject({}),
  help: {},
  effect: 'destructive',
  cli: {},
  run: (_input, context) => clearArchivedTasks(context, context.caller),
  render: ({ tasks, attachments }) =>
    `Cleared ${count(tasks, 'task')} and ${count(attachments, 'attachment')}.`,
});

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
    const task = withTimeline(context.repo, taskToShow(context.repo, id, name));
    const [view] = await viewTasks(context, state, [task]);
    const mustResend = view?.isApprovalStale && name === task.driver;
    return {
      ...task,
      ...(view as TaskView),
      next: mustResend ? 'send again' : nextMove(task, name),
    };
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
  return checked ? [...lines, checkLine({ ...checked, isStale: isCheckStale })] : lines;
}

export const frozenDiff = defineOperation({
  summary: "Print the diff that a task's latest implementation review froze.",
  input: z.strictObject({ id: z.optional(z.string()), event: z.optional(z.string()) }),
  help: { id: ID_HELP, event: "An earlier review, by its event's id" },
  effect: 'read',
  cli: { positional: ['id'] },

  async run({ id, event }, context) {
    const { repo } = context;
    const name = nameOf(readState(context), context.caller);
    const review = withTimeline(repo, taskToShow(repo, id, name)).timeline.findLast(
      (entry) =>
        entry.step.type === 'ask' && entry.step.diff && (event ?? entry.event) === entry.event,
    );
    const frozen = review?.attachments?.findLast(({ name }) => name.endsWith('.diff'));
    if (!review || !frozen)
      throw new PairError('not-found', 'That task has no frozen diff in this checkout.');
    const patch = new TextDecoder().decode(readAttachment(repo, frozen));
    return { event: review.event, round: review.round, patch };
  },

  render: ({ patch }) => safeLines(patch.replace(/\n$/, '')).join('\n') || 'The diff is empty.',
});
