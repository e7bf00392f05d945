import * as z from 'zod/mini';
import { answerDecision } from '../core/decisions/answer';
import { type OpenDecision, openDecisions } from '../core/decisions/open';
import { readFolds } from '../core/folds/read';
import { asString } from '../core/json';
import { duration } from '../core/text/format';
import { framed, word } from '../core/text/safe';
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
    return { answered, open: openDecisions(readFolds(context.repo), context.now()) };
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
  { id, type, agent, raised, text, about, choices }: OpenDecision,
  now: number,
): string {
  const call = asString(about.call);
  return [
    `[${id}] ${type} from ${word(agent)}, ${duration(now - raised)} ago`,
    framed(text),
    ...(call === undefined ? [] : ['  The call:', framed(call)]),
    `  pair decide ${id} ${choices.join('|')}`,
  ].join('\n');
}
