import { join } from 'node:path';
import { quickHash } from '../base/ids';
import { isObject, type JsonObject } from '../base/json';
import type { Repo } from '../base/repo';
import { readAttachmentFile, writeAttachmentFile } from '../store/attachments';
import { readJsonCache } from '../store/cache';
import { PAIR_FOLDER } from '../store/folders';
import {
  attachmentPath,
  type BoardEvent,
  type EventDraft,
  isSpeech,
  type Source,
} from './board/event';
import { type BoardReader, readBoard } from './board/reader';
import { isVouchedFor } from './board/vouching';
import { readFolds } from './folds/read';
import { isRemoteName, PERSON } from './model/participant';
import type { Draft, State } from './model/state';
import { statesElsewhere } from './participants/worktrees';

// Each worktree has a board of its own, which a sandbox can write and `pair` 0.1 can read. Messages
// and tasks are copied from board to board, and keep the stamp of the first as their `source`.
// Every board gets the events of one origin in their order, so one number says which it has.

/** A cache: without it, the boards are read again and nothing arrives twice. */
export const COPIED_FILE = 'worktrees.json';
/** A new worktree gets this much of the talk, and every task that is not archived. */
const BACKLOG_BYTES = 256 * 1024;
const MAY_BE_SHARED = /"(note|intent|done|question|blocker|task|review|answer)"/;
const ANSWERS_SHARED = ['question', 'blocker'];

interface Progress {
  /** By a worktree's root: the cursor up to which its board was copied. Also our own, for `latest`. */
  cursors: JsonObject;
  /** By origin: the number of the latest event that this board has. */
  latest: JsonObject;
}

/** Claims, losses, refusals and what came by sync concern one checkout. */
export function isShared(event: EventDraft): boolean {
  if (!isSpeech(event) || isRemoteName(event.agent)) return false;
  const answered = event.data?.answers;
  return !isObject(answered) || ANSWERS_SHARED.includes(String(answered.type));
}

function readProgress(repo: Repo): Progress {
  const { cursors, latest } = readJsonCache(join(repo.root, PAIR_FOLDER, COPIED_FILE)) ?? {};
  return isObject(cursors) && isObject(latest) ? { cursors, latest } : { cursors: {}, latest: {} };
}

/** Whether one of the others' boards has grown since it was copied. */
export function isBehind(repo: Repo, others: Repo[]): boolean {
  if (others.length === 0) return false;
  const { cursors } = readProgress(repo);
  return others.some((other) =>
    fromBoardOf(
      other,
      (board) => board.end > 0 && board.cursorAt(board.end) !== cursors[other.root],
    ),
  );
}

/** Posts what is new on the other worktrees' boards. Gives the text for `COPIED_FILE`. */
export function copyNews(draft: Draft, vouch: (event: BoardEvent) => void): string {
  const { repo } = draft;
  const { cursors: before, latest } = readProgress(repo);
  const posted = new Map<string, string>();

  function* unseen(of: Repo, board: BoardReader, orFrom: () => number) {
    const start = board.offsetOf(String(before[of.root])) ?? orFrom();
    for (const { event } of board.forwards(start, MAY_BE_SHARED)) {
      const source = sourceOf(of, board, event);
      if (!isShared(event) || source.seq <= Number(latest[source.origin] ?? 0)) continue;
      yield { event, source };
      latest[source.origin] = source.seq;
    }
  }

  function copyFrom(place: State, board: BoardReader): string {
    const other = place.repo;
    for (const { event, source } of unseen(other, board, () => backlogStart(other, board))) {
      const answered = event.replyTo === undefined ? undefined : board.find(event.replyTo);
      const first = answered && sourceOf(other, board, answered);
      const replyTo = first && (posted.get(keyOf(first)) ?? idOn(repo, first));
      const copy = draft.post({ ...copyOf(place, repo, event), source, replyTo });
      if (event.agent === PERSON && isVouchedFor(other, event)) vouch(copy);
      posted.set(keyOf(source), copy.id);
    }
    return board.cursorAt(board.end);
  }

  // Our own board comes first. That also covers a crash between writing it and the progress.
  const cursors: JsonObject = readBoard(repo, (own) => {
    Array.from(unseen(repo, own, () => 0));
    return { [repo.root]: own.cursorAt(own.end) };
  });
  for (const place of statesElsewhere(draft)) {
    cursors[place.repo.root] = fromBoardOf(place.repo, (board) => copyFrom(place, board));
  }
  return JSON.stringify({ cursors, latest });
}

/** A board that cannot be read, as of a worktree that is being deleted, stops no other. */
function fromBoardOf<Result>(repo: Repo, use: (board: BoardReader) => Result): Result | undefined {
  try {
    return readBoard(repo, use);
  } catch {
    return undefined;
  }
}

function backlogStart(repo: Repo, board: BoardReader): number {
  const tasks = readFolds(repo).tasks.filter(({ isArchived }) => !isArchived);
  return Math.min(
    board.offsetBack(BACKLOG_BYTES),
    ...tasks.map(({ offsets }) => offsets[0] ?? Infinity),
  );
}

/** An event of `pair` 0.1 has only its offset, on a board that is known by its place and its start. */
function sourceOf(repo: Repo, board: BoardReader, { id, ts, source, stamp }: BoardEvent): Source {
  if (source) return source;
  return {
    ...(stamp ?? { origin: unstampedOrigin(repo, board), seq: Number(id.slice(1)) + 1, clock: 1 }),
    ts,
  };
}

function unstampedOrigin(repo: Repo, board: BoardReader): string {
  return `o-${quickHash(Buffer.from(repo.root + board.cursorAt(1)))}`;
}

/** As it stands in a stored line. */
function keyOf({ origin, seq }: Source): string {
  return `"origin":${JSON.stringify(origin)},"seq":${seq},`;
}

function idOn(repo: Repo, source: Source): string | undefined {
  return readBoard(repo, (board) => {
    if (source.origin === unstampedOrigin(repo, board)) return `o${source.seq - 1}`;
    const [line] = board.backwardsContaining(keyOf(source));
    return line?.event.id;
  });
}

/** The event for another board, to which its attachments are copied too. */
function copyOf(from: State, to: Repo, event: BoardEvent): EventDraft {
  for (const path of event.attachments?.map(attachmentPath) ?? []) {
    const bytes = readAttachmentFile(from.repo, path);
    if (bytes) writeAttachmentFile(to, path, bytes);
  }
  const { id: _id, stamp: _stamp, ...fields } = event;
  const hadBearer =
    event.to === undefined ||
    from.participants.some(
      ({ name, joined }) => name === event.to && joined <= Date.parse(event.ts),
    );
  return { ...fields, isForBearer: event.isForBearer || hadBearer || undefined };
}
