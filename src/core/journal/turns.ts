import { join } from 'node:path';
import type { Counts } from '../ownership/changes';
import { readRecords, TURNS_FILE } from '../store/journal-files';
import type { Journal } from './journal';
import type { FileSummary } from './records';

/** What one recording learned of a turn. */
export type TurnRecord =
  | { turn: number; author: string; start: number; prompt?: string; paths: string[] }
  | { turn: number; commit: string; time: number };

/** One author's changes from a prompt until it stops, or in one sitting. */
export interface RecordedTurn {
  id: number;
  author: string;
  start: number;
  /** When it last wrote, as far as that is still known. */
  time: number;
  /** The start of the prompt. */
  prompt?: string;
  /** Every file that it changed. */
  paths: string[];
  /** Its changes that are neither committed nor undone. */
  uncommitted: (Counts & { path: string; isWhole?: boolean })[];
  /** The commits that took some of its changes, oldest first. */
  commits: string[];
}

/** So many of the latest records are read, which covers months of work. */
const MOST_TURN_RECORDS = 20_000;

/** The recorded turns, newest first. */
export function readTurns(journal: Journal): RecordedTurn[] {
  const turns = new Map<number, RecordedTurn>();
  for (const record of readTurnRecords(journal).reverse()) {
    const turn = turns.get(record.turn);
    if ('commit' in record) {
      if (turn) addCommit(turn, record);
    } else if (turn) turn.paths.push(...record.paths);
    else {
      const { turn: id, ...facts } = record;
      turns.set(id, { id, ...facts, time: facts.start, uncommitted: [], commits: [] });
    }
  }
  for (const file of journal.summaries()) addUncommitted(turns, file);
  return [...turns.values()]
    .map((turn) => ({ ...turn, paths: [...new Set(turn.paths)] }))
    .sort((a, b) => b.id - a.id);
}

function addCommit(turn: RecordedTurn, { commit, time }: { commit: string; time: number }): void {
  if (!turn.commits.includes(commit)) turn.commits.push(commit);
  turn.time = Math.max(turn.time, time);
}

function addUncommitted(turns: Map<number, RecordedTurn>, file: FileSummary): void {
  const { path, isWhole } = file;
  for (const { turn: id = 0, author, added, removed, time, commit } of file.turns) {
    const turn = turns.get(id);
    if (turn && commit) addCommit(turn, { commit, time });
    if (!turn || commit) continue;
    // Work that was adopted is listed under its new author.
    turn.author = author ?? turn.author;
    turn.time = Math.max(turn.time, time);
    const last = turn.uncommitted.at(-1);
    if (last?.path !== path) turn.uncommitted.push({ path, added, removed, isWhole });
    else Object.assign(last, { added: last.added + added, removed: last.removed + removed });
  }
}

/** Newest first. */
export function readTurnRecords({ folder }: Journal): TurnRecord[] {
  return readRecords<TurnRecord>(join(folder, TURNS_FILE), MOST_TURN_RECORDS);
}
