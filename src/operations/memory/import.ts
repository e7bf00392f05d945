import * as z from 'zod/mini';
import { groupBy } from '../../core/lists';
import type { ImportReport } from '../../core/memory/import';
import { resolveFolder } from '../../core/repo/find';
import { SECOND, someOf } from '../../core/text/format';
import { oneLine } from '../../core/text/safe';
import { type Context, defineOperation } from '../operation';

/** Fewer are done before anyone wonders. */
const FEWEST_FOR_PROGRESS = 100;

export const importNotes = defineOperation({
  summary: 'Copy the notes of an Obsidian vault or any Markdown folder into memory.',
  input: z.strictObject({ folder: z.string().check(z.minLength(1)) }),
  help: { folder: 'It is only read. Import it again to take in its changes' },
  effect: 'write',
  cli: { positional: ['folder'] },

  async run({ folder }, context) {
    const { importFolder } = await import('../../core/memory/import');
    return importFolder(context, resolveFolder(folder, context.cwd), progressOf(context));
  },

  render({ added, updated, unchanged, skipped }) {
    const summary = `Imported: ${added} added, ${updated} updated, ${unchanged} unchanged, ${skipped.length} skipped.`;
    return [summary, ...skippedLines(skipped)].join('\n');
  },
});

function progressOf(context: Context): (done: number, total: number) => void {
  let shownAt = 0;
  return (done, total) => {
    const isDue = done === total || context.now() - shownAt >= SECOND;
    if (total < FEWEST_FOR_PROGRESS || !isDue) return;
    shownAt = context.now();
    context.warn(
      done === total ? `Read ${total} files. Indexing…` : `Read ${done} of ${total} files…`,
    );
  };
}

export function skippedLines(skipped: ImportReport['skipped']): string[] {
  return Array.from(
    groupBy(skipped, ({ reason }) => reason),
    ([reason, files]) => {
      const names = files.map(({ name }) => name);
      return `Skipped, ${oneLine(reason)}: ${someOf(names, 10)}`;
    },
  );
}
