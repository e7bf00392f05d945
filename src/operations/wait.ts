import * as z from 'zod/mini';
import { waitForMessages } from '../core/board/receive';
import { renderEvent } from '../core/board/render';
import { PairError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { SECOND } from '../core/text/format';
import { seconds } from './fields';
import { defineOperation } from './operation';

/** Below the point at which any host gives up on a tool call or moves it to the background. */
const TOOL_DEFAULT_SECONDS = 25;

export const wait = defineOperation({
  summary: "Wait for a message to you, or for anyone's question, blocker or done.",
  input: z.strictObject({ timeout: z.optional(seconds()) }),
  help: { timeout: 'Seconds to wait' },
  effect: 'write',
  cli: {},
  tool: {},

  async run({ timeout }, context) {
    const isTool = context.surface === 'tool';
    const limit = timeout ?? (isTool ? TOOL_DEFAULT_SECONDS : LIMITS.waitSeconds);
    const delivery = await waitForMessages(context, context.caller, limit * SECOND);
    // A script needs the exit code. To a model, silence is an answer and no fault.
    if (!delivery && !isTool) throw new PairError('timeout', `No message came in ${limit} s.`);
    return { messages: delivery?.messages ?? [], more: delivery?.more ?? false };
  },

  render({ messages, more }, context) {
    if (messages.length === 0) return 'No message yet.';
    const lines = messages.map((message) => renderEvent(message, context.now()));
    return [...lines, ...(more ? ['There are more. Wait again to read them.'] : [])].join('\n');
  },
});
