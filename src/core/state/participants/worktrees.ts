import { join } from 'node:path';
import type { Repo } from '../../base/repo';
import { otherWorktrees } from '../../git/folders';
import { readCache } from '../../store/cache';
import { readConsent } from '../../store/consent';
import { hasPairFolder, PAIR_FOLDER } from '../../store/folders';
import { PARTICIPANTS_FILE, parseParticipants } from '../model/files';
import { PERSON } from '../model/participant';
import type { State } from '../model/state';
import { hasDied, isPresent } from './presence';

// The worktrees of one repository are one team. Each keeps its own `.pair/`, and reads who is in
// the others from theirs.

/** The other worktrees in which Pair is in use. Two that both sync hear of each other that way. */
export function teamWorktrees(repo: Repo): Repo[] {
  const inUse = otherWorktrees(repo).filter(hasPairFolder);
  const syncs = (each: Repo) => readConsent(each).sync !== undefined;
  return inUse.length > 0 && syncs(repo) ? inUse.filter((each) => !syncs(each)) : inUse;
}

const read = new WeakMap<State, State[]>();

/** A state for each of them that holds its agents, and none of what stays with a checkout. */
export function statesElsewhere(state: State): State[] {
  const states = read.get(state) ?? teamWorktrees(state.repo).map((repo) => agentsIn(repo, state));
  read.set(state, states);
  return states;
}

function agentsIn(repo: Repo, { now, config }: State): State {
  const text = readCache(join(repo.root, PAIR_FOLDER, PARTICIPANTS_FILE))?.toString() ?? '';
  const participants = (parseParticipants(text) ?? [])
    .filter(({ name }) => name !== PERSON)
    .map((each) => (each.gone === undefined && hasDied(each, now) ? { ...each, gone: now } : each));
  return {
    repo,
    now,
    config,
    participants,
    claims: [],
    queue: [],
    windows: [],
    publishedTouches: [],
  };
}

/**
 * The state of the worktree in which that participant works. A session can have a record in
 * several, and this one is preferred among equals.
 */
export function placeOf(state: State, name: string | undefined): State {
  const rank = ({ participants, claims, now }: State) => {
    const record = participants.find((each) => each.name === name);
    if (!record) return claims.some(({ agent }) => agent === name) ? 2 : 0;
    if (!isPresent(record, now)) return 1;
    // An agent whose subagent works in a worktree has a record there, but no activity.
    return record.activity ? 3 : 2;
  };
  return [state, ...statesElsewhere(state)].reduce((best, each) =>
    rank(each) > rank(best) ? each : best,
  );
}

export function worksElsewhere(state: State, name: string | undefined): boolean {
  return placeOf(state, name) !== state;
}

/** The agents that are present in other worktrees, and not in this one. */
export function namesElsewhere(state: State): string[] {
  const present = statesElsewhere(state).flatMap(({ participants }) =>
    participants.filter((each) => isPresent(each, state.now)).map(({ name }) => name),
  );
  return [...new Set(present)].filter((name) => worksElsewhere(state, name));
}
