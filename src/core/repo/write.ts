import { chmodSync, statSync } from 'node:fs';
import { randomId } from '../random';
import { createFile, removeFile, replaceFile } from '../store/files';

/** Replaces one of the user's files whole or not at all, and keeps its mode. */
export async function writeUserFile(path: string, content: string | Uint8Array): Promise<void> {
  const staged = `${path}.${randomId()}.tmp`;
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  try {
    createFile(staged, content);
    if (mode !== undefined) chmodSync(staged, mode);
    await replaceFile(staged, path);
  } catch (error) {
    removeFile(staged);
    throw Object.assign(error as Error, { path });
  }
}
