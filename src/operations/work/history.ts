import * as z from 'zod/mini';
import { currentJournal } from '../../core/journal/current';
import type { Version } from '../../core/journal/entry';
import { historyOf } from '../../core/journal/history';
import { LIMITS } from '../../core/limits';
import { duration, mention } from '../../core/text/format';
import { showAuthor } from '../../core/work/authors';
import { countUpTo } from '../fields';
import { defineOperation } from '../operation';
import { workPath } from './fields';
import { showCounts, showLoss } from './text';

const DEFAULT_VERSIONS = 20;
const CAUSES = { undo: 'undo', restore: 'restore', assign: 'assigned', head: 'HEAD moved' };

export const history = defineOperation({
  summary: 'List the recorded versions of a file or folder, newest first.',
  input: z.strictObject({
    path: z.optional(z.string()),
    limit: z.optional(countUpTo(LIMITS.eventsPerPage)),
  }),
  help: { path: 'A file or folder; none means the whole tree', limit: 'How many versions' },
  effect: 'read',
  cli: { positional: ['path'] },

  async run({ path: typed, limit = DEFAULT_VERSIONS }, context) {
    const path = typed === undefined ? '' : workPath(context, typed);
    const found = historyOf(await currentJournal(context, [path]), path, limit + 1);
    return { path, versions: found.slice(0, limit).map(toView), hasMore: found.length > limit };
  },

  render({ path, versions, hasMore }, context) {
    if (versions.length === 0) return `No recorded versions of ${mention(path || '.')}.`;
    const lines = versions.map((version) => describe(version, context.now()));
    return [...lines, ...(hasMore ? ['There are older ones: raise --limit.'] : [])].join('\n');
  },
});

function toView(version: Version) {
  const { path, number, time, author, evidence, cause, added, removed, isOverLimit } = version;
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
    cause,
    added,
    removed,
    losses,
    isOverLimit,
    ...state,
  };
}

function describe(version: ReturnType<typeof toView>, now: number): string {
  const { path, number, time, author, evidence, cause, losses } = version;
  const changes = version.isAsInHead ? 'as in HEAD' : showCounts(version);
  const facts = [
    cause !== 'head' && `${showAuthor(author)}${evidence === 'inferred' ? ' (inferred)' : ''}`,
    cause && CAUSES[cause],
    version.isDeleted ? 'no file' : changes,
    version.isOverLimit && 'too large to record',
    ...losses.map(showLoss),
  ];
  const heading = `${mention(path)} version ${number}, ${duration(now - time)} ago`;
  return `${heading}: ${facts.filter(Boolean).join(', ')}`;
}
