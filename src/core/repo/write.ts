import { chmodSync, statSync } from 'node:fs';
import { createFile, replaceWith } from '../store/files';

/** Replaces one of the user's files whole or not at all, and keeps its mode. */
export function writeUserFile(path: string, content: string | Uint8Array): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  replaceWith(path, (staged) => {
    createFile(staged, content, mode);
    if (mode !== undefined) chmodSync(staged, mode);
    return true;
  });
}
