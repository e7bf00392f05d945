import { join } from 'node:path';
import { clip, HOUR, MINUTE } from '../base/format';
import { sha256 } from '../base/ids';
import { LIMITS } from '../base/limits';
import type { Repo } from '../base/repo';
import { findSecret } from '../base/secrets';
import { REMOTE_ROSTER_FILE } from '../state/model/files';
import { rosterOf } from '../state/participants/roster';
import { readState } from '../state/update';
import { readJsonCache, writeJsonCache } from '../store/cache';
import { removeFile } from '../store/files';
import { createPairFolder, pairFolder } from '../store/folders';
import {
  LONGEST_ROSTER_LIFE_MS,
  SHARED_CLAIM,
  SHARED_PARTICIPANT,
  type SharedRoster,
} from './batch';
import { SYNC_LIMITS } from './limits';
import type { Run } from './progress';
import { localTimeOf } from './progress';

// Claims travel as a whole roster and not as events, so that no missed release leaves one behind.

/** Renewals are not sent one by one. A roster with anyone in it is sent again this often. */
const RESEND_MS = 30 * MINUTE;
const PRESENCE_MS = HOUR;
const MOST_PATHS_PER_CLAIM = 1000;
const NOBODY: SharedRoster = { participants: [], claims: [] };

/** This checkout's roster, if the others need it anew. */
export async function rosterToSend(
  run: Run,
): Promise<{ roster: SharedRoster; digest: string } | undefined> {
  const roster = run.allows('claims') ? await ownRoster(run) : NOBODY;
  const digest = digestOf(roster);
  const { digest: sent = digestOf(NOBODY), at = 0 } = run.progress.sentRoster ?? {};
  const isStale = roster.participants.length > 0 && Math.abs(run.scope.now() - at) > RESEND_MS;
  return digest !== sent || isStale ? { roster, digest } : undefined;
}

function digestOf({ participants, claims }: SharedRoster): string {
  const held = claims.map(({ agent, paths, note }) => [agent, paths, note]);
  return sha256(Buffer.from(JSON.stringify([participants, held])));
}

async function ownRoster({ scope }: Run): Promise<SharedRoster> {
  const state = readState(scope);
  const roster = rosterOf(state);
  const participants = roster.participants
    .filter(({ worktree }) => worktree === undefined)
    .flatMap(({ name, host }) => SHARED_PARTICIPANT.safeParse({ name, host }).data ?? [])
    .slice(0, SYNC_LIMITS.participantsPerCheckout);

  const claims: SharedRoster['claims'] = [];
  let room = SYNC_LIMITS.claimsLength - '[]'.length;
  for (const { agent, paths, note, since, expires } of roster.claims) {
    const { data: claim } = SHARED_CLAIM.safeParse({
      agent,
      paths: paths.slice(0, MOST_PATHS_PER_CLAIM),
      note: (await findSecret(note)) === undefined ? clip(note, LIMITS.noteLength) : '',
      heldForMs: state.now - since,
      lastsMs: Math.min(expires - state.now, LONGEST_ROSTER_LIFE_MS),
    });
    const length = `${JSON.stringify(claim)},`.length;
    if (!claim || length > room) continue;
    claims.push(claim);
    room -= length;
  }
  return { participants, claims };
}

/** Replaces what is known of one checkout. `time` is when it sent the roster, by its own clock. */
export function storeRoster(run: Run, person: string, roster: SharedRoster, time: number): void {
  const now = run.scope.now();
  const heard = localTimeOf(run, time);
  const claims = roster.claims.map(({ agent, paths, note, heldForMs, lastsMs }) => ({
    agent: `${agent}@${person}`,
    paths,
    note,
    since: heard - Math.max(heldForMs, 0),
    expires: heard + lastsMs,
  }));
  const expires = Math.max(heard + PRESENCE_MS, ...claims.map((claim) => claim.expires));
  const participants = roster.participants.map(({ name, host }) => {
    return { name: `${name}@${person}`, host, heard, expires };
  });

  const path = join(createPairFolder(run.scope.repo), REMOTE_ROSTER_FILE);
  const stored = readJsonCache(path);
  const ofOthers = (list: unknown) =>
    (Array.isArray(list) ? list : []).filter(
      (each) => each?.expires > now && !String(each.name ?? each.agent).endsWith(`@${person}`),
    );
  writeJsonCache(path, {
    participants: [...ofOthers(stored?.participants), ...participants],
    claims: [...ofOthers(stored?.claims), ...claims],
  });
}

export function forgetRosters(repo: Repo): void {
  removeFile(join(pairFolder(repo), REMOTE_ROSTER_FILE));
}
