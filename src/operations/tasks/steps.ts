import * as z from 'zod/mini';
import * as actions from '../../core/tasks/actions';
import { count, someOf } from '../../core/text/format';
import { participantName, shortText, someText } from '../fields';
import { defineOperation } from '../operation';
import { ID_HELP, renderStep, stepResult } from './text';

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
    stepResult(context, await actions.addTask(context, context.caller, { request: text, ...rest })),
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
    stepResult(context, await actions.takeTask(context, context.caller, id, role)),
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
    stepResult(context, await actions.failTask(context, context.caller, id, text)),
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
    const { moved, ...posted } = await actions.swapRoles(context, context.caller, id, text);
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
    stepResult(context, await actions.archiveTask(context, context.caller, id)),
  render: renderStep,
});

export const clear = defineOperation({
  summary: 'Forget the archived tasks and delete their attachments (the person only).',
  input: z.strictObject({}),
  help: {},
  effect: 'destructive',
  cli: {},
  run: (_input, context) => actions.clearArchivedTasks(context, context.caller),
  render: ({ tasks, attachments }) =>
    `Cleared ${count(tasks, 'task')} and ${count(attachments, 'attachment')}.`,
});
