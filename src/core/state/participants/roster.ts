import { join } from 'node:path';
import { MINUTE } from '../../base/format';
import { asString, isObject, isString, isStringList, type JsonObject } from '../../base/json';
import { looksLikeRepoPath } from '../../base/paths';
import type { Repo } from '../../base/repo';
import { readJsonCache } from '../../store/cache';
import { pairFolder } from '../../store/folders';
import { indexClaims } from '../model/claim';
import { hasRemoteRoster, REMOTE_ROSTER_FILE } from '../model/files';
import { isRemoteName, PERSON } from '../model/participant';
import type { State } from '../model/state';
import { areKin } from './family';
import { participantNamed } from './identify';
import { isPresent, type Presence, presenceOf } from './presence';
import { namesElsewhere, placeOf } from './worktrees';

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
  /** Present for a subagent. */
  parent?: string;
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
  /** The root of the worktree in which it works, where that is another of this repository. */
  worktree?: string;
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
  const elsewhere = namesElsewhere(state).sort(byName);
  const here = [...names].filter((name) => !elsewhere.includes(name)).sort(byName);
  const participants = [...here, ...elsewhere].map((name) => teamViewOf(state, name));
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
        .filter((other) => !areKin(state, other.claim.agent, claim.agent))
        // Equal paths cover each other, and are one overlap.
        .filter((other) => other.path !== path || other.claim.agent < claim.agent)
        .map((other): Overlap => ({ path, holders: [other.claim.agent, claim.agent] })),
    ),
  );
}

function byName(a: string, b: string): number {
  if (a === PERSON || b === PERSON) return a === PERSON ? -1 : 1;
  // Each agent is followed by its subagents, and claude.9 by claude.10.
  const key = (name: string) => name.replace(/\.(\d+)$/, (_, digits) => `\0${digits.padStart(6)}`);
  return key(a) < key(b) ? -1 : 1;
}

/** Also for a name that has no record, such as a holder that uses `pair` 0.1. */
export function viewOf(state: State, name: string): ParticipantView {
  const record = participantNamed(state, name);
  return {
    name,
    host: record?.session?.host,
    parent: record?.parent,
    ...presenceOf(state, name),
    isGuarded: record?.lastHook !== undefined,
    prompt: record?.activity?.prompt,
    pid: record?.session?.process?.pid,
    waitingFor: state.queue.filter(({ agent }) => agent === name).flatMap(({ paths }) => paths),
  };
}

/** From whichever worktree it works in. */
function teamViewOf(state: State, name: string): ParticipantView {
  const place = placeOf(state, name);
  return { ...viewOf(place, name), worktree: place === state ? undefined : place.repo.root };
}

/** Turns are not sent, so a checkout's participants count as working this long after its news. */
const WORKING_MS = 10 * MINUTE;

/** Those in other checkouts and their claims, as last heard. They refuse nothing here. */
export function readRemoteRoster(repo: Repo, now: number) {
  const stored = hasRemoteRoster(repo)
    ? readJsonCache(join(pairFolder(repo), REMOTE_ROSTER_FILE))
    : undefined;
  const unexpired = (list: unknown): JsonObject[] =>
    Array.isArray(list) ? list.filter(isObject).filter((each) => Number(each.expires) > now) : [];

  const claims = unexpired(stored?.claims).flatMap(({ agent, paths, note, since, expires }) => {
    if (!isRemoteText(agent) || !isStringList(paths)) return [];
    return {
      agent,
      paths: paths.filter(looksLikeRepoPath),
      note: asString(note) ?? '',
      since: Number(since) || now,
      expires: Number(expires),
      isRemote: true,
    };
  });
  const participants = unexpired(stored?.participants).flatMap(({ name, host, heard }) => {
    if (!isRemoteText(name)) return [];
    const lastSeen = Number(heard) || now;
    return {
      name,
      host: asString(host),
      presence: now - lastSeen < WORKING_MS ? ('working' as const) : ('idle' as const),
      isGuarded: false,
      lastSeen,
      waitingFor: [],
      isRemote: true,
    };
  });
  return { participants, claims };
}

function isRemoteText(name: unknown): name is string {
  return isString(name) && isRemoteName(name);
}
