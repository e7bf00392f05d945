import { join } from 'node:path';
import { toPairError } from '../base/errors';
import { count, mention } from '../base/format';
import { isInternal, toRepoPath } from '../base/paths';
import type { Repo, Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { findSecret } from '../base/secrets';
import { commonGitFolder, gitFolder } from '../git/folders';
import { readConfig } from '../state/model/config';
import { readText } from '../store/files';
import { moveNote, noteExists, readNote, withNotesLocked, writeNote } from '../store/notes';
import { isFolder, listTree, stampOf } from '../store/tree';
import { isMarkdown } from './entries/entry';
import { MEMORY_LIMITS } from './entries/format';

/** Hosts take Markdown in these for instructions, and a sandbox keeps agents from writing them. */
const HOST_FOLDER = /(^|\/)\.(claude|codex|gemini|cursor|agents|vscode)(\/|$)/i;

/** In Pair's part of the git folder: each folder of the repo that has been given entries. */
const USED_FOLDERS_FILE = 'memory-folders.txt';

export interface MemoryFolders {
  /** Pair's part of the git folder that all worktrees share. */
  common: string;
  /** Where entries are private. */
  private: string;
  /** Keeps the private originals of entries that moved into the repo. */
  moved: string;
  /** The repo path that the setting names, if it is set and usable. */
  shared?: string;
  /** The repo paths that have been given entries. */
  used: string[];
  /** Where new entries go. */
  home: string;
  /** Every folder that may hold entries. Of two entries with one id, the earlier counts. */
  roots: string[];
  /** This worktree's indexes. */
  cache: string;
  problem?: string;
}

/** No folder need exist yet. */
export function memoryFolders(repo: Repo): MemoryFolders {
  const common = join(commonGitFolder(repo), 'pair');
  const privateFolder = join(common, 'memory');
  const moved = join(common, 'memory-moved');
  const { config, problem: configProblem } = readConfig(repo);
  const { memoryFolder } = config;
  const { path: shared, problem } = memoryFolder === '' ? {} : checkFolder(repo, memoryFolder);
  const used = readUsedFolders(repo, join(common, USED_FOLDERS_FILE));
  const home = shared === undefined ? privateFolder : join(repo.root, shared);
  const roots = [home, ...used.map((path) => join(repo.root, path)), privateFolder];
  return {
    common,
    private: privateFolder,
    moved,
    shared,
    used,
    home,
    // With the setting on, the private originals are not read, so that an entry deleted from the
    // repo's folder stays deleted.
    roots: [...new Set(shared === undefined ? [...roots, moved] : roots)],
    cache: join(gitFolder(repo), 'pair', 'memory-cache'),
    problem: problem
      ? `memoryFolder is ignored, and new entries stay private: ${problem}`
      : configProblem,
  };
}

function readUsedFolders(repo: Repo, file: string): string[] {
  const lines = stampOf(file) === 0 ? [] : (readText(file) ?? '').split(/\r?\n/);
  return lines.filter(Boolean).flatMap((line) => checkFolder(repo, line).path ?? []);
}

function checkFolder(repo: Repo, typed: string): { path?: string; problem?: string } {
  try {
    const path = toRepoPath(repo, repo.root, typed);
    const shown = mention(typed);
    if (path === '' || isInternal(path) || HOST_FOLDER.test(path)) {
      return { problem: `${shown} is the repository's root, or belongs to git, Pair or a host.` };
    }
    const absolute = join(repo.root, path);
    const isUsable = !/[\r\n]/.test(path) && (stampOf(absolute) === 0 || isFolder(absolute));
    return isUsable ? { path } : { problem: `${shown} cannot be a folder.` };
  } catch (error) {
    return { problem: toPairError(error).message };
  }
}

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
