import { join } from 'node:path';
import { asString } from '../../base/json';
import type { Repo } from '../../base/repo';
import { readJsonCache, writeJsonCache } from '../../store/cache';
import { pairFolder } from '../../store/folders';
import { type BoardReader, readBoard } from '../board/reader';
import { isRemoteName } from '../model/participant';
import { type Decision, foldDecisions } from './decision';
import { type Move, movesOf } from './spans';
import type { TaskSummary } from './task';
import { foldTask } from './task-fold';

const CHECKPOINT_FILE = 'folds.json';
/** Raise it when a fold changes, so that older checkpoints are rebuilt. */
const CHECKPOINT_VERSION = 4;
/** Reading this much of the board again costs more than writing a checkpoint. */
const CHECKPOINT_AFTER_BYTES = 4 * 1024;
const MOST_OPEN_DECISIONS = 200;
const MOST_OPEN_REFUSALS = 20;
const MOST_OPEN_FROM_ELSEWHERE = 50;
/** A checkout that joins a team may read one teammate's steps long before another's tasks. */
const MOST_STRAY_TASKS = 10_000;
const MOST_MOVES_OF_CLEARED = 500;
const MAY_MATTER = /"(task|decision|blocker|human|replyTo)"/;

/** A task without its timeline, and where its events lie on the board. */
export interface IndexedTask extends TaskSummary {
  offsets: number[];
}

/** What the whole board adds up to. */
export interface Folds {
  /** Oldest first. */
  tasks: IndexedTask[];
  decisions: Decision[];
  /** Also those of cleared tasks, which mark where the work of the others ends. */
  moves: Move[];
}

interface Checkpoint extends Folds {
  version: number;
  cursor: string;
  /**
   * The offsets of events whose task is not known yet, because its first event has not arrived from
   * another checkout.
   */
  strays: Record<string, number[]>;
}

/** Costs the events since the last checkpoint, however long the board is. */
export function readFolds(repo: Repo): Folds {
  const path = join(pairFolder(repo), CHECKPOINT_FILE);
  const stored = readCheckpoint(path);
  return readBoard(repo, (board) => {
    const offset = stored && board.offsetOf(stored.cursor);
    if (stored && offset === board.end) return stored;
    const checkpoint = advance(board, offset === undefined ? undefined : stored, offset ?? 0);
    if (board.end - (offset ?? 0) > CHECKPOINT_AFTER_BYTES) writeJsonCache(path, checkpoint);
    return checkpoint;
  });
}

function readCheckpoint(path: string): Checkpoint | undefined {
  const stored = readJsonCache(path);
  return stored?.version === CHECKPOINT_VERSION ? (stored as unknown as Checkpoint) : undefined;
}

function advance(board: BoardReader, from: Checkpoint | undefined, offset: number): Checkpoint {
  let decisions = from?.decisions ?? [];
  const tasks = new Map(from?.tasks.map((task) => [task.id, task]));
  const strays = new Map(Object.entries(from?.strays ?? {}));
  const changed = new Map<string, number[]>();

  for (const { event, start } of board.forwards(offset, MAY_MATTER)) {
    decisions = bounded(foldDecisions(decisions, event));
    const id = asString(event.data?.task);
    if (id === undefined) continue;
    const earlier = changed.get(id) ?? tasks.get(id)?.offsets ?? strays.get(id) ?? [];
    changed.set(id, [...earlier, start]);
  }

  const moves = from?.moves.filter(({ task }) => !changed.has(task)) ?? [];
  // A task is folded anew from all its events, since one from elsewhere may belong before others.
  for (const [id, offsets] of changed) {
    const task = foldTask(offsets.flatMap((each) => board.at(each) ?? []));
    if (task) moves.push(...movesOf(task));
    if (task) strays.delete(id);
    else strays.set(id, offsets);
    if (task && !task.isCleared) tasks.set(id, { ...withoutTimeline(task), offsets });
    else tasks.delete(id);
  }
  const forgotten = new Set(
    moves.filter(({ task }) => !tasks.has(task)).slice(0, -MOST_MOVES_OF_CLEARED),
  );
  return {
    version: CHECKPOINT_VERSION,
    cursor: board.cursorAt(board.end),
    tasks: [...tasks.values()],
    decisions,
    moves: moves.filter((move) => !forgotten.has(move)),
    strays: Object.fromEntries([...strays].slice(-MOST_STRAY_TASKS)),
  };
}

function withoutTimeline<Task extends { timeline: unknown }>({
  timeline: _timeline,
  ...rest
}: Task) {
  return rest;
}

/** Neither refusals nor other checkouts' questions may push out what waits for the person here. */
function bounded(decisions: Decision[]): Decision[] {
  if (decisions.length <= MOST_OPEN_REFUSALS) return decisions;
  const dropped = [
    ...decisions.filter(({ type }) => type === 'refusal').slice(0, -MOST_OPEN_REFUSALS),
    ...decisions.filter(({ agent }) => isRemoteName(agent)).slice(0, -MOST_OPEN_FROM_ELSEWHERE),
  ];
  return decisions.filter((each) => !dropped.includes(each)).slice(-MOST_OPEN_DECISIONS);
}
