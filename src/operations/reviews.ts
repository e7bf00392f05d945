import * as z from 'zod/mini';
import { SECOND } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { waitForMessages } from '../core/messages/deliver';
import { renderDelivery } from '../core/messages/render';
import type { BoardEvent } from '../core/state/board/event';
import { REVIEW_KINDS, VERDICTS } from '../core/state/folds/step';
import { pendingReview } from '../core/state/folds/task';
import { type Asked, answerReview, askForReview, finishTask } from '../core/team/reviews';
import { findTask, type Posted } from '../core/team/task-steps';
import {
  type Context,
  defineOperation,
  participantName,
  seconds,
  shortText,
  someText,
} from './operation';
import { ID_HELP, renderStep, type StepResult, stepResult } from './task-text';

const WAIT_HELP = 'Seconds to wait for the verdict';

interface Outcome extends StepResult {
  /** What arrived while the call waited. */
  messages: BoardEvent[];
  /** How the asker gets a verdict that has not come yet. */
  verdictBy?: 'wake' | 'wait';
}

export const ask = defineOperation({
  summary: 'Ask a peer to review a plan or your changes, or for its opinion.',
  input: z.strictObject({
    text: someText(),
    kind: z.enum(REVIEW_KINDS),
    task: z.optional(z.string()),
    to: z.optional(participantName()),
    tested: z.optional(shortText()),
    wait: z.optional(seconds()),
    by: z.optional(participantName()),
  }),
  help: {
    text: 'The plan, summary or question; with a verdict, its reasons',
    kind: 'implementation attaches your diff',
    task: ID_HELP,
    to: 'The reviewer; default: your navigator',
    tested: 'What you ran, and the result',
    wait: WAIT_HELP,
    by: "Have this author's work reviewed (the person only)",
  },
  effect: 'write',
  cli: { positional: ['text'] },
  tool: { omit: ['by', 'wait'] },

  async run({ to, by, wait, ...request }, context) {
    const asked = await askForReview(context, context.caller, {
      ...request,
      reviewer: to,
      author: by,
    });
    return awaitVerdict(context, asked, wait);
  },
  render: renderOutcome,
});

export const done = defineOperation({
  summary: 'Report a task as done. Its navigator, if it has one, is asked to review your lines.',
  input: z.strictObject({
    id: z.optional(z.string()),
    text: someText(),
    tested: z.optional(shortText()),
    wait: z.optional(seconds()),
  }),
  help: {
    id: ID_HELP,
    text: 'What you changed',
    tested: 'What you ran, and the result',
    wait: WAIT_HELP,
  },
  effect: 'write',
  cli: { positional: ['id'] },
  tool: { omit: ['wait'] },

  async run({ id, wait, ...report }, context) {
    return awaitVerdict(
      context,
      await finishTask(context, context.caller, { ...report, task: id }),
      wait,
    );
  },
  render: renderOutcome,
});

export const answer = defineOperation({
  summary: 'Give your verdict on a review.',
  input: z.strictObject({
    verdict: z.enum(VERDICTS),
    text: z.optional(z.string()),
    task: z.optional(z.string()),
    issues: z.optional(z.array(someText()).check(z.maxLength(LIMITS.issuesPerReview))),
    next: z.optional(z.string()),
  }),
  help: {
    verdict: 'adjust: small changes; object: wrong as it is; escalate: the person must decide',
    text: 'Your reasons',
    task: ID_HELP,
    issues: 'One point each',
    next: 'The next step you suggest',
  },
  effect: 'write',
  cli: { positional: ['verdict', 'text'], flags: { issues: 'issue' } },
  tool: {},

  run: async (input, context) =>
    stepResult(context, await answerReview(context, context.caller, input)),
  render: renderStep,
});

/** An asker that can be woken ends its turn. Any other stays in the call for as long as it may. */
async function awaitVerdict(
  context: Context,
  posted: Posted | Asked,
  wait?: number,
): Promise<Outcome> {
  const result = { ...stepResult(context, posted), messages: [] };
  if (!('reviewer' in posted) || context.caller.isPerson) return result;
  const waitMs =
    wait === undefined ? (posted.askerCanBeWoken ? 0 : context.patienceMs) : wait * SECOND;
  const verdictBy = posted.askerCanBeWoken ? 'wake' : 'wait';

  const delivery = waitMs > 0 ? await waitForMessages(context, context.caller, waitMs) : undefined;
  if (!delivery) return { ...result, verdictBy };
  context.afterReply(delivery.confirm);
  const task = findTask(context.repo, posted.task.id);
  return {
    ...stepResult(context, { task, recipients: [] }),
    // The delivered verdict says what comes next.
    next: undefined,
    messages: delivery.messages,
    verdictBy: pendingReview(task) ? verdictBy : undefined,
  };
}

function renderOutcome({ messages, verdictBy, ...result }: Outcome, context: Context): string {
  const waitCommand = context.surface === 'cli' ? 'pair wait' : 'pair_wait';
  const advice = {
    wake: 'End your turn now. Pair wakes you with the verdict.',
    wait: `There is no verdict yet. Silence is no approval: wait for it with ${waitCommand}.`,
  };
  return [
    renderStep(result),
    ...(messages.length > 0 ? [renderDelivery(messages, false, context.now())] : []),
    ...(verdictBy ? [advice[verdictBy]] : []),
  ].join('\n');
}
