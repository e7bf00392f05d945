import * as z from 'zod/mini';
import { LIMITS } from '../core/base/limits';
import type { Repo } from '../core/base/repo';
import { readWholeText } from '../core/state/board/attachments';
import type { BoardEvent } from '../core/state/board/event';
import { readPage } from '../core/state/board/queries';
import { renderEvent } from '../core/state/board/render';
import { PERSON } from '../core/state/model/participant';
import { requireName } from '../core/state/participants/identify';
import { observeState } from '../core/state/update';
import { type Context, countUpTo, defineOperation } from './operation';

const PAGE_BYTES: Record<Context['surface'], number> = {
  tool: 16 * 1024,
  ui: 1024 * 1024,
  cli: 32 * 1024 * 1024,
};

/** A search must not hold up the worker. The page asks again from where this stopped. */
const UI_SCAN_BYTES = 512 * 1024;

export const board = defineOperation({
  summary: 'Read the board: the newest events, or those since a cursor.',
  input: z.strictObject({
    limit: z.optional(countUpTo(LIMITS.eventsPerPage)),
    since: z.optional(z.string()),
    before: z.optional(z.string()),
    only_other: z.optional(z.boolean()),
    filter: z.optional(z.string()),
  }),
  help: {
    limit: 'Default: 20',
    since: 'A cursor from an earlier reply, or an ISO time',
    before: 'A cursor to page back from',
    only_other: 'Leave out your own events',
    filter: 'Only events with all of these words in their text, names, kind or refs',
  },
  effect: 'read',
  cli: {},
  tool: { omit: ['filter'] },

  async run({ limit = 20, since, before, only_other, filter = '' }, context) {
    const state = await observeState(context, context.caller);
    const leftOut = only_other ? requireName(state, context.caller) : undefined;
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (event: BoardEvent) =>
      event.agent !== leftOut && !isCopy(event) && hasAllWords(context.repo, event, words);
    const maxBytes = PAGE_BYTES[context.surface];
    const maxScanBytes = context.surface === 'ui' ? UI_SCAN_BYTES : undefined;
    return readPage(context, { limit, since, before, matches, maxBytes, maxScanBytes });
  },

  // A delivery says more than this does: what a task expects, and that words are the person's.
  shows: ({ events }) =>
    events.filter(({ agent, data }) => agent !== PERSON && !data?.told).map(({ id }) => id),

  render({ events, cursor, more, earlier, restarted }, context) {
    const option = (name: string) => (context.surface === 'cli' ? `--${name}` : name);
    const lines = events.map((event) => renderEvent(event, context.now()));
    if (restarted) lines.unshift('The board was replaced, so this starts from its beginning.');
    if (events.length === 0) lines.push('No events.');
    if (earlier) lines.unshift(`Earlier events: ${option('before')} ${earlier}`);
    lines.push(`${more ? 'More events' : 'For later events'}: ${option('since')} ${cursor}`);
    return lines.join('\n');
  },
});

/** A task's step is posted again for each further recipient. */
function isCopy({ data }: BoardEvent): boolean {
  return data?.told !== undefined && data.step === undefined;
}

function hasAllWords(repo: Repo, event: BoardEvent, words: string[]): boolean {
  if (words.length === 0) return true;
  const { agent, kind, to, refs } = event;
  const text = readWholeText(repo, event) ?? event.text;
  const searched = [agent, kind, to, text, ...refs].join(' ').toLowerCase();
  return words.every((word) => searched.includes(word));
}
