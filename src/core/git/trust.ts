import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, sep } from 'node:path';
import { isStringList } from '../base/json';
import { realPath } from '../base/paths';
import { type Repo, repoAround } from '../base/repo';
import { readJsonCache, writeJsonCache } from '../store/cache';
import { unlessMissing } from '../store/files';
import { userDataFolder } from '../store/folders';
import { commonGitFolder, gitFolder } from './folders';

// Hooks and the MCP server run outside the agent's sandbox, on whichever repository a call names.
// The agent may have made that one itself, and a repository's configuration can name commands.

/** In the environment, since every bundle of this process must see it. */
export const TRUSTED_VARIABLE = 'PAIR_TRUSTED_GIT_FOLDERS';
const MOST_REMEMBERED = 200;

/**
 * From now on, git obeys the commands of only the repositories around `startFolder`, and of those in
 * which a host has started Pair before. It must be a folder that the host chose, and not the agent.
 */
export function trustOnly(startFolder: string | undefined): void {
  setTrusted(remember(startFolder === undefined ? [] : gitFoldersAround(startFolder)));
}

/**
 * For the editor and the dashboard, which run git unasked: the nearest repository of each folder that
 * the person opened, and those of the hosts. Nothing is remembered, so hooks gain no trust by it.
 */
export function trustOpened(folders: readonly string[]): void {
  const nearest = folders.flatMap((folder) => gitFoldersAround(folder).slice(0, 1));
  setTrusted([...remember([]), ...nearest]);
}

function setTrusted(gitFolders: string[]): void {
  process.env[TRUSTED_VARIABLE] = ['-', ...gitFolders].join(delimiter);
}

/**
 * Adds to the trusted folders on disk, and gives them all. Some hosts do not tell their hooks where
 * they started, so those hooks rely on what the MCP server stored.
 */
function remember(own: string[]): string[] {
  const file = join(userDataFolder(), 'trusted.json');
  const stored = readJsonCache(file)?.folders;
  const known = isStringList(stored) ? stored : [];
  const folders = [...new Set([...known, ...own])].slice(-MOST_REMEMBERED);
  if (own.some((folder) => !known.includes(folder))) writeJsonCache(file, { folders });
  return folders;
}

/** The nearest comes first. */
function gitFoldersAround(folder: string): string[] {
  try {
    const repo = repoAround(realPath(folder));
    if (!repo) return [];
    const isTop = dirname(repo.root) === repo.root;
    return [
      realPath(commonGitFolder(repo)),
      ...(isTop ? [] : gitFoldersAround(dirname(repo.root))),
    ];
  } catch {
    // A damaged repository must not fail the calls for the others.
    return [];
  }
}

export function isOutsideSandbox(): boolean {
  return process.env[TRUSTED_VARIABLE] !== undefined;
}

/** The git folders of worktrees and submodules lie inside that of their repository. */
export function isTrusted(repo: Repo): boolean {
  const folders = process.env[TRUSTED_VARIABLE]?.split(delimiter);
  if (!folders) return true;
  if (!existsSync(join(repo.root, '.git'))) return false;
  const own = realPath(gitFolder(repo)) + sep;
  return folders.some((folder) => own.startsWith(folder + sep));
}

/** False for most repositories, which spares asking git. */
export function mayNameFilters(repo: Repo): boolean {
  const files = [join(commonGitFolder(repo), 'config'), join(gitFolder(repo), 'config.worktree')];
  const texts = files.map((file) => unlessMissing(() => readFileSync(file, 'latin1')));
  return /filter|include|lfs/i.test(texts.join());
}
