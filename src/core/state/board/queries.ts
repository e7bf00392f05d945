import { PairError } from '../../base/errors';
import { clip, HOUR } from '../../base/format';
import { isObject } from '../../base/json';
import type { Repo, Scope } from '../../base/repo';
import { quoted } from '../../base/safe-text';
import { type BoardEvent, isMessage } from './event';
import { type BoardLine, type BoardReader, isCursor, readBoard } from './reader';

export interface PageQuery {
  limit: number;
  /** A cursor or a timestamp: read on from there. Without it, read the newest events. */
  since?: string;
  /** A cursor: read the events just before it. */
  before?: string;
  /** Applied before the limit. */
  matches?: (event: BoardEvent) => boolean;
  /** Stop before the stored size of the page passes this. One event always fits. */
  maxBytes?: number;
  /** Stop, perhaps with an empty page, after looking through this much of the board. */
  maxScanBytes?: number;
}

export interface BoardPage {
  /** Oldest first. */
  events: BoardEvent[];
  /** As `since`, gives exactly the events after this page. */
  cursor: string;
  /** Whether such events exist already. */
  more: boolean;
  /** As `before`, gives the events before this page. Absent when there are none. */
  earlier?: string;
  /** The board was replaced since the given cursor, so this page starts from its beginning. */
  restarted?: boolean;
}

export function readPage(scope: Scope, query: PageQuery): BoardPage {
  if (query.since !== undefined && query.before !== undefined) {
    throw new PairError('usage', 'Give since or before, not both.');
  }
  return readBoard(scope.repo, (board) =>
    query.since === undefined ? pageBack(board, query) : pageOn(board, query, query.since),
  );
}

function pageBack(board: BoardReader, query: PageQuery): BoardPage {
  const end = query.before === undefined ? board.end : board.offsetOf(query.before);
  if (end === undefined) {
    throw new PairError('not-found', 'The before cursor does not belong to this board.');
  }
  const { entries, next } = take(board.backwards(end), query);
  return {
    events: entries.map(({ event }) => event).reverse(),
    cursor: board.cursorAt(end),
    more: end < board.end,
    earlier: next && board.cursorAt(next.end),
  };
}

function pageOn(board: BoardReader, query: PageQuery, since: string): BoardPage {
  const start = isCursor(since) ? board.offsetOf(since) : firstAtOrAfter(board, parseTime(since));
  const { entries, next } = take(board.forwards(start ?? 0), query);
  return {
    events: entries.map(({ event }) => event),
    cursor: board.cursorAt(next?.start ?? board.end),
    more: next !== undefined,
    restarted: start === undefined || undefined,
  };
}

function firstAtOrAfter(board: BoardReader, time: number): number {
  for (const { event, start } of board.forwards(board.offsetBefore(time))) {
    if (Date.parse(event.ts) >= time) return start;
  }
  return board.end;
}

function parseTime(text: string): number {
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw new PairError(
    'usage',
    `since takes a cursor or a time such as 2027-01-02T09:30:00Z, not ${quoted(clip(text, 60))}.`,
  );
}

/** `next` is the first event that is left for another page. */
function take(
  source: Iterable<BoardLine>,
  query: PageQuery,
): { entries: BoardLine[]; next?: BoardLine } {
  const { limit, matches, maxBytes = Infinity, maxScanBytes = Infinity } = query;
  const entries: BoardLine[] = [];
  let bytes = 0;
  let scanned = 0;
  for (const entry of source) {
    if (scanned > maxScanBytes) return { entries, next: entry };
    scanned += entry.end - entry.start;
    if (matches && !matches(entry.event)) continue;
    bytes += entry.end - entry.start;
    const isTooBig = entries.length > 0 && bytes > maxBytes;
    if (entries.length === limit || isTooBig) return { entries, next: entry };
    entries.push(entry);
  }
  return { entries };
}

/** A long run of automatic events must not make the search for messages long too. */
const MOST_EVENTS_READ = 50;
export const LOSS_SHOWN_MS = HOUR;

export interface Recent {
  /** The last few, oldest first. */
  messages: BoardEvent[];
  /** The paths in which work was overwritten within the hour. */
  lost: string[];
}

export function readRecent(repo: Repo, count: number, now: number): Recent {
  const events = readBoard(repo, (board) => board.latest(MOST_EVENTS_READ)).reverse();
  const losses = events.filter(
    (event) => isLossForPerson(event) && now - Date.parse(event.ts) < LOSS_SHOWN_MS,
  );
  const lost = [...new Set(losses.flatMap(({ refs }) => refs))];
  return { messages: events.filter(isMessage).slice(-count), lost };
}

/** A loss that nobody plainly meant. */
export function isLossForPerson({ kind, data }: BoardEvent): boolean {
  return kind === 'loss' && isObject(data?.loss) && data.loss.forPerson === true;
}
