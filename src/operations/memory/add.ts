import * as z from 'zod/mini';
import { nameOf } from '../../core/participants/identify';
import { readState } from '../../core/state/update';
import { defineOperation } from '../operation';
import { entryKind, entryPaths, entryText, entryTitle, storedPaths } from './fields';
import { headline } from './text';

export const add = defineOperation({
  summary: 'Record a lesson, rule or reason for those who come after you.',
  input: z.strictObject({
    title: entryTitle(),
    text: z.optional(entryText()),
    kind: z.optional(entryKind()),
    paths: z.optional(entryPaths()),
  }),
  help: {
    title: 'The point',
    text: 'In Markdown',
    kind: 'Default: lesson',
    paths: 'What it is about',
  },
  effect: 'write',
  cli: { positional: ['title'], flags: { paths: 'path' } },
  tool: {},

  async run({ title, text = '', kind = 'lesson', paths = [] }, context) {
    const { addEntry } = await import('../../core/memory/write');
    const author = nameOf(readState(context), context.caller);
    return addEntry(context, { title, text, kind, author, paths: storedPaths(context, paths) });
  },

  render(entry) {
    const duplicates = entry.duplicates.map((each) => `It may repeat ${headline(each)}.`);
    return [`Added ${headline(entry)}, version ${entry.version}.`, ...duplicates].join('\n');
  },
});
