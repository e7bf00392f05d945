import { isObject, isString } from '../../base/json';
import type { Repo } from '../../base/repo';
import type { BoardEvent } from './event';
import { readBoard } from './reader';

const LOOK_BACK_BYTES = 256 * 1024;

export function recentEvents(repo: Repo, hint: RegExp): BoardEvent[] {
  return readBoard(repo, (board) =>
    Array.from(board.forwards(board.offsetBack(LOOK_BACK_BYTES), hint), ({ event }) => event),
  );
}

/** The event that announced each recent commit, also under the ids that pulls have given it since. */
export function recentCommits(repo: Repo): Map<string, BoardEvent> {
  const commits = new Map<string, BoardEvent>();
  for (const event of recentEvents(repo, /"commit"|"carried"/)) {
    const { commit, carried } = event.data ?? {};
    if (event.kind === 'commit' && isString(commit)) commits.set(commit, event);
    for (const [old, now] of isObject(carried) ? Object.entries(carried) : []) {
      const original = commits.get(old);
      if (original && isString(now)) commits.set(now, original);
    }
  }
  return commits;
}
