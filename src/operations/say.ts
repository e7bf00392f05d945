import * as z from 'zod/mini';
import { MESSAGE_KINDS } from '../core/board/event';
import { say as post } from '../core/board/say';
import { LIMITS } from '../core/limits';
import { toRepoPath } from '../core/repo/paths';
import { word } from '../core/text/safe';
import { defineOperation } from './operation';

export const say = defineOperation({
  summary: 'Post a message on the board.',
  input: z.strictObject({
    text: z.string(),
    kind: z.optional(z.enum(MESSAGE_KINDS)),
    to: z.optional(z.string().check(z.minLength(1), z.maxLength(LIMITS.nameLength))),
    reply_to: z.optional(z.union([z.string(), z.int()])),
    refs: z.optional(z.array(z.string()).check(z.maxLength(LIMITS.refsPerMessage))),
  }),
  help: {
    text: 'The message, in Markdown',
    kind: 'Default: note',
    to: "A participant's name; the person is human",
    reply_to: 'The id of the event you answer',
    refs: 'Paths that it is about',
  },
  effect: 'write',
  cli: { positional: ['text'], flags: { refs: 'ref' } },
  tool: {},

  run({ text, kind = 'note', to, reply_to, refs = [] }, context) {
    return post(context, context.caller, {
      text,
      kind,
      to: to?.replace(/^@(?=.)/, ''),
      replyTo: reply_to?.toString(),
      refs: refs.map((ref) => toRepoPath(context.repo, context.cwd, ref) || '.'),
    });
  },

  render({ id, kind, agent, to }) {
    return `Posted ${kind} ${id} as ${word(agent)}${to === undefined ? '' : ` to ${word(to)}`}.`;
  },
});
