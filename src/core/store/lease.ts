import { statSync, utimes } from 'node:fs';
import { randomId } from '../base/ids';
import { parseObject } from '../base/json';
import { isProcessRef, liveness, ownProcess } from '../base/processes';
import { readText, removeFile } from './files';

// A lease marks work that may take minutes, which is too long for a lock. It is a file that its
// holder keeps touching, so that it also lapses where the holder's process cannot be seen.

const HEARTBEAT_MS = 1000;
const LAPSE_MS = 15_000;

/** The content of a new lease's file. */
export function leaseText(holder: string): string {
  return JSON.stringify({ holder, token: randomId(), ...ownProcess() });
}

export function leaseHolder(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || Math.abs(Date.now() - stats.mtimeMs) > LAPSE_MS) return undefined;
  const lease = parseObject(readText(path) ?? '');
  const holder = String(lease?.holder);
  return isProcessRef(lease) && liveness(lease) !== 'dead' ? holder : undefined;
}

/** Keeps the lease that was just written alive during `work`, then ends it. */
export async function holdLease<Result>(
  path: string,
  lease: string,
  work: () => Promise<Result>,
): Promise<Result> {
  // If touching the file fails, the lease lapses. That must not end the process.
  const beat = () => utimes(path, new Date(), new Date(), () => {});
  const heartbeat = setInterval(beat, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    if (readText(path) === lease) removeFile(path);
  }
}
