import { UNKNOWN } from '../journal/by-author';
import {
  namesOfSession,
  participantNamed,
  participantsOfSession,
  requireName,
} from '../participants/identify';
import { join } from '../participants/join';
import type { Caller, Participant } from '../participants/participant';
import { requirePerson } from '../participants/person-only';
import type { Scope } from '../scope';
import type { State } from '../state/state';
import { readState, updateState } from '../state/update';
import { mention } from '../text/format';

/** Whose lines are meant. `undefined` stands for the unknown author. */
export type Authors = readonly (string | undefined)[];

export function showAuthor(author: string | undefined): string {
  return author === undefined ? UNKNOWN : mention(author);
}

export function authorsNamed(name: string): Authors {
  return name === UNKNOWN ? [undefined, name] : [name];
}

/** Of a session's names, those whose lines are the first one's: hooks record under Pair's name. */
export function authorsAmong(state: State, [name, ...aliases]: Iterable<string>): string[] {
  const isPairNamed = (alias: string) => participantNamed(state, alias)?.chosen === undefined;
  return name === undefined ? [] : [name, ...aliases.filter(isPairNamed)];
}

/** The state once the caller's name is its own. Until it has joined, a newcomer may get that name. */
export async function stateWithCaller(scope: Scope, caller: Caller): Promise<State> {
  const state = readState(scope);
  const { session } = caller;
  const isKnown = ({ chosen }: Participant) => chosen === caller.name;
  if (!session || participantsOfSession(state, session).some(isKnown)) return state;
  return updateState(scope, (draft) => {
    join(draft, caller);
    return draft;
  });
}

/** Who acts, and on whose lines. Only the person may act on someone else's. */
export function actingOn(state: State, caller: Caller, by: string | undefined) {
  const actor = requireName(state, caller);
  const names = authorsAmong(state, namesOfSession(state, caller));
  if (by === undefined || names.includes(by)) return { actor, authors: names as Authors };
  requirePerson(caller, "commit or undo someone else's lines");
  return { actor, authors: authorsNamed(by) };
}
