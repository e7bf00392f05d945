import * as z from 'zod/mini';
import { defineOperation } from '../operation';
import { entryKind, entryName, entryPaths, entryText, entryTitle, storedPaths } from './fields';
import { headline } from './text';

export const edit = defineOperation({
  summary: 'Change an entry. An edit against an old version is refused.',
  input: z.strictObject({
    id: entryName(),
    version: z.optional(z.string()),
    title: z.optional(entryTitle()),
    text: z.optional(entryText()),
    append: z.optional(entryText()),
    kind: z.optional(entryKind()),
    paths: z.optional(entryPaths()),
  }),
  help: {
    id: 'An id or title',
    version: 'As get shows it',
    title: 'A new title',
    text: 'Replaces the text',
    append: 'Text to add',
    kind: 'A new kind',
    paths: 'Replaces the paths',
  },
  effect: 'write',
  cli: { positional: ['id'], flags: { paths: 'path' } },
  tool: { omit: ['append'] },

  async run({ id, paths, ...changes }, context) {
    const { editEntry } = await import('../../core/memory/write');
    return editEntry(context, id, { ...changes, paths: paths && storedPaths(context, paths) });
  },

  render: (entry) => `Saved ${headline(entry)}, version ${entry.version}.`,
});
