import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { PairError } from './errors';
import { word } from './safe-text';

/** What a piece of core logic needs from the outside world. */
export interface Scope {
  repo: Repo;
  /** Milliseconds since the epoch. */
  now(): number;
  /** Tells the caller of something that went wrong without failing the call. */
  warn(message: string): void;
  signal?: AbortSignal;
}

export interface Repo {
  /** The real path of the working tree. */
  root: string;
  /** Whether the file system takes `a.ts` and `A.ts` for one file. */
  ignoresCase: boolean;
}

export function isRepoRoot(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}

/** The nearest folder at or above `path` that holds `.git`. The path need not exist. */
export function repoAround(path: string): Repo | undefined {
  for (let folder = path; ; folder = dirname(folder)) {
    if (isRepoRoot(folder)) return repoAt(realpathSync.native(folder));
    if (folder === dirname(folder)) return undefined;
  }
}

export function findRepo(folder: string): Repo {
  if (!existsSync(folder)) throw new PairError('no-repo', `${word(folder)} does not exist.`);
  const repo = repoAround(realpathSync.native(folder));
  if (repo) return repo;
  throw new PairError(
    'no-repo',
    `${word(folder)} is not in a git repository. Run git init there, or name one with --repo.`,
  );
}

/** Resolves a folder as a user typed it. No shell expands the `~` in `--repo=~/x`. */
export function resolveFolder(typed: string, cwd: string): string {
  return resolve(
    cwd,
    typed.replace(/^~(?=$|[\\/])/, () => homedir()),
  );
}

function repoAt(root: string): Repo {
  const upperCase = lstatSync(join(root, '.GIT'), { throwIfNoEntry: false });
  const ignoresCase =
    upperCase !== undefined && upperCase.ino === lstatSync(join(root, '.git')).ino;
  return { root, ignoresCase };
}

/** For hooks and background work, whose warnings have no reader. The same problems show in status and doctor. */
export function silentScope(repo: Repo): Scope {
  return { repo, now: Date.now, warn: () => {} };
}
