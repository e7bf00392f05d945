import { existsSync, lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hasErrno, PairError } from '../base/errors';
import type { Repo } from '../base/repo';
import { createFile, readText, unlessMissing } from './files';

export const PAIR_FOLDER = '.pair';
export const BOARD_FILE = 'board.jsonl';
export const CLAIMS_FILE = 'claims.json';
export const CHECKS_FILE = 'checks.jsonl';
export const CONFIG_FILE = 'config.json';
export const LOCK_FILE = 'claims.lock';
/** While it exists, editor windows record nothing. */
export const STOPPED_FILE = 'stopped';
export const DAMAGED_MARK = '.damaged-';

export function pairFolder(repo: Repo): string {
  return plainFolder(join(repo.root, PAIR_FOLDER));
}

/** The path, after checking that it leads nowhere else. The folder may not exist. */
export function plainFolder(folder: string): string {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) {
    throw new PairError('storage', `Cannot use ${folder}: it is a link or a file, not a folder.`);
  }
  return folder;
}

export function hasPairFolder(repo: Repo): boolean {
  return existsSync(join(repo.root, PAIR_FOLDER));
}

/** Makes `.pair/`, hidden from git by its own ignore file. */
export function createPairFolder(repo: Repo): string {
  const folder = pairFolder(repo);
  const ignoreFile = join(folder, '.gitignore');
  if (lstatSync(ignoreFile, { throwIfNoEntry: false })) return folder;
  try {
    mkdirSync(folder);
  } catch (error) {
    if (!hasErrno(error, 'EEXIST')) throw error;
  }
  createFile(ignoreFile, '*\n');
  return folder;
}

/** Reads files of `.pair/` by name. */
export function pairFileReader(repo: Repo): (name: string) => string | undefined {
  const folder = pairFolder(repo);
  return (name) => readText(join(folder, name));
}

/** The damaged files that were kept aside, as repo paths. */
export function listDamagedFiles(repo: Repo): string[] {
  const names = unlessMissing(() => readdirSync(pairFolder(repo))) ?? [];
  return names
    .filter((name) => name.includes(DAMAGED_MARK))
    .map((name) => `${PAIR_FOLDER}/${name}`);
}

/**
 * Pair's folder in the user's home. Neither a sandboxed agent nor a cloned repo can write it.
 * Hosts strip XDG variables from what they start, so its place depends on the home folder alone.
 */
export function userDataFolder(): string {
  if (process.platform === 'win32') return join(homedir(), 'AppData', 'Local', 'pair');
  return join(homedir(), '.local', 'share', 'pair');
}

/** The launcher writes to it when a hook finds nothing that could run Pair. */
export function launcherFailureFile(): string {
  return join(userDataFolder(), 'launcher-failed');
}
