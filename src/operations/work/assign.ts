import * as z from 'zod/mini';
import { mention, someOf } from '../../core/text/format';
import { assignUnknown } from '../../core/work/assign';
import { participantName, pathList } from '../fields';
import { defineOperation } from '../operation';
import { workPaths } from './fields';

export const assign = defineOperation({
  summary: 'Make changes of unknown author the work of a participant (the person only).',
  input: z.strictObject({ to: participantName(), paths: z.optional(pathList()) }),
  help: { to: "The participant's name", paths: 'Only these files or folders' },
  effect: 'write',

  async run({ to, paths }, context) {
    const request = { author: to, paths: workPaths(context, paths) };
    return { to, files: await assignUnknown(context, context.caller, request) };
  },

  render: ({ to, files }) =>
    files.length > 0 ? `Assigned ${someOf(files)} to ${mention(to)}.` : 'Nothing to assign.',
});
