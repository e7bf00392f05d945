import { constants, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWriteDenied, PairError } from '../base/errors';
import { realPath } from '../base/paths';
import { replaceFile, withFile } from './files';
import { acquireLock } from './lock';
import { writeUserFile } from './user-files';

// Markdown files that both Pair and people write.

/** The text with LF line ends and no byte order mark. Its errors name the cause, not the file. */
export function readNote(path: string, mostBytes: number): string {
  const bytes = withFile(path, constants.O_RDONLY, (descriptor, size) => {
    if (size > mostBytes) throw new PairError('limit', `larger than ${mostBytes} bytes`);
    return readFileSync(descriptor);
  });
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text.replace(/\r{1,2}\n|\r/g, '\n');
  } catch {}
  throw new PairError('storage', 'not saved as UTF-8 text');
}

export function noteExists(path: string): boolean {
  return existsSync(path);
}

/** Writes a file below `root`, whole or not at all, and never through a link. */
export function writeNote(root: string, name: string, text: string): void {
  writeUserFile(prepare(root, name), text);
}

export async function moveNote(path: string, root: string, name: string): Promise<void> {
  await replaceFile(path, prepare(root, name));
}

function prepare(root: string, name: string): string {
  const path = join(root, name);
  const folder = dirname(path);
  if (realPath(folder).normalize() !== join(realPath(root), dirname(name)).normalize()) {
    throw new PairError('bad-path', `Cannot use ${folder}: Pair does not follow symbolic links.`);
  }
  mkdirSync(folder, { recursive: true });
  return path;
}

/** Runs `change` while no other process of Pair changes a note. */
export async function withNotesLocked<Result>(
  lockPath: string,
  change: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const lock = await lockOrExplain(lockPath, signal);
  try {
    return await change();
  } finally {
    lock.release();
  }
}

async function lockOrExplain(lockPath: string, signal?: AbortSignal) {
  try {
    mkdirSync(dirname(lockPath), { recursive: true });
    return await acquireLock(lockPath, signal);
  } catch (error) {
    if (!isWriteDenied(error)) throw error;
    throw new PairError(
      'storage',
      'Nothing was saved: the git folder is read-only here, as in a sandbox. Use the pair_memory tool, which runs outside it.',
    );
  }
}
