import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { LIMITS } from '../core/base/limits';
import { isInternal, toRepoPath } from '../core/base/paths';
import { word } from '../core/base/safe-text';
import { describeReach, say as post } from '../core/messages/say';
import { attachmentPath, MESSAGE_KINDS } from '../core/state/board/event';
import { type Context, defineOperation, participantName } from './operation';

export const say = defineOperation({
  summary: 'Post a message on the board.',
  input: z.strictObject({
    text: z.string(),
    kind: z.optional(z.enum(MESSAGE_KINDS)),
    to: z.optional(participantName()),
    reply_to: z.optional(z.union([z.string(), z.int()])),
    refs: z.optional(z.array(z.string()).check(z.maxLength(LIMITS.refsPerMessage))),
    attach: z.optional(z.array(z.string()).check(z.maxLength(LIMITS.attachmentsPerMessage))),
  }),
  help: {
    text: 'The message, in Markdown',
    kind: 'Default: note. A blocker goes to the person',
    to: "A participant's name; the person is human",
    reply_to: 'The id of the event you answer',
    refs: 'Paths that it is about',
    attach: 'Files to copy along',
  },
  effect: 'write',
  cli: { positional: ['text'], flags: { refs: 'ref' } },
  tool: {},

  run({ text, kind = 'note', to, reply_to, refs = [], attach = [] }, context) {
    return post(context, context.caller, {
      text,
      kind,
      to,
      replyTo: reply_to?.toString(),
      refs: refs.map((ref) => toRepoPath(context.repo, context.cwd, ref) || '.'),
      attach: attach.map((typed) => attachable(context, typed)),
    });
  },

  render({ id, kind, agent, to, reach, everyone = [], attachments = [] }) {
    return [
      `Posted ${kind} ${id} as ${word(agent)}.`,
      ...(to !== undefined && reach ? [describeReach(to, reach)] : []),
      ...everyone.map((each) => describeReach(each.name, each.reach)),
      ...attachments.map((attachment) => `Attached as ${attachmentPath(attachment)}.`),
    ].join(' ');
  },
});

/** The CLI reads with its caller's own rights. A server runs outside the sandbox, and must not. */
function attachable(context: Context, typed: string): string {
  if (context.surface === 'cli') return resolve(context.cwd, typed);
  const path = toRepoPath(context.repo, context.cwd, typed);
  if (isInternal(path)) throw new PairError('bad-path', `${word(path)} belongs to git or Pair.`);
  return join(context.repo.root, path);
}
