import * as z from 'zod/mini';
import { recentCommits } from '../core/git/commits';
import { expandRevision } from '../core/git/revisions';
import { oneLine } from '../core/text/safe';
import { countUpTo } from './fields';
import { defineOperation } from './operation';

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
