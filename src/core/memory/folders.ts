import { join } from 'node:path';
import { toPairError } from '../errors';
import { commonGitFolder, gitFolder } from '../git/folders';
import type { Repo } from '../repo/find';
import { isInternal, toRepoPath } from '../repo/paths';
import { readConfig } from '../state/config';
import { readText } from '../store/files';
import { isFolder, stampOf } from '../store/tree';
import { mention } from '../text/format';

/** Hosts take Markdown in these for instructions, and a sandbox keeps agents from writing them. */
const HOST_FOLDER = /(^|\/)\.(claude|codex|gemini|cursor|agents|vscode)(\/|$)/i;

/** In Pair's part of the git folder: each folder of the repo that has been given entries. */
export const USED_FOLDERS_FILE = 'memory-folders.txt';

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
    // With the setting on, the repo's folder has the last word, also on what was deleted from it.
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
