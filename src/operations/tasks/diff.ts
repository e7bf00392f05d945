import * as z from 'zod/mini';
import { readAttachment } from '../../core/board/attachments';
import { PairError } from '../../core/errors';
import { findTask, withTimeline } from '../../core/tasks/find';
import { safeLines } from '../../core/text/safe';
import { defineOperation } from '../operation';

export const diff = defineOperation({
  summary: "Print the diff that a task's latest implementation review froze.",
  input: z.strictObject({ id: z.string(), event: z.optional(z.string()) }),
  help: { id: 'The task', event: "An earlier review, by its event's id" },
  effect: 'read',
  cli: { positional: ['id'] },

  async run({ id, event }, { repo }) {
    const review = withTimeline(repo, findTask(repo, id)).timeline.findLast(
      (entry) =>
        entry.step.type === 'ask' && entry.step.diff && (event ?? entry.event) === entry.event,
    );
    const frozen = review?.attachments?.findLast(({ name }) => name.endsWith('.diff'));
    if (!review || !frozen)
      throw new PairError('not-found', 'That task has no frozen diff in this checkout.');
    const patch = new TextDecoder().decode(readAttachment(repo, frozen));
    return { event: review.event, round: review.round, patch };
  },

  render: ({ patch }) => safeLines(patch.replace(/\n$/, '')).join('\n') || 'The diff is empty.',
});
