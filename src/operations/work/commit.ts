import * as z from 'zod/mini';
import { LIMITS } from '../../core/limits';
import { clip, someOf } from '../../core/text/format';
import { oneLine } from '../../core/text/safe';
import { commitWork } from '../../core/work/commit';
import { participantName, pathList } from '../fields';
import { defineOperation } from '../operation';
import { workPaths } from './fields';
import { listPortions } from './text';

export const commit = defineOperation({
  summary: 'Commit only your own lines, even in a file that others have changed too.',
  input: z.strictObject({
    message: z.string().check(z.trim(), z.minLength(1), z.maxLength(4 * LIMITS.messageBytes)),
    paths: z.optional(pathList()),
    by: z.optional(participantName()),
  }),
  help: {
    message: 'The commit message',
    paths: 'Only these files or folders',
    by: "Commit this author's lines, or those of `unknown` (the person only)",
  },
  effect: 'destructive',
  cli: { positional: ['paths'] },
  tool: { omit: ['by'] },

  run: ({ message, paths, by }, context) =>
    commitWork(context, context.caller, { message, by, paths: workPaths(context, paths) }),

  render({ commit: id, subject, files, overwritten }, context) {
    const lines = [`Committed ${id.slice(0, 7)}: ${oneLine(clip(subject, 200))}`];
    lines.push(...listPortions(files, context));
    if (overwritten.length > 0) {
      lines.push(`Lines that others have since changed in ${someOf(overwritten)} were left out.`);
    }
    return lines.join('\n');
  },
});
