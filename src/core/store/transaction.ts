import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasErrno, PairError } from '../base/errors';
import { type JsonObject, parseObject } from '../base/json';
import { createFile, readBytes, readText, removeFile, replaceFile } from './files';
import { acquireLock, type Lock } from './lock';
import { appendLines } from './log';

const MOST_ATTEMPTS = 5;

/** Changes to files beside the lock. None is made unless the body returns. */
export interface Transaction {
  /** Files are replaced in the order written, each one atomically. */
  write(name: string, content: string | Uint8Array): void;
  append(name: string, lines: string[]): void;
  /** Keeps the file's present bytes under another name. */
  copy(name: string, copyName: string): void;
}

interface Changes {
  writes: Map<string, string | Uint8Array>;
  appends: Map<string, string[]>;
}

/**
 * Runs `body` under the lock, then makes its changes. The body is synchronous, so that git never
 * runs under the lock, and it runs again if the lock was lost.
 */
export async function transact<Result>(
  lockPath: string,
  body: (transaction: Transaction) => Result,
  signal?: AbortSignal,
): Promise<Result> {
  const folder = dirname(lockPath);
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const lock = await acquireLock(lockPath, signal);
    try {
      const { writes, appends }: Changes = { writes: new Map(), appends: new Map() };
      const result = body({
        write: (name, content) => writes.set(name, content),
        copy: (name, copyName) => writes.set(copyName, readBytes(join(folder, name)) ?? ''),
        append: (name, lines) => appends.set(name, (appends.get(name) ?? []).concat(lines)),
      });
      if (await commit(folder, lock, { writes, appends })) return result;
    } finally {
      lock.release();
    }
  }
  throw new PairError('storage', `Other processes kept taking ${lockPath} from this one.`);
}

/** Staging comes first, so a full disk stops the commit before anything has changed. */
async function commit(folder: string, lock: Lock, { writes, appends }: Changes): Promise<boolean> {
  const staged = new Set(writes.keys());
  try {
    for (const [name, content] of writes) createFile(lock.stagingPath(name), content);
    if (!lock.isHeld()) return false;
    for (const [name, lines] of appends) appendLines(join(folder, name), lines);
    for (const name of writes.keys()) {
      await replaceFile(lock.stagingPath(name), join(folder, name));
      staged.delete(name);
    }
    return true;
  } catch (error) {
    if (hasErrno(error, 'ENOENT') && !lock.isHeld()) return false;
    throw error;
  } finally {
    for (const name of staged) removeFile(lock.stagingPath(name));
  }
}

/** Undefined when the file is missing or damaged. */
export function readSyncFile(folder: string, name: string): JsonObject | undefined {
  return parseObject(readText(join(folder, name)) ?? '');
}

/** Runs `change` under the folder's lock, and then stores the files that it wrote. */
export function changeSyncFiles<Result>(
  folder: string,
  change: (write: (name: string, value: object) => void) => Result,
): Promise<Result> {
  mkdirSync(folder, { recursive: true });
  return transact(join(folder, 'files.lock'), (transaction) =>
    change((name, value) => transaction.write(name, JSON.stringify(value))),
  );
}
