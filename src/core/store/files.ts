import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdtempSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { sleep } from '../base/async';
import { hasErrno, PairError } from '../base/errors';
import { randomId } from '../base/ids';
import { LIMITS } from '../base/limits';

// Anyone in the checkout can plant a link or a pipe among these files.
const PLAIN_FILE_ONLY = (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);
const RENAME_DELAYS = [1, 2, 5, 10, 20, 50, 100, 200, 400, 800];

/** Runs `use` on an open state file, and closes it. */
export function withFile<Result>(
  path: string,
  flags: number,
  use: (descriptor: number, size: number) => Result,
): Result {
  // Windows has no flag that refuses a link.
  if (!constants.O_NOFOLLOW && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw Object.assign(new Error(`${path} is a link`), { code: 'ELOOP', path });
  }
  const descriptor = openSync(path, flags | PLAIN_FILE_ONLY);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new PairError('storage', `Cannot use ${path}: it is not a file.`);
    return use(descriptor, stats.size);
  } finally {
    closeSync(descriptor);
  }
}

/** The result of `attempt`, or undefined when the file that it needs does not exist. */
export function unlessMissing<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (hasErrno(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** Undefined when the file does not exist. */
export function readBytes(
  path: string,
  mostBytes: number = LIMITS.stateFileBytes,
): Buffer | undefined {
  return unlessMissing(() =>
    withFile(path, constants.O_RDONLY, (descriptor, size) => {
      if (size > mostBytes) {
        throw new PairError('limit', `${path} is larger than ${mostBytes} bytes.`);
      }
      return readFileSync(descriptor);
    }),
  );
}

/** A state file's text without its byte order mark. Undefined when it does not exist. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** For a copy of something that others on the machine may not be allowed to read. */
export const OWNER_ONLY = 0o600;

/** Creates the file, unless it exists. Says whether it did. A failed write leaves nothing. */
export function createFile(path: string, content: string | Uint8Array, mode?: number): boolean {
  let descriptor: number;
  try {
    descriptor = openSync(path, 'wx', mode);
  } catch (error) {
    if (hasErrno(error, 'EEXIST')) return false;
    throw error;
  }
  try {
    writeFileSync(descriptor, content);
    return true;
  } catch (error) {
    removeFile(path);
    throw Object.assign(error as Error, { path });
  } finally {
    closeSync(descriptor);
  }
}

export function removeFile(path: string): void {
  unlessMissing(() => unlinkSync(path));
}

/** Renames, and yields how long to wait each time that Windows refuses because of a reader. */
function* renaming(source: string, target: string): Generator<number> {
  for (const delay of process.platform === 'win32' ? RENAME_DELAYS : []) {
    try {
      return renameSync(source, target);
    } catch (error) {
      if (!hasErrno(error, 'EPERM', 'EACCES', 'EBUSY')) throw error;
      yield delay;
    }
  }
  renameSync(source, target);
}

export async function replaceFile(source: string, target: string): Promise<void> {
  for (const delay of renaming(source, target)) await sleep(delay);
}

/**
 * Replaces `target` whole or not at all, by the file that `stage` makes at the path that it is
 * given. `stage` returns false to call it off.
 */
export function replaceWith(
  target: string,
  stage: (staged: string) => boolean,
  staged = join(dirname(target), `.pair-${randomId()}.tmp`),
): boolean {
  try {
    if (!stage(staged)) {
      removeFile(staged);
      return false;
    }
    // It may run under a lock, where nothing can be awaited.
    for (const delay of renaming(staged, target)) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
    return true;
  } catch (error) {
    removeFile(staged);
    throw Object.assign(error as Error, { path: target });
  }
}

export function writeWhole(path: string, content: string | Uint8Array, mode?: number): void {
  replaceWith(path, (staged) => createFile(staged, content, mode));
}

/** Lends `use` a private folder for files that git is to read. */
export async function withTemporaryFolder<Result>(
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'pair-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
