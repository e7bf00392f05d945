import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { SECOND } from '../core/base/format';
import { LIMITS } from '../core/base/limits';
import { isInternal, toRepoPath } from '../core/base/paths';
import { word } from '../core/base/safe-text';
import { waitForMessages } from '../core/messages/deliver';
import { renderDelivery } from '../core/messages/render';
import { describeReach, say as post } from '../core/messages/say';
import { attachmentPath, type BoardEvent, MESSAGE_KINDS } from '../core/state/board/event';
import { readPage } from '../core/state/board/queries';
import { renderEvent } from '../core/state/board/render';
import { requireName } from '../core/state/participants/identify';
import { observeState } from '../core/state/update';
import { type Context, countUpTo, defineOperation, participantName, seconds } from './operation';

export const say = defineOperation({
  summary: 'Post a message on the board.',
  input: z.strictObject({
    text: z.string(),
    kind: z.optional(z.enum(MESSAGE_KINDS)),
    to: z.optional(participantName()),
    reply_to: z.optional(z.union([z.string(), z.int()])),
    refs: z.optional(z.array(z.string()).check(z.maxLength(LIMITS.refsPerMessage))),
    attach: z.optional(z.array(z.string()).check(z.maxLength(LIMITS.attachmentsPerMessage))),
  }),
  help: {
    text: 'The message, in Markdown',
    kind: 'Default: note. A blocker goes to the person',
    to: "A participant's name; the person is human",
    reply_to: 'The id of the event you answer',
    refs: 'Paths that it is about',
    attach: 'Files to copy along',
  },
  effect: 'write',
  cli: { positional: ['text'], flags: { refs: 'ref' } },
  tool: {},

  run({ text, kind = 'note', to, reply_to, refs = [], attach = [] }, context) {
    return post(context, context.caller, {
      text,
      kind,
      to,
      replyTo: reply_to?.toString(),
      refs: refs.map((ref) => toRepoPath(context.repo, context.cwd, ref) || '.'),
      attach: attach.map((typed) => attachable(context, typed)),
    });
  },

  render({ id, kind, agent, to, reach, attachments = [] }) {
    return [
      `Posted ${kind} ${id} as ${word(agent)}.`,
      ...(to !== undefined && reach ? [describeReach(to, reach)] : []),
      ...attachments.map((attachment) => `Attached as ${attachmentPath(attachment)}.`),
    ].join(' ');
  },
});

/** The CLI reads with its caller's own rights. A server runs outside the sandbox, and must not. */
function attachable(context: Context, typed: string): string {
  if (context.surface === 'cli') return resolve(context.cwd, typed);
  const path = toRepoPath(context.repo, context.cwd, typed);
  if (isInternal(path)) throw new PairError('bad-path', `${word(path)} belongs to git or Pair.`);
  return join(context.repo.root, path);
}

const PAGE_BYTES: Record<Context['surface'], number> = {
  tool: 16 * 1024,
  ui: 1024 * 1024,
  cli: 32 * 1024 * 1024,
};

/** A search must not hold up the extension host. The page asks again from where this stopped. */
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
    const matches = (event: BoardEvent) => event.agent !== leftOut && hasAllWords(event, words);
    const maxBytes = PAGE_BYTES[context.surface];
    const maxScanBytes = context.surface === 'ui' ? UI_SCAN_BYTES : undefined;
    return readPage(context, { limit, since, before, matches, maxBytes, maxScanBytes });
  },

  shows: ({ events }) => events.filter(({ data }) => !data?.told).map(({ id }) => id),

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

function hasAllWords({ agent, kind, to, text, refs }: BoardEvent, words: string[]): boolean {
  if (words.length === 0) return true;
  const searched = [agent, kind, to, text, ...refs].join(' ').toLowerCase();
  return words.every((word) => searched.includes(word));
}

/** Below the point at which any host gives up on a tool call or moves it to the background. */
const TOOL_DEFAULT_MS = 25 * SECOND;

export const wait = defineOperation({
  summary: "Wait for a message to you, or for anyone's question, blocker or done.",
  input: z.strictObject({ timeout: z.optional(seconds()) }),
  help: { timeout: 'Seconds' },
  effect: 'write',
  cli: {},
  tool: {},

  async run({ timeout }, context) {
    const isTool = context.surface === 'tool';
    // A host's shell ends a long command. Any other shell can wait.
    const shellDefault = context.caller.session ? context.patienceMs : LIMITS.waitSeconds * SECOND;
    const waitMs =
      timeout === undefined ? (isTool ? TOOL_DEFAULT_MS : shellDefault) : timeout * SECOND;
    const delivery = await waitForMessages(context, context.caller, waitMs);
    // A script needs the exit code. To a model, silence is an answer and no fault.
    if (!delivery && !isTool)
      throw new PairError('timeout', `No message came in ${waitMs / SECOND} s.`);
    if (delivery) context.afterReply(delivery.confirm);
    return { messages: delivery?.messages ?? [], more: delivery?.more ?? false };
  },

  render: ({ messages, more }, context) =>
    messages.length > 0 ? renderDelivery(messages, more, context.now()) : 'No message yet.',
});
