import { constants, existsSync, fstatSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sleep } from '../base/async';
import { hasErrno, PairError } from '../base/errors';
import { randomId } from '../base/ids';
import { isString, parseObject } from '../base/json';
import { isProcessRef, liveness, ownProcess, pidExists } from '../base/processes';
import { createFile, readText, removeFile, withFile } from './files';

// Breaking the lock of a holder that is only slow is safe. A holder writes by renaming files that
// it has staged under its token. Whoever breaks the lock deletes those files first, so the renames
// fail.

const GIVE_UP_MS = 20_000;
/**
 * How long to wait for a live `pair` 0.1, whose writes cannot be stopped. It waits as long itself.
 */
const UNFENCED_PATIENCE_MS = 10_000;
/** How long to wait for a process of ours that is suspended, or in another pid namespace. */
const FENCED_PATIENCE_MS = 3000;
/** For a lock with no sign of life: still empty, or with a bare pid that does not exist here. */
const LIFELESS_PATIENCE_MS = 1000;
const LONGEST_PAUSE_MS = 8;

export interface Lock {
  /** Where to stage new content for a file in the lock's folder. */
  stagingPath(name: string): string;
  /** False once another process has begun to break the lock. */
  isHeld(): boolean;
  release(): void;
}

interface Holder {
  /** Differs between any two holdings. */
  id: string;
  ageMs: number;
  patienceMs: number;
}

export async function acquireLock(path: string, signal?: AbortSignal): Promise<Lock> {
  const token = randomId();
  const content = JSON.stringify({ token, ...ownProcess() });
  const startedAt = monotonicMs();
  let watched = { id: '', since: startedAt };

  for (let attempt = 1; !tryToCreate(path, content); attempt++) {
    const holder = readHolder(path) ?? { id: '', ageMs: 0, patienceMs: Infinity };
    const now = monotonicMs();
    if (holder.id !== watched.id) watched = { id: holder.id, since: now };

    // Counting our own wait as well lets us break a lock whose time lies in the future.
    const watchedMs = now - watched.since;
    const isStale = Math.max(holder.ageMs, watchedMs) >= holder.patienceMs;
    if (isStale && breakLock(path, holder.id, watchedMs)) continue;
    if (now - startedAt > GIVE_UP_MS) {
      throw new PairError('storage', `${path} stayed locked for ${GIVE_UP_MS / 1000} seconds.`);
    }
    await sleep(1 + Math.random() * Math.min(attempt, LONGEST_PAUSE_MS), signal);
  }

  const isHeld = () => !existsSync(markerPath(path, token, 0)) && readText(path) === content;
  return {
    stagingPath: (name) => join(dirname(path), `${name}${stagingSuffix(token)}`),
    isHeld,
    release() {
      if (isHeld()) removeFile(path);
    },
  };
}

/** Windows refuses to create a file whose deletion waits for a reader to close it. */
function tryToCreate(path: string, content: string): boolean {
  try {
    return createFile(path, content);
  } catch (error) {
    if (isBeingDeleted(error)) return false;
    throw error;
  }
}

function isBeingDeleted(error: unknown): boolean {
  return process.platform === 'win32' && hasErrno(error, 'EPERM');
}

function monotonicMs(): number {
  return process.uptime() * 1000;
}

function stagingSuffix(holderId: string): string {
  return `.${holderId}.staged`;
}

function markerPath(lockPath: string, holderId: string, round: number): string {
  return `${lockPath}.${holderId}.break${round}`;
}

/** Undefined when the lock has just been released. */
function readHolder(path: string): Holder | undefined {
  try {
    return describeHolder(path);
  } catch (error) {
    if (hasErrno(error, 'ENOENT') || isBeingDeleted(error)) return undefined;
    throw error;
  }
}

function describeHolder(path: string): Holder {
  return withFile(path, constants.O_RDONLY, (descriptor) => {
    const { ino, mtimeMs } = fstatSync(descriptor);
    const content = readFileSync(descriptor, 'utf8');
    const ageMs = Date.now() - mtimeMs;
    const ours = parseObject(content);
    if (isString(ours?.token) && /^\w+$/.test(ours.token) && isProcessRef(ours)) {
      const patienceMs = liveness(ours) === 'dead' ? 0 : FENCED_PATIENCE_MS;
      return { id: ours.token, ageMs, patienceMs };
    }
    const patienceMs = pidExists(Number(content)) ? UNFENCED_PATIENCE_MS : LIFELESS_PATIENCE_MS;
    return { id: `${ino}-${mtimeMs}-${content.length}`, ageMs, patienceMs };
  });
}

/** Only the process that creates the marker may remove this holder's lock. */
function breakLock(path: string, holderId: string, watchedMs: number): boolean {
  // The process that made the marker may have died, so each further wait allows one more marker.
  const lastRound = Math.floor(watchedMs / FENCED_PATIENCE_MS);
  const markers = Array.from({ length: lastRound + 1 }, (_, round) =>
    markerPath(path, holderId, round),
  );
  if (!markers.some((marker) => createFile(marker, ''))) return false;

  const folder = dirname(path);
  for (const name of readdirSync(folder)) {
    if (name.endsWith(stagingSuffix(holderId))) removeFile(join(folder, name));
  }
  if (readHolder(path)?.id === holderId) removeFile(path);
  for (const marker of markers) removeFile(marker);
  return true;
}
