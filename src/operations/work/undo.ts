import * as z from 'zod/mini';
import { someOf } from '../../core/text/format';
import { startingOver } from '../../core/work/rewrite';
import { undoWork } from '../../core/work/undo';
import { participantName, pathList } from '../fields';
import { defineOperation } from '../operation';
import { workPath } from './fields';
import { listPortions } from './text';

export const undo = defineOperation({
  summary: "Take back your own uncommitted lines, and keep everyone else's.",
  input: z.strictObject({ paths: z.optional(pathList()), by: z.optional(participantName()) }),
  help: {
    paths: 'Only these files or folders, with lines that are only inferred to be yours',
    by: "Undo this author's lines, or those of `unknown` (the person only)",
  },
  effect: 'destructive',
  cli: { positional: ['paths'] },

  run({ paths = [], by }, context) {
    const request = { paths: paths.map((path) => workPath(context, path)), by };
    return startingOver(() => undoWork(context, context.caller, request));
  },

  render({ files, inferred, unrecorded }, context) {
    const lines =
      files.length > 0
        ? ['Undone. `pair restore <path>` brings it back.', ...listPortions(files, context)]
        : ['Nothing was undone.'];
    if (inferred.length > 0) {
      lines.push(
        `The author of changes in ${someOf(inferred)} is only inferred. Name the paths to undo those.`,
      );
    }
    if (unrecorded.length > 0) {
      lines.push(`Too large to record, and so left alone: ${someOf(unrecorded)}. Use git for it.`);
    }
    return lines.join('\n');
  },
});
