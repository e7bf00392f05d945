import { type Dirent, lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { SHELL_LIMITS } from './limits';

// What cannot be read here is out of the command's reach too, so every failure means "not there".

function unlessUnreachable<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** Of a link itself. */
export function statsOf(path: string): Stats | undefined {
  return unlessUnreachable(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function leadsToFolder(path: string): boolean {
  return unlessUnreachable(() => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;
}

export function listFolder(folder: string): Dirent[] {
  return unlessUnreachable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** Undefined also for what is too large, or not a plain file. */
export function readSmallFile(path: string): Buffer | undefined {
  return unlessUnreachable(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    const isReadable = stats?.isFile() && stats.size <= SHELL_LIMITS.contentBytes;
    return isReadable ? readFileSync(path) : undefined;
  });
}
