import * as z from 'zod/mini';
import { pausedUntil, pauseRefusals } from '../core/guard/overrule';
import { LIMITS } from '../core/limits';
import { duration, MINUTE, SECOND } from '../core/text/format';
import { defineOperation } from './operation';

const DEFAULT_MINUTES = 15;

export const pause = defineOperation({
  summary: "Pause the guard's refusals for a while. Recording goes on (the person only).",
  input: z.strictObject({
    minutes: z.optional(z.number().check(z.gte(0), z.lte(LIMITS.pauseMinutes))),
  }),
  help: { minutes: `Default: ${DEFAULT_MINUTES}. 0 ends a pause` },
  effect: 'write',
  cli: { positional: ['minutes'] },

  async run({ minutes = DEFAULT_MINUTES }, context) {
    await pauseRefusals(context, context.caller, minutes * MINUTE);
    return { pausedUntil: pausedUntil(context) };
  },

  render({ pausedUntil: until }, context) {
    if (until === undefined) return 'The guard refuses again.';
    const left = duration(until - context.now() + SECOND);
    return `Refusals are paused for ${left}, and recording goes on. To end that: pair pause 0`;
  },
});
