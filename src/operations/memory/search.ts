import * as z from 'zod/mini';
import { MEMORY_LIMITS } from '../../core/memory/limits';
import { fitLines } from '../../core/text/fit';
import { framed } from '../../core/text/safe';
import { countUpTo } from '../fields';
import { defineOperation } from '../operation';
import { entryKind } from './fields';
import { headline } from './text';

const MOST_TOOL_BYTES = 8000;

export const search = defineOperation({
  summary: 'Find entries by a question or by keywords.',
  input: z.strictObject({
    query: z.string().check(z.minLength(1), z.maxLength(MEMORY_LIMITS.queryLength)),
    limit: z.optional(countUpTo(MEMORY_LIMITS.hits)),
    kind: z.optional(entryKind()),
    typing: z.optional(z.boolean()),
  }),
  help: {
    query: 'Question or words',
    limit: 'Most hits',
    kind: 'Only entries of this kind',
    typing: 'The last word may be unfinished',
  },
  effect: 'read',
  cli: { positional: ['query'], flags: { typing: false } },
  tool: { omit: ['kind', 'typing'] },

  async run({ query, limit, kind, typing }, context) {
    const { searchMemory } = await import('../../core/memory/search/search');
    const usual = context.surface === 'tool' ? 5 : 10;
    return searchMemory(context, query, { limit: limit ?? usual, kind, isTyping: typing });
  },

  render(hits, { surface }) {
    if (hits.length === 0) return 'No entry matches.';
    return fitLines(
      hits,
      surface === 'tool' ? MOST_TOOL_BYTES : Infinity,
      (hit) => (hit.snippet === '' ? headline(hit) : `${headline(hit)}\n${framed(hit.snippet)}`),
      (count) => `${count} more did not fit. Narrow the query.`,
    ).join('\n');
  },
});
