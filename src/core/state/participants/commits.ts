import { isObject, isString } from '../../base/json';
import type { BoardEvent } from '../board/event';
import { readBoard } from '../board/reader';
import { PERSON } from '../model/participant';
import type { State } from '../model/state';

type Team = Pick<State, 'repo' | 'participants'>;

/** The events since a time, and a few before. By default, since the first of the present agents joined. */
export function recentEvents(team: Team, hint: RegExp, since = firstJoining(team)): BoardEvent[] {
  return readBoard(team.repo, (board) =>
    Array.from(board.forwards(board.offsetBefore(since), hint), ({ event }) => event),
  );
}

function firstJoining({ participants }: Team): number {
  const agents = participants.filter(({ name, gone }) => name !== PERSON && gone === undefined);
  return Math.min(...agents.map(({ joined }) => joined));
}

/** The event that announced each recent commit, also under the ids that pulls have given it since. */
export function recentCommits(team: Team, since?: number): Map<string, BoardEvent> {
  const commits = new Map<string, BoardEvent>();
  for (const event of recentEvents(team, /"commit"|"carried"/, since)) {
    const { commit, carried } = event.data ?? {};
    if (event.kind === 'commit' && isString(commit)) commits.set(commit, event);
    for (const [old, now] of isObject(carried) ? Object.entries(carried) : []) {
      const original = commits.get(old);
      if (original && isString(now)) commits.set(now, original);
    }
  }
  return commits;
}
