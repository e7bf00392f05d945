import * as z from 'zod/mini';
import { defineOperation } from '../operation';
import { entryName } from './fields';
import { headline } from './text';

export const restore = defineOperation({
  summary: 'Bring back an entry that was merged or archived.',
  input: z.strictObject({ id: entryName() }),
  help: { id: 'An id or title' },
  effect: 'write',
  cli: { positional: ['id'] },

  async run({ id }, context) {
    return (await import('../../core/memory/tidy')).restoreEntry(context, id);
  },

  render: (entry) => `Restored ${headline(entry)}.`,
});
