import { accessSync, constants, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { OWNER_ONLY, withFile, writeWhole } from './files';

// A cache may be missing, unreadable or unwritable at any time, and none of that is an error.

export function readCache(path: string): Buffer | undefined {
  try {
    return withFile(path, constants.O_RDONLY, (descriptor) => readFileSync(descriptor));
  } catch {
    return undefined;
  }
}

export async function writeCache(path: string, content: string | Uint8Array): Promise<void> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeWhole(path, content, OWNER_ONLY);
  } catch {}
}

export function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
