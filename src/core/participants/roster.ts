import { indexClaims } from '../claims/claim';
import type { State } from '../state/state';
import { readRemoteRoster } from '../sync/remote-roster';
import { participantNamed } from './identify';
import { PERSON } from './participant';
import { isPresent, type Presence, presenceOf } from './presence';

export interface ClaimView {
  agent: string;
  paths: string[];
  note: string;
  since: number;
  /** Unless its holder is active before then. */
  expires: number;
  /** It is held in another checkout, so it refuses nothing here. */
  isRemote?: boolean;
}

export interface ParticipantView {
  name: string;
  host?: string;
  presence: Presence;
  /** Whether one of its hooks has fired. */
  isGuarded: boolean;
  /** The start of its latest prompt. */
  prompt?: string;
  /** Its host's process, where that serves this session alone. */
  pid?: number;
  lastSeen: number;
  /** The paths that it is queueing for. */
  waitingFor: string[];
  /** It works in another checkout, and its presence is as of the last news from there. */
  isRemote?: boolean;
}

/** A state as people and agents are shown it. */
export interface Roster {
  /** Those who are present or hold something: the person, then the others by name, remote ones last. */
  participants: ParticipantView[];
  claims: ClaimView[];
}

/** Two claims on one file, which only `pair` 0.1 grants. */
export interface Overlap {
  path: string;
  holders: [string, string];
}

export function rosterOf(state: State): Roster {
  const claims = state.claims
    .filter(({ paths }) => paths.length > 0)
    .map(({ agent, paths, note, since, renewed }) => {
      return { agent, paths, note, since, expires: renewed + state.config.claimTtlMs };
    });
  const present = state.participants.filter((each) => isPresent(each, state.now));
  const names = new Set([...present.map(({ name }) => name), ...claims.map(({ agent }) => agent)]);
  const participants = [...names].sort(byName).map((name) => viewOf(state, name));
  const remote = readRemoteRoster(state.repo, state.now);
  return {
    participants: [...participants, ...remote.participants],
    claims: [...claims, ...remote.claims],
  };
}

export function findOverlaps(state: State): Overlap[] {
  const held = indexClaims(state.repo, state.claims);
  return state.claims.flatMap((claim) =>
    claim.paths.flatMap((path) =>
      held
        .covering(path)
        .filter((other) => other.claim.agent !== claim.agent)
        // Equal paths cover each other, and are one overlap.
        .filter((other) => other.path !== path || other.claim.agent < claim.agent)
        .map((other): Overlap => ({ path, holders: [other.claim.agent, claim.agent] })),
    ),
  );
}

function byName(a: string, b: string): number {
  if (a === PERSON || b === PERSON) return a === PERSON ? -1 : 1;
  return a < b ? -1 : 1;
}

/** Also for a name that has no record, such as a holder that uses `pair` 0.1. */
export function viewOf(state: State, name: string): ParticipantView {
  const record = participantNamed(state, name);
  return {
    name,
    host: record?.session?.host,
    ...presenceOf(state, name),
    isGuarded: record?.lastHook !== undefined,
    prompt: record?.activity?.prompt,
    pid: record?.session?.process?.pid,
    waitingFor: state.queue.filter(({ agent }) => agent === name).flatMap(({ paths }) => paths),
  };
}
