import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { toPairError } from '../base/errors';
import { clip, DAY } from '../base/format';
import { isObject, isString } from '../base/json';
import { type Repo, repoAround, type Scope } from '../base/repo';

import { readState } from '../state/update';
import { readJsonCache, writeCache, writeJsonCache } from '../store/cache';
import { unlessMissing } from '../store/files';
import {
  createPairFolder,
  launcherFailureFile,
  PAIR_FOLDER,
  userDataFolder,
} from '../store/folders';
import { pausedUntil } from './overrule';

export const FAULTS_FILE = 'faults.json';
const UNSTORED_FAULT_FILE = 'fault';
const MOST_FAULTS = 20;
const FAULT_LIFETIME_MS = DAY;

/** A call that went through unguarded, because Pair failed. */
export interface Fault {
  at: number;
  root: string;
  host: string;
  message: string;
}

export interface GuardHealth {
  /** When a hook last fired, by host. */
  lastHooks: Record<string, number>;
  /** Those of the last day, oldest first. */
  faults: Fault[];
  pausedUntil?: number;
}

/** Never throws: the agent's call must go on. */
export function recordFault(cwd: string, host: string, error: unknown): void {
  let repo: Repo | undefined;
  let folder = userDataFolder();
  try {
    repo = repoAround(cwd);
    if (repo) folder = createPairFolder(repo);
  } catch {
    // `.pair/` may be the very thing that fails, which leaves the user's data folder.
  }
  const message = clip(toPairError(error).message, 500);
  const fault: Fault = { at: Date.now(), root: repo?.root ?? cwd, host, message };
  const save = (place: string) => {
    const faults = [...readFaults(place), fault].slice(-MOST_FAULTS);
    writeJsonCache(join(place, FAULTS_FILE), { faults });
    return readFaults(place).some(({ at }) => at === fault.at);
  };
  if (save(folder) || (existsSync(userDataFolder()) && save(userDataFolder()))) return;
  // A full disk still has room for a file without content.
  if (folder !== userDataFolder()) writeCache(join(folder, UNSTORED_FAULT_FILE), '');
}

export function recentFaults(scope: Scope): Fault[] {
  const { root } = scope.repo;
  return [
    ...[join(root, PAIR_FOLDER), userDataFolder()].flatMap(readFaults),
    // The launcher cannot tell the repository, so its last failure counts in each.
    ...faultMarkedBy(launcherFailureFile(), {
      root,
      host: 'launcher',
      message: 'The launcher found no Pair, or no Node.js to run it.',
    }),
    ...faultMarkedBy(join(root, PAIR_FOLDER, UNSTORED_FAULT_FILE), {
      root,
      host: 'agent',
      message: 'Pair could write nothing, so no work was recorded. The disk may be full.',
    }),
  ]
    .filter((fault) => fault.root === root && scope.now() - fault.at < FAULT_LIFETIME_MS)
    .sort((a, b) => a.at - b.at);
}

export function readGuardHealth(scope: Scope): GuardHealth {
  const lastHooks: Record<string, number> = {};
  for (const { session, lastHook } of readState(scope).participants) {
    if (!session || lastHook === undefined) continue;
    lastHooks[session.host] = Math.max(lastHook, lastHooks[session.host] ?? 0);
  }
  return { lastHooks, faults: recentFaults(scope), pausedUntil: pausedUntil(scope) };
}

function readFaults(folder: string): Fault[] {
  const faults = readJsonCache(join(folder, FAULTS_FILE))?.faults;
  const isFault = (value: unknown): value is Fault =>
    isObject(value) && typeof value.at === 'number' && [value.host, value.message].every(isString);
  return Array.isArray(faults) ? faults.filter(isFault) : [];
}

function faultMarkedBy(file: string, fault: Omit<Fault, 'at'>): Fault[] {
  const at = unlessMissing(() => statSync(file))?.mtimeMs;
  return at === undefined ? [] : [{ ...fault, at }];
}
