import * as z from 'zod/mini';
import { duration, MINUTE, SECOND, someOf } from '../core/base/format';
import { asString } from '../core/base/json';
import { LIMITS } from '../core/base/limits';
import { framed, word } from '../core/base/safe-text';
import type { OpenDecision } from '../core/guard/decisions';
import { pausedUntil, pauseRefusals } from '../core/guard/overrule';
import { answerDecision, wholeDecisions } from '../core/team/decisions';
import { defineOperation } from './operation';

export const decide = defineOperation({
  summary: 'List what waits for you, or answer it (the person only).',
  input: z.strictObject({
    id: z.optional(z.string()),
    choice: z.optional(z.string()),
    text: z.optional(z.string()),
  }),
  help: {
    id: 'The decision; without it, all are listed',
    choice: 'One of its choices',
    text: 'Your words to the one who asked',
  },
  effect: 'write',
  cli: { positional: ['id', 'choice'] },

  async run({ id, ...answer }, context) {
    const answered =
      id === undefined ? undefined : await answerDecision(context, context.caller, id, answer);
    return { answered, open: wholeDecisions(context) };
  },

  render({ answered, open }, context) {
    if (answered) {
      const left = open.filter(({ needsYou }) => needsYou).length;
      return `Answered ${answered.id}. ${left === 0 ? 'Nothing else needs you.' : `${left} more: pair decide`}`;
    }
    if (open.length === 0) return 'Nothing needs you.';
    return open.map((decision) => describe(decision, context.now())).join('\n\n');
  },
});

function describe(
  { id, type, agent, raised, text, refs, about, choices }: OpenDecision,
  now: number,
): string {
  const call = asString(about.call);
  const task = asString(about.task);
  return [
    `[${id}] ${type} from ${word(agent)}, ${duration(now - raised)} ago`,
    framed(text),
    ...(call === undefined ? [] : ['  The call:', framed(call)]),
    ...(refs.length === 0 ? [] : [`  About ${someOf(refs, 20)}`]),
    ...(task === undefined
      ? []
      : [`  What was reviewed: pair task ${about.hasDiff ? 'diff' : 'show'} ${word(task)}`]),
    `  pair decide ${id} ${choices.join('|')}`,
  ].join('\n');
}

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
