import { clip } from '../core/base/format';
import { groupBy, sumOf } from '../core/base/lists';
import type { Counts } from '../core/ownership/changes';
import type { LoggedTurn } from '../core/work/check-log';
import { LIVE_LIMITS } from './limits';

const LONGEST_TEXT = 300;

export interface TurnFile extends Counts {
  path: string;
}

/** A turn as the sidebar and the dashboard show it. The counts are of what is uncommitted. */
export interface ShownTurn
  extends Counts,
    Pick<LoggedTurn, 'id' | 'author' | 'start' | 'time' | 'prompt'> {
  isUncommitted: boolean;
  /** The latest that took some of its changes. */
  commit?: string;
  /** How many files are uncommitted. Where none is, how many it changed. */
  files: number;
  listed: TurnFile[];
  /** The latest. It is outdated if the turn wrote more afterwards. */
  check?: { command: string; hasPassed: boolean; isOutdated: boolean };
}

export interface AuthorTurns {
  author: string;
  /** Newest first. */
  turns: ShownTurn[];
  /** How many older turns are uncommitted too. */
  unlisted: number;
}

/** Each author's uncommitted turns and a few others, from a log that has the newest first. */
export function turnsByAuthor(log: readonly LoggedTurn[], now: number): AuthorTurns[] {
  const finished = new Set(latestFinished(log, now));
  const wanted = log.filter((turn) => isUncommitted(turn) || finished.has(turn));
  return [...groupBy(wanted, ({ author }) => author)].map(([author, own]) => {
    const unlisted = new Set(own.filter(isUncommitted).slice(LIVE_LIMITS.listedTurnsPerAuthor));
    const turns = own.filter((turn) => !unlisted.has(turn)).map(shownTurn);
    return { author, turns, unlisted: unlisted.size };
  });
}

function isUncommitted({ uncommitted }: LoggedTurn): boolean {
  return uncommitted.length > 0;
}

function latestFinished(log: readonly LoggedTurn[], now: number): LoggedTurn[] {
  const { perAuthor, inAll, forMs } = LIVE_LIMITS.finishedTurns;
  const recent = log.filter((turn) => !isUncommitted(turn) && now - turn.time < forMs);
  return [...groupBy(recent, ({ author }) => author).values()]
    .flatMap((own) => own.slice(0, perAuthor))
    .sort((a, b) => b.id - a.id)
    .slice(0, inAll);
}

function shownTurn(turn: LoggedTurn): ShownTurn {
  const { id, author, start, time, prompt, paths, uncommitted, checks, commits } = turn;
  const files: TurnFile[] = isUncommitted(turn)
    ? uncommitted.map(({ path, added, removed }) => ({ path, added, removed }))
    : paths.map((path) => ({ path, added: 0, removed: 0 }));
  const check = checks.at(-1);
  return {
    id,
    author,
    start,
    time,
    prompt: prompt && clip(prompt, LONGEST_TEXT),
    isUncommitted: isUncommitted(turn),
    commit: commits.at(-1),
    files: files.length,
    added: sumOf(files, ({ added }) => added),
    removed: sumOf(files, ({ removed }) => removed),
    listed: files
      .sort((a, b) => (a.path < b.path ? -1 : 1))
      .slice(0, LIVE_LIMITS.listedFilesPerTurn),
    check: check && {
      command: clip(check.command, LONGEST_TEXT),
      hasPassed: check.exitCode === 0,
      isOutdated: check.time < time,
    },
  };
}
