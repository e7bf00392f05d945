import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PairError } from '../base/errors';
import { clip } from '../base/format';
import { randomId } from '../base/ids';
import type { Repo } from '../base/repo';
import { word } from '../base/safe-text';
import { removeFile } from '../store/files';
import { isOn, readSettings } from './config';
import { commonGitFolder, gitFolder } from './folders';
import { headAt, headStamp } from './head';
import type { TreeEntry } from './objects';
import {
  type GitOptions,
  gitFields,
  gitText,
  resultOf,
  runGit,
  startGit,
  WITHOUT_HOOKS,
} from './run';
import { copyIndex } from './staging';
import { isTrusted, mayNameFilters } from './trust';

/** It goes on a command line, which takes less than a commit message may hold. */
const LONGEST_REFLOG_SUBJECT = 1000;

/**
 * Lends `use` an index of its own that holds `head`, and a name for a message file. The index starts
 * as a copy of the shared one, whose cached stats spare a hook from reading every file.
 */
export async function withOwnIndex<Result>(
  repo: Repo,
  head: string,
  use: (env: Record<string, string>, messageFile: string) => Promise<Result>,
): Promise<Result> {
  const folder = gitFolder(repo);
  const index = join(folder, `pair-index-${randomId()}`);
  const env = { GIT_INDEX_FILE: index };
  try {
    copyIndex(repo, index);
    const source = head === '' ? ['--empty'] : ['--reset', '--no-recurse-submodules', head];
    await runGit(repo, [...WITHOUT_HOOKS, 'read-tree', ...source], { env });
    return await use(env, join(folder, 'COMMIT_EDITMSG'));
  } finally {
    removeFile(index);
  }
}

export function writeTree(repo: Repo, env: Record<string, string>): Promise<string> {
  return gitText(repo, ['write-tree'], { env });
}

/** What `after` has at each path where it differs from `before`. */
export async function treeChanges(repo: Repo, before: string, after: string) {
  const fields = await gitFields(repo, ['diff-tree', '-r', '-z', '--no-renames', before, after]);
  const changes = new Map<string, TreeEntry | undefined>();
  const records = fields.values();
  for (const record of records) {
    const [, mode = '', , oid = '', status] = record.split(' ');
    changes.set(records.next().value ?? '', status === 'D' ? undefined : { mode, oid });
  }
  return changes;
}

export function createCommit(
  repo: Repo,
  commit: { tree: string; parent: string; message: string; isSigned: boolean },
): Promise<string> {
  const { tree, parent, message, isSigned } = commit;
  const flags = [...(parent === '' ? [] : ['-p', parent]), ...(isSigned ? ['-S'] : [])];
  return gitText(repo, ['commit-tree', ...flags, tree], { input: message });
}

/**
 * Moves HEAD from `parent` to `commit`. False when it is no longer at `parent`. `stage` runs while
 * HEAD is locked and before it moves: a crash then leaves lines staged, and never a commit that the
 * index would revert.
 */
export async function advanceHead(
  repo: Repo,
  { parent, commit, subject }: { parent: string; commit: string; subject: string },
  stage: () => Promise<void>,
): Promise<boolean> {
  const reason = `commit${parent === '' ? ' (initial)' : ''}: ${clip(subject, LONGEST_REFLOG_SUBJECT)}`;
  const git = await startGit(repo, ['update-ref', '-m', reason, '--stdin']);
  const failure = resultOf(git, {}).then(
    () => undefined,
    (error: Error) => error,
  );
  const isLocked = new Promise<boolean>((resolve) => {
    let replies = '';
    git.stdout.on('data', (chunk: Buffer) => {
      replies += chunk;
      if (replies.includes('prepare: ok')) resolve(true);
    });
    void failure.then(() => resolve(false));
  });
  git.stdin.write(`start\nupdate HEAD ${commit} ${parent || '0'.repeat(commit.length)}\nprepare\n`);
  try {
    if (await isLocked) await stage();
    git.stdin.write('commit\n');
  } finally {
    // If `commit` was not written, closing the input makes git abort and leave HEAD where it was.
    git.stdin.end();
    await failure;
  }
  const error = await failure;
  if (error && (await headAt(repo, headStamp(repo))) === parent) throw error;
  return !error;
}

/** Tidies white space as `git commit -m` does. */
export async function cleanMessage(repo: Repo, message: string): Promise<string> {
  if (/^.*\S$/.test(message)) return `${message}\n`;
  return (await runGit(repo, ['stripspace'], { input: message })).stdout.toString();
}

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'] as const;
export type CommitHook = (typeof COMMIT_HOOKS)[number];

/** Git hands its options on to hooks, which expect none of Pair's. */
const AS_PLAIN_GIT = ['--no-literal-pathspecs', '-c', 'diff.autoRefreshIndex=true'];
const ANY_EXIT = Array.from({ length: 257 }, (_, code) => code - 1);

export interface CommitSettings {
  /** Those that this repository has, as files or in its configuration. */
  hooks: Set<CommitHook>;
  /** `commit-tree` ignores commit.gpgSign, so it has to be told. */
  isSigned: boolean;
}

export async function readCommitSettings(repo: Repo): Promise<CommitSettings> {
  const settings = await readSettings(repo);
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
  if (isTrusted(repo) || !runsCommands()) return { hooks, isSigned };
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
