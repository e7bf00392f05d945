import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { SECOND } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { waitForMessages } from '../core/messages/deliver';
import { renderDelivery } from '../core/messages/render';
import { defineOperation, seconds } from './operation';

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
    const delivery = await waitForMessages(context, context.caller, waitMs);
    // A script needs the exit code. To a model, silence is an answer and no fault.
    if (!delivery && !isTool)
      throw new PairError('timeout', `No message came in ${waitMs / SECOND} s.`);
    if (delivery) context.afterReply(delivery.confirm);
    return { messages: delivery?.messages ?? [], more: delivery?.more ?? false };
  },

  render: ({ messages, more }, context) =>
    messages.length > 0 ? renderDelivery(messages, more, context.now()) : 'No message yet.',
});
