import * as z from 'zod/mini';
import { count, duration, mention } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { coveredBy } from '../core/base/overlap';
import { oneLine } from '../core/base/safe-text';
import { expandRevision, recentCommits } from '../core/git/revisions';
import { sharesByBranch } from '../core/journal/by-author';
import { type LineRun, lineRunsOf } from '../core/journal/queries';
import type { FileSummary, Version } from '../core/journal/records';
import { findVersion, historyOf, keptBytes } from '../core/journal/versions';
import { currentJournal } from '../core/recording/record';
import { followGit } from '../core/work/branches/follow-git';
import { showAuthor } from '../core/work/selection';
import { Bytes } from './bytes';
import { countUpTo, defineOperation } from './operation';
import { workPath } from './work-paths';
import { shortList, showCounts, showLoss } from './work-text';

export const who = defineOperation({
  summary: 'Show who wrote the uncommitted lines of a file, or who changed what in a folder.',
  input: z.strictObject({ path: z.optional(z.string()) }),
  help: { path: 'A file or folder; none means the whole tree' },
  effect: 'read',
  cli: { positional: ['path'] },

  async run(input, context) {
    const path = input.path === undefined ? '' : workPath(context, input.path);
    await followGit(context);
    const journal = await currentJournal(context, [path]);
    const isWanted = coveredBy(context.repo, [path]);
    const files = journal
      .summaries()
      .filter((file) => isWanted(file.path) && file.shares.length > 0);
    files.sort((a, b) => (a.path < b.path ? -1 : 1));
    const isIgnored = journal.entry(path)?.basis.isIgnored;
    return { path, files, lines: lineRunsOf(journal, path), isIgnored };
  },

  render({ path, files, lines, isIgnored }, context) {
    const name = mention(path || '.');
    const [file] = files;
    if (isIgnored) return `Pair does not record ${name}: git ignores it, or a tool installed it.`;
    if (!file) return `No uncommitted changes${path === '' ? '' : ` in ${name}`}.`;
    if (file.path !== path) {
      const headline = `${count(files.length, 'changed file')}${path === '' ? '' : ` in ${name}`}:`;
      return [headline, ...shortList(files, context, describeFile)].join('\n');
    }
    const runs = shortList(lines, context, (run) => describeRun(run, context.now()));
    return [describeFile(file), ...runs].join('\n');
  },
});

function describeFile(file: FileSummary): string {
  const { path, status, isWhole, isGenerated, isOverLimit } = file;
  const notes = [
    status !== 'modified' && status,
    isGenerated && 'generated',
    isOverLimit && 'too large to record',
  ].filter(Boolean);
  const authors = sharesByBranch(file).map(({ author, branch, ...counts }) => {
    const where = branch === undefined ? '' : ` on ${mention(branch)}`;
    return `${showAuthor(author)} ${showCounts({ ...counts, isWhole })}${where}`;
  });
  return `${mention(path)}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}: ${authors.join(', ')}`;
}

function describeRun(run: LineRun, now: number): string {
  const { line, added, author, evidence, time } = run;
  const lines = added > 1 ? `${line}-${line + added - 1}` : String(line);
  const place = added === 0 ? `before ${line}` : lines;
  const inferred = evidence && evidence !== 'observed' ? ', inferred' : '';
  return `${place.padEnd(11)} ${showAuthor(author)} ${showCounts(run)}, ${duration(now - time)} ago${inferred}`;
}

const DEFAULT_VERSIONS = 20;
const CAUSES = { undo: 'undo', restore: 'restore', assign: 'assigned', head: 'HEAD moved' };

export const history = defineOperation({
  summary: 'List the recorded versions of a file or folder, newest first.',
  input: z.strictObject({
    path: z.optional(z.string()),
    limit: z.optional(countUpTo(LIMITS.eventsPerPage)),
    show: z.optional(countUpTo(Number.MAX_SAFE_INTEGER)),
  }),
  help: {
    path: 'A file or folder; none means the whole tree',
    limit: 'How many versions',
    show: 'Print this version of the file',
  },
  effect: 'read',
  cli: { positional: ['path'] },

  async run({ path: typed, limit = DEFAULT_VERSIONS, show }, context) {
    const path = typed === undefined ? '' : workPath(context, typed);
    const journal = await currentJournal(context, [path]);
    if (show !== undefined) {
      const version = findVersion(journal, path, show);
      const content = new Bytes(keptBytes(journal, version) ?? Buffer.alloc(0));
      return { path, versions: [toView(version)], hasMore: false, content };
    }
    const found = historyOf(journal, path, limit + 1);
    return { path, versions: found.slice(0, limit).map(toView), hasMore: found.length > limit };
  },
  raw: ({ content }) => content?.bytes,

  render({ path, versions, hasMore, content }, context) {
    if (content) return content.toSafeText();
    if (versions.length === 0) return `No recorded versions of ${mention(path || '.')}.`;
    const lines = versions.map((version) => describeVersion(version, context.now()));
    return [...lines, ...(hasMore ? ['There are older ones: raise --limit.'] : [])].join('\n');
  },
});

function toView(version: Version) {
  const { path, number, time, author, evidence, turn, cause, added, removed, isOverLimit } =
    version;
  const state = {
    isWhole: version.isWhole,
    isDeleted: version.content === undefined,
    isAsInHead: !version.sheet,
  };
  const losses = version.losses ?? [];
  return {
    path,
    number,
    time,
    author,
    evidence,
    turn,
    cause,
    added,
    removed,
    losses,
    isOverLimit,
    ...state,
  };
}

function describeVersion(version: ReturnType<typeof toView>, now: number): string {
  const { path, number, time, author, evidence, cause, losses } = version;
  const isInferred = evidence && evidence !== 'observed';
  const facts = [
    cause !== 'head' && `${showAuthor(author)}${isInferred ? ' (inferred)' : ''}`,
    version.turn !== undefined && `turn ${version.turn}`,
    cause && CAUSES[cause],
    cause !== 'head' && cause !== 'assign' && showCounts(version),
    version.isDeleted ? 'no file' : version.isAsInHead && 'as in HEAD',
    version.isOverLimit && 'too large to record',
    ...losses.map(showLoss),
  ];
  const heading = `${mention(path)} version ${number}, ${duration(now - time)} ago`;
  return `${heading}: ${facts.filter(Boolean).join(', ')}`;
}

export const commits = defineOperation({
  summary: 'List the latest commits.',
  input: z.strictObject({ limit: z.optional(countUpTo(100)) }),
  help: { limit: 'Default: 10' },
  effect: 'read',

  async run({ limit = 10 }, { repo }) {
    return (await expandRevision(repo, 'HEAD')) ? recentCommits(repo, limit) : [];
  },

  render: (list) =>
    list.map(({ hash, subject }) => `${hash.slice(0, 7)} ${oneLine(subject)}`).join('\n'),
});
