import { join } from 'node:path';
import { isString, parseObject } from '../core/base/json';
import { repoAround } from '../core/base/repo';
import { worktreesOf } from '../core/git/folders';
import { readText } from '../core/store/files';
import { userDataFolder } from '../core/store/folders';

/** For each piece of wiring that lies in the user's home, the repositories that rely on it. */
export type WiredRepos = Record<string, string[]>;

export function wiredReposFile(): string {
  return join(userDataFolder(), 'repos.json');
}

export function readWiredRepos(): WiredRepos {
  const lists = Object.entries(parseObject(readText(wiredReposFile()) ?? '') ?? {});
  return Object.fromEntries(
    lists.map(([part, roots]) => [part, Array.isArray(roots) ? roots.filter(isString) : []]),
  );
}

export function isListedAround(folder: string, part: string): boolean {
  const repo = repoAround(folder);
  const listed = readWiredRepos()[part] ?? [];
  return repo !== undefined && worktreesOf(repo).some(({ root }) => listed.includes(root));
}
