import * as z from 'zod/mini';
import { currentJournal } from '../../core/journal/current';
import type { FileSummary } from '../../core/journal/entry';
import { type LineRun, lineRunsOf } from '../../core/journal/queries';
import { coveredBy } from '../../core/repo/overlap';
import { count, duration, mention } from '../../core/text/format';
import { showAuthor } from '../../core/work/authors';
import { defineOperation } from '../operation';
import { workPath } from './fields';
import { listOf, showCounts } from './text';

export const who = defineOperation({
  summary: 'Show who wrote the uncommitted lines of a file, or who changed what in a folder.',
  input: z.strictObject({ path: z.optional(z.string()) }),
  help: { path: 'A file or folder; none means the whole tree' },
  effect: 'read',
  cli: { positional: ['path'] },

  async run(input, context) {
    const path = input.path === undefined ? '' : workPath(context, input.path);
    const journal = await currentJournal(context, [path]);
    const isWanted = coveredBy(context.repo, [path]);
    const files = journal.summaries().filter((file) => isWanted(file.path));
    files.sort((a, b) => (a.path < b.path ? -1 : 1));
    const isIgnored = journal.entry(path)?.basis.isIgnored;
    return { path, files, lines: lineRunsOf(journal, path), isIgnored };
  },

  render({ path, files, lines, isIgnored }, context) {
    const name = mention(path || '.');
    const [file] = files;
    if (isIgnored) return `Pair does not record ${name}: git ignores it, or a tool installed it.`;
    if (!file) return `No uncommitted changes in ${name}.`;
    if (file.path !== path) {
      const headline = `${count(files.length, 'changed file')}${path === '' ? '' : ` in ${name}`}:`;
      return [headline, ...listOf(files, context, describeFile)].join('\n');
    }
    const runs = listOf(lines, context, (run) => describeRun(run, context.now()));
    return [describeFile(file), ...runs].join('\n');
  },
});

function describeFile(file: FileSummary): string {
  const { path, shares, status, isWhole, isGenerated, isOverLimit } = file;
  const notes = [
    status !== 'modified' && status,
    isGenerated && 'generated',
    isOverLimit && 'too large to record',
  ].filter(Boolean);
  const authors = shares.map(
    (share) => `${showAuthor(share.author)} ${showCounts({ ...share, isWhole })}`,
  );
  return `${mention(path)}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}: ${authors.join(', ')}`;
}

function describeRun(run: LineRun, now: number): string {
  const { line, added, author, evidence, time } = run;
  const lines = added > 1 ? `${line}-${line + added - 1}` : String(line);
  const place = added === 0 ? `before ${line}` : lines;
  const inferred = evidence === 'inferred' ? ', inferred' : '';
  return `${place.padEnd(11)} ${showAuthor(author)} ${showCounts(run)}, ${duration(now - time)} ago${inferred}`;
}
