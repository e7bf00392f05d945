import { join } from 'node:path';
import { idOf } from '../base/ids';
import { groupBy } from '../base/lists';
import type { Repo } from '../base/repo';
import type { Journal } from '../journal/journal';
import { type RecordedTurn, readTurns } from '../journal/turns';
import { editsBetween } from '../ownership/hunks';
import { CHECKS_FILE, createPairFolder, pairFolder } from '../store/folders';
import { readRecords } from '../store/journal-files';
import { appendLines } from '../store/log';
import type { SelectedFile } from './parts';

// It lies in `.pair/` and not in the journal, because a sandboxed agent can write only there.

const MOST_READ = 500;

/** One run of `pair check`. */
export interface CheckRecord {
  time: number;
  command: string;
  exitCode: number;
  /** Stands for the lines that it ran on, wherever they have moved to since. */
  lines: string;
  /** The latest turn among those lines. */
  turn?: number;
}

export function digestOfLines(files: readonly SelectedFile[]): string {
  const changes = files.map(({ path, without, with: changed }) => {
    const edits = editsBetween(without.lines, changed.lines);
    const texts = edits.map(({ start, end, lines }) => [without.lines.slice(start, end), lines]);
    return [path, changed.mode, texts];
  });
  return idOf(JSON.stringify(changes));
}

export function logCheck(repo: Repo, record: CheckRecord): void {
  appendLines(join(createPairFolder(repo), CHECKS_FILE), [JSON.stringify(record)]);
}

/** Newest first. */
function recentChecks(repo: Repo): CheckRecord[] {
  const records = readRecords<CheckRecord>(join(pairFolder(repo), CHECKS_FILE), MOST_READ);
  return records.filter(({ command }) => typeof command === 'string');
}

export function lastCheckOf(repo: Repo, files: readonly SelectedFile[]): CheckRecord | undefined {
  const checks = recentChecks(repo);
  const digest = checks.length > 0 ? digestOfLines(files) : undefined;
  return checks.find(({ lines }) => lines === digest);
}

export interface LoggedTurn extends RecordedTurn {
  /** Oldest first. */
  checks: CheckRecord[];
}

/** The recorded turns with their checks, newest first. */
export function loggedTurns(journal: Journal): LoggedTurn[] {
  const checks = groupBy(recentChecks(journal.repo).reverse(), ({ turn }) => turn);
  return readTurns(journal).map((turn) => {
    // The numbers start again if the journal is deleted.
    const own = checks.get(turn.id)?.filter(({ time }) => time >= turn.start) ?? [];
    return { ...turn, checks: own };
  });
}
