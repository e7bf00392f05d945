import { presenceDeadlines } from '../core/participants/presence';
import type { Roster } from '../core/participants/roster';
import type { ProcessRef } from '../core/processes';
import type { State } from '../core/state/state';
import { MINUTE } from '../core/text/format';

/** Timers stand still while the machine sleeps, so a long one would end late. */
const LONGEST_WAIT_MS = MINUTE;

/** How long until time alone may change the roster. Undefined when it never will. */
export function nextDeadline(state: State, roster: Roster): number | undefined {
  const ahead = [
    ...roster.claims.map(({ expires }) => expires),
    ...presenceDeadlines(state),
    ...state.queue.map(({ until }) => until),
  ].filter((time) => time > state.now);
  if (ahead.length === 0) return undefined;
  return ahead.reduce((wait, time) => Math.min(wait, time - state.now), LONGEST_WAIT_MS);
}

/** The processes whose death would change the roster. */
export function watchedProcesses(state: State): ProcessRef[] {
  const ofSessions = state.participants.flatMap(({ session, gone }) =>
    session && gone === undefined ? [session.process ?? [], session.lifelines].flat() : [],
  );
  return [...ofSessions, ...state.queue.map(({ process }) => process)];
}
