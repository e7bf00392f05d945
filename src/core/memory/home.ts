import { join } from 'node:path';
import { toPairError } from '../errors';
import type { Scope } from '../scope';
import { findSecret } from '../secrets/refuse';
import { moveNote, noteExists, readNote, withNotesLocked, writeNote } from '../store/notes';
import { listTree } from '../store/tree';
import { count } from '../text/format';
import { word } from '../text/safe';
import { isMarkdown } from './entry';
import { type MemoryFolders, memoryFolders, USED_FOLDERS_FILE } from './folders';
import { MEMORY_LIMITS } from './limits';

export function underLock<Result>(
  scope: Scope,
  folders: MemoryFolders,
  change: () => Promise<Result>,
): Promise<Result> {
  return withNotesLocked(join(folders.common, 'memory.lock'), change, scope.signal);
}

/** Comes before every write. When the setting names a folder, the private entries move there. */
export async function prepareHome(scope: Scope): Promise<MemoryFolders> {
  const folders = memoryFolders(scope.repo);
  const { shared, used } = folders;
  await underLock(scope, folders, async () => {
    if (shared === undefined) return;
    // Noted first, so that the entries are still found when the setting changes again.
    if (!used.includes(shared)) {
      writeNote(folders.common, USED_FOLDERS_FILE, `${[...used, shared].join('\n')}\n`);
    }
    let moved = 0;
    for (const name of listTree(folders.private, MEMORY_LIMITS.files).files.filter(isMarkdown)) {
      const obstacle = await share(folders, name).catch((error) => toPairError(error).message);
      if (obstacle === undefined) moved++;
      else scope.warn(`${word(name)} stays private: ${obstacle}`);
    }
    if (moved > 0) scope.warn(`Moved ${count(moved, 'private note')} to ${word(shared)}.`);
  });
  return folders;
}

/** Says why not, if the entry cannot move. */
async function share(folders: MemoryFolders, name: string): Promise<string | undefined> {
  const source = join(folders.private, name);
  const target = join(folders.home, name);
  const text = readNote(source, MEMORY_LIMITS.entryBytes);
  const secret = await findSecret(text);
  if (secret) return `it seems to hold ${secret}.`;
  if (!noteExists(target)) writeNote(folders.home, name, text);
  else if (readNote(target, MEMORY_LIMITS.entryBytes) !== text)
    return 'another file has its name there.';
  await moveNote(source, folders.moved, name);
  return undefined;
}
