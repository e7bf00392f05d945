import { accessSync, constants, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type JsonObject, parseObject } from '../base/json';
import { OWNER_ONLY, readText, withFile, writeWhole } from './files';

// A cache may be missing, unreadable or unwritable at any time, and none of that is an error.

function unlessFailing<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

export function readCache(path: string): Buffer | undefined {
  return unlessFailing(() =>
    withFile(path, constants.O_RDONLY, (descriptor) => readFileSync(descriptor)),
  );
}

/** Makes its folder if need be. */
export function writeCache(path: string, content: string | Uint8Array): void {
  unlessFailing(() => {
    mkdirSync(dirname(path), { recursive: true });
    writeWhole(path, content, OWNER_ONLY);
  });
}

export function readJsonCache(path: string): JsonObject | undefined {
  return unlessFailing(() => parseObject(readText(path) ?? ''));
}

/** Makes no folder, since a call that only reads must not set Pair up. */
export function writeJsonCache(path: string, value: unknown): void {
  unlessFailing(() => writeWhole(path, JSON.stringify(value)));
}

export function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
