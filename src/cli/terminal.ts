import { fstatSync, writeSync } from 'node:fs';
import { hasErrno } from '../core/base/errors';
import { safeLines } from '../core/base/safe-text';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** Loading node:tty takes 1.5 ms, and a pipe or a file needs no second look. */
export async function isTerminal(descriptor: number): Promise<boolean> {
  if (!fstatSync(descriptor).isCharacterDevice()) return false;
  return (await import('node:tty')).isatty(descriptor);
}

export async function isInteractive(): Promise<boolean> {
  return (await isTerminal(STDIN)) && ((await isTerminal(STDOUT)) || (await isTerminal(STDERR)));
}

export function printLine(descriptor: number, text: string): Promise<void> {
  return print(descriptor, Buffer.from(`${text}\n`));
}

/** Writes directly, since setting up `process.stdout` costs as much as most commands do. */
export async function print(descriptor: number, bytes: Uint8Array): Promise<void> {
  let written = 0;
  try {
    // A Windows console would show directly written bytes in its own code page.
    while (process.platform !== 'win32' && written < bytes.length) {
      written += writeSync(descriptor, bytes, written);
    }
  } catch (error) {
    if (hasErrno(error, 'EPIPE')) return;
    if (!hasErrno(error, 'EAGAIN')) throw error;
  }
  if (written === bytes.length) return;
  const stream = descriptor === STDOUT ? process.stdout : process.stderr;
  await new Promise((resolve) =>
    stream.on('error', resolve).write(bytes.subarray(written), resolve),
  );
}

/** JSON leaves some control characters bare. Escaped, they mean the same and cannot reach a terminal. */
export function printJson(value: unknown): Promise<void> {
  return printLine(STDOUT, safeLines(JSON.stringify(value, undefined, 2)).join('\n'));
}
