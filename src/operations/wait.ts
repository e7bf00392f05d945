import * as z from 'zod/mini';
import { renderDelivery } from '../core/delivery/render';
import { waitForMessages } from '../core/delivery/wait';
import { PairError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { SECOND } from '../core/text/format';
import { seconds } from './fields';
import { defineOperation } from './operation';

/** Below the point at which any host gives up on a tool call or moves it to the background. */
const TOOL_DEFAULT_MS = 25 * SECOND;

export const wait = defineOperation({
  summary: "Wait for a message to you, or for anyone's question, blocker or done.",
  input: z.strictObject({ timeout: z.optional(seconds()) }),
  help: { timeout: 'Seconds' },
  effect: 'write',
  cli: {},
  tool: {},

  async run({ timeout }, context) {
    const isTool = context.surface === 'tool';
    // A host's shell ends a long command. Any other shell can wait.
    const shellDefault = context.caller.session ? context.patienceMs : LIMITS.waitSeconds * SECOND;
    const waitMs =
      timeout === undefined ? (isTool ? TOOL_DEFAULT_MS : shellDefault) : timeout * SECOND;
    const loan = await waitForMessages(context, context.caller, waitMs);
    // A script needs the exit code. To a model, silence is an answer and no fault.
    if (!loan && !isTool)
      throw new PairError('timeout', `No message came in ${waitMs / SECOND} s.`);
    if (loan) context.afterReply(loan.confirm);
    return { messages: loan?.messages ?? [], more: loan?.more ?? false };
  },

  render: ({ messages, more }, context) =>
    messages.length > 0 ? renderDelivery(messages, more, context.now()) : 'No message yet.',
});
