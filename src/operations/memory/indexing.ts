import * as z from 'zod/mini';
import { word } from '../../core/text/safe';
import { defineOperation } from '../operation';
import { skippedLines } from './import';

export const index = defineOperation({
  summary: 'Bring the index up to date now, and show where entries are kept.',
  input: z.strictObject({}),
  help: {},
  effect: 'write',
  cli: {},

  async run(_input, context) {
    const [{ vectorsFor }, { openMemory }] = await Promise.all([
      import('../../core/memory/indexing'),
      import('../../core/memory/open'),
    ]);
    const memory = await openMemory(context);
    await vectorsFor(memory);
    const { live, files } = memory.catalog;
    const skipped = files.flatMap(({ name, problem }) =>
      problem ? { name, reason: problem } : [],
    );
    return { entries: live.length, folder: memory.folders.home, skipped };
  },

  render({ entries, folder, skipped }) {
    return [`Entries: ${entries}. New ones go to ${word(folder)}.`, ...skippedLines(skipped)].join(
      '\n',
    );
  },
});
