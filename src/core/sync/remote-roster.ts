import { join } from 'node:path';
import { asString, isObject, isString, isStringList, type JsonObject } from '../json';
import { isRemoteName } from '../participants/participant';
import type { Repo } from '../repo/find';
import { looksLikeRepoPath } from '../repo/paths';
import { readJsonCache } from '../store/cache';
import { pairFolder } from '../store/folder';
import { MINUTE } from '../text/format';
import { hasRemoteRoster, REMOTE_ROSTER_FILE } from './files';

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
