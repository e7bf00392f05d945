import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PairError } from '../base/errors';
import { clip } from '../base/format';
import { randomId } from '../base/ids';
import type { Repo } from '../base/repo';
import { word } from '../base/safe-text';
import { removeFile } from '../store/files';
import { isOn, readSettings } from './config';
import type { Setting } from './confine';
import { commonGitFolder, gitFolder } from './folders';
import { headAt, headStamp } from './head';

import { moveRefs } from './refs';
import { AS_PLAIN_GIT, type GitOptions, gitText, runGit, WITHOUT_HOOKS } from './run';
import { copyIndex } from './staging';
import { isTrusted, mayNameFilters } from './trust';

/** It goes on a command line, which takes less than a commit message may hold. */
const LONGEST_REFLOG_SUBJECT = 1000;

/**
 * Lends `use` an index of its own that holds `tree`, and a name for a message file. The index starts
 * as a copy of the shared one, whose cached stats spare a hook from reading every file.
 */
export async function withOwnIndex<Result>(
  repo: Repo,
  tree: string,
  use: (env: Record<string, string>, messageFile: string) => Promise<Result>,
): Promise<Result> {
  const folder = gitFolder(repo);
  const index = join(folder, `pair-index-${randomId()}`);
  const env = { GIT_INDEX_FILE: index };
  try {
    copyIndex(repo, index);
    const source = ['--reset', '--no-recurse-submodules', tree];
    await runGit(repo, [...WITHOUT_HOOKS, 'read-tree', ...source], { env });
    return await use(env, join(folder, 'COMMIT_EDITMSG'));
  } finally {
    removeFile(index);
  }
}

export function writeTree(repo: Repo, env: Record<string, string>): Promise<string> {
  return gitText(repo, ['write-tree'], { env });
}

/** A commit's author, as git's variables give it. */
type Authorship = Record<'GIT_AUTHOR_NAME' | 'GIT_AUTHOR_EMAIL' | 'GIT_AUTHOR_DATE', string>;

export interface CommitData {
  tree: string;
  parents: string[];
  message: string;
  /** Without one, it is the user's, as of now. */
  author?: Authorship;
}

export type StoredCommit = CommitData & { id: string };

export function createCommit(repo: Repo, commit: CommitData, isSigned: boolean): Promise<string> {
  const { tree, parents, message, author } = commit;
  const flags = [...parents.flatMap((parent) => ['-p', parent]), ...(isSigned ? ['-S'] : [])];
  return gitText(repo, ['commit-tree', ...flags, tree], { input: message, env: author });
}

/** The commits that these arguments of `git rev-list` select, the oldest first. */
export async function readCommits(repo: Repo, selection: string[]): Promise<StoredCommit[]> {
  const format = ['--format=%H%n%T%n%P%n%an%n%ae%n%ad%n%B%x00', '--date=raw', '--no-commit-header'];
  const order = ['--topo-order', '--reverse'];
  const text = await gitText(repo, ['rev-list', ...format, ...order, ...selection]);
  return `${text}\n`
    .split('\0\n')
    .slice(0, -1)
    .map((record) => {
      const [id = '', tree = '', parents = '', name = '', email = '', date, ...lines] =
        record.split('\n');
      const author = {
        GIT_AUTHOR_NAME: name,
        GIT_AUTHOR_EMAIL: email,
        GIT_AUTHOR_DATE: `@${date}`,
      };
      const message = lines.join('\n');
      return { id, tree, parents: parents.split(' ').filter(Boolean), author, message };
    });
}

export async function readCommit(repo: Repo, id: string): Promise<StoredCommit> {
  return (await readCommits(repo, ['--max-count=1', id, '--']))[0] as StoredCommit;
}

export function subjectOf(message: string): string {
  return message.split('\n', 1)[0] as string;
}

/** What git's own commit would write in the reflog. */
export function reflogEntry({ parents, message }: CommitData, isAmend?: boolean): string {
  const kind = isAmend ? ' (amend)' : parents.length === 0 ? ' (initial)' : '';
  return `commit${kind}: ${clip(subjectOf(message), LONGEST_REFLOG_SUBJECT)}`;
}

/** Moves HEAD as `moveRefs` does. False when it is no longer at `from`. */
export async function advanceHead(
  repo: Repo,
  { from, to, reason }: { from: string; to: string; reason: string },
  stage: () => Promise<void>,
): Promise<boolean> {
  try {
    await moveRefs(repo, [{ name: 'HEAD', from, to }], reason, stage);
    return true;
  } catch (error) {
    if ((await headAt(repo, headStamp(repo))) === from) throw error;
    return false;
  }
}

/** Tidies white space as `git commit -m` does. */
export async function cleanMessage(repo: Repo, message: string): Promise<string> {
  if (/^.*\S$/.test(message)) return `${message}\n`;
  return (await runGit(repo, ['stripspace'], { input: message })).stdout.toString();
}

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'] as const;
export type CommitHook = (typeof COMMIT_HOOKS)[number];

const ANY_EXIT = Array.from({ length: 257 }, (_, code) => code - 1);

export interface CommitSettings {
  /** Those that this repository has, as files or in its configuration. */
  hooks: Set<CommitHook>;
  /** `commit-tree` ignores commit.gpgSign, so it has to be told. */
  isSigned: boolean;
  /** The folder of the hooks, as an absolute path. */
  folder: string;
}

export async function readCommitSettings(repo: Repo, known?: Setting[]): Promise<CommitSettings> {
  const settings = known ?? (await readSettings(repo));
  const isSigned = isOn(settings, 'commit.gpgsign');
  const hookPaths = settings.filter(([key]) => key === 'core.hookspath');
  const folder =
    hookPaths.length > 0 && isTrusted(repo)
      ? resolve(repo.root, await gitText(repo, ['rev-parse', '--git-path', 'hooks']))
      : join(commonGitFolder(repo), 'hooks');
  const exists = (name: string) =>
    settings.some(([key, value]) => /^hook\..*\.event$/.test(key) && value === name) ||
    ['', '.exe'].some((suffix) => existsSync(join(folder, name + suffix)));
  const hooks = new Set(COMMIT_HOOKS.filter(exists));

  // In an untrusted repository git would skip hooks and filters without a word, so such a commit is
  // refused. The confinement adds one hooks path, and a second one is the repository's.
  const runsCommands = () =>
    isSigned || hooks.size > 0 || hookPaths.length > 1 || mayNameFilters(repo);
  if (isTrusted(repo) || !runsCommands()) return { hooks, isSigned, folder };
  throw new PairError(
    'refused',
    `Nothing was committed: ${word(repo.root)} may have hooks, filters or signing, and Pair runs those only where a host started or the person opened the folder. Run pair commit in your shell.`,
  );
}

export async function runCommitHook(
  repo: Repo,
  hook: CommitHook,
  args: string[],
  { env, signal }: GitOptions,
): Promise<{ hasPassed: boolean; output: string }> {
  const { exitCode, stderr } = await runGit(
    repo,
    [...AS_PLAIN_GIT, 'hook', 'run', '--ignore-missing', hook, '--', ...args],
    { env: { ...env, GIT_EDITOR: ':' }, allowExit: ANY_EXIT, signal },
  );
  return { hasPassed: exitCode === 0, output: stderr.trim() };
}
