import { SECOND } from '../base/format';

import { settingNamed } from '../git/config';
import { commitToRelay } from '../git/relay';
import type { Route } from '../git/transfer';
import type { BoardEvent, EventDraft } from '../state/board/event';
import { type BoardLine, type BoardReader, readBoard } from '../state/board/reader';
import { PAIR_ITSELF, PERSON } from '../state/model/participant';
import { readState, updateState } from '../state/update';
import { BATCH_FILE, BATCH_FORMAT, type Batch, type SharedEvent } from './batch';
import { SYNC_LIMITS } from './limits';
import { toOutgoing } from './outgoing';
import type { Progress, Run } from './progress';
import { rosterToSend } from './rosters';

/** A batch is closed once it has this much, far below what a reader accepts. */
const FULL_BATCH_BYTES = 8 * 1024 * 1024;

/**
 * Commits all that is new here to this checkout's history, and gives the number of events and memory
 * entries. It needs no network.
 */
export async function commitNews(run: Run): Promise<number> {
  const { progress, scope } = run;
  let count = 0;
  let due = await rosterToSend(run);

  for (let hasMore = true; hasMore; ) {
    const gathered = await gatherEvents(run);
    const { events, files, notices } = gathered;
    if (events.length > 0 || due) {
      await append(run, { events, roster: due?.roster }, files);
      if (due) progress.sentRoster = { digest: due.digest, at: scope.now() };
      due = undefined;
    }

    Object.assign(progress, gathered.reached);
    await run.save();
    if (notices.length > 0) await updateState(scope, (draft) => notices.map(draft.post));
    count += events.length;
    hasMore = gathered.hasMore;
  }

  if (run.allows('memory')) {
    const { sendEntries } = await import('./memory');
    count += await sendEntries(run, async (memory) => {
      await append(run, { memory });
      await run.save();
    });
  }
  return count;
}

/** Agents post many notes that nobody answers, and those must not keep a whole team polling. */
function expectsReply({ to, kind, text }: SharedEvent, person: string): boolean {
  if (to !== undefined) return !to.endsWith(`@${person}`);
  return kind === 'question' || text.includes('@');
}

async function append(
  { route, progress, scope }: Run,
  content: Pick<Batch, 'roster' | 'memory'> & { events?: SharedEvent[] },
  files?: Map<string, Buffer>,
): Promise<void> {
  const batch = { time: scope.now(), ...content };
  Object.assign(progress, await commitBatch(route, progress, batch, files));
  progress.commitsSincePacking++;
  const { events = [] } = content;
  if (events.length > 0) progress.lastNews = batch.time;
  if (events.some((event) => expectsReply(event, progress.person))) progress.lastTalk = batch.time;
}

/** The next batch of events, and where the board then stands. */
async function gatherEvents(run: Run) {
  const { scope, progress } = run;
  const { entries, offUntil, end } = readBoard(scope.repo, (board) => readOn(board, progress));
  const events: SharedEvent[] = [];
  const files = new Map<string, Buffer>();
  const notices: EventDraft[] = [];
  let reached = { cursor: end, passed: progress.passed };
  let names: Set<string> | undefined;
  let bytes = 0;

  for (const { event, start, cursor } of entries) {
    names ??= new Set([PERSON, ...readState(scope).participants.map(({ name }) => name)]);
    const wasOff = start < offUntil;
    const outgoing = await toOutgoing(run, event, { names, wasOff });
    if (outgoing.event) {
      events.push(outgoing.event);
      bytes += Buffer.byteLength(JSON.stringify(outgoing.event));
      for (const [path, content] of outgoing.files ?? []) {
        files.set(path, content);
        bytes += content.length;
      }
    }
    if (outgoing.withheld.length > 0) notices.push(noticeOf(event, outgoing.withheld));
    reached = { cursor, passed: wasOff ? reached.passed : passedWith(reached.passed, event) };
    if (bytes > FULL_BATCH_BYTES) break;
  }
  const hasMore = bytes > FULL_BATCH_BYTES || entries.length === SYNC_LIMITS.itemsPerBatch;
  return { events, files, notices, reached, hasMore };
}

function readOn(board: BoardReader, progress: Progress) {
  const from = board.offsetOf(progress.cursor);
  const entries: (BoardLine & { cursor: string })[] = [];
  for (const entry of board.forwards(from ?? 0)) {
    if (from === undefined && hasPassed(progress, entry.event)) continue;
    entries.push({ ...entry, cursor: board.cursorAt(entry.end) });
    if (entries.length === SYNC_LIMITS.itemsPerBatch) break;
  }
  const offUntil = board.offsetOf(progress.offUntil ?? board.cursorAt(0)) ?? 0;
  return { entries, offUntil, end: board.cursorAt(board.end) };
}

function passedWith({ stamp, time }: Progress['passed'], event: BoardEvent): Progress['passed'] {
  return { stamp: event.stamp ?? stamp, time: Math.max(time, Date.parse(event.ts) || 0) };
}

/**
 * Whether the event was dealt with before. A board that was trimmed or restored from a backup holds
 * events that were sent already, or that must never be.
 */
function hasPassed({ passed }: Progress, { stamp, ts }: BoardEvent): boolean {
  if (stamp && stamp.origin === passed.stamp?.origin) return stamp.seq <= passed.stamp.seq;
  return !(Date.parse(ts) > passed.time);
}

function noticeOf({ id, agent }: BoardEvent, reasons: string[]): EventDraft {
  const text = `Sync, about event ${id}: ${reasons.join(' ')}`;
  return { agent: PAIR_ITSELF, kind: 'notice', to: agent, text };
}

type Tip = Pick<Progress, 'head' | 'headTime'>;

/** Adds a commit to a checkout's history. It is part of it only once the new tip is saved. */
export async function commitBatch(
  route: Route,
  after: Pick<Progress, 'person' | 'key'> & Partial<Tip>,
  batch: Omit<Batch, 'format'>,
  files: Map<string, Buffer> = new Map(),
): Promise<Tip> {
  // Some hosts accept only the pusher's own address.
  const email = settingNamed(route.settings, 'user.email')?.replace(/[<>\n]/g, '') ?? '';
  // Git's walks rely on no commit being older than its parent.
  const headTime = Math.max(Math.floor(batch.time / SECOND), after.headTime ?? 0);
  const content = Buffer.from(JSON.stringify({ format: BATCH_FORMAT, ...batch }));
  const head = await commitToRelay(route.repo, {
    parent: after.head,
    committer: `${after.person} <${email}>`,
    time: headTime,
    message: `Pair sync ${after.key}\n`,
    files: new Map([[BATCH_FILE, content], ...files]),
  });
  return { head, headTime };
}
