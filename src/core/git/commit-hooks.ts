import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PairError } from '../errors';
import type { Repo } from '../repo/find';
import { word } from '../text/safe';
import { readSettings } from './config';
import { commonGitFolder } from './folders';
import { type GitOptions, gitText, runGit } from './run';
import { isOn } from './setting';
import { isTrusted, mayNameFilters } from './trust';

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

  // Confined, the commit would silently go without them. One of the paths is the confinement's.
  const runsCommands = () =>
    isSigned || hooks.size > 0 || hookPaths.length > 1 || mayNameFilters(repo);
  if (isTrusted(repo) || !runsCommands()) return { hooks, isSigned };
  throw new PairError(
    'refused',
    `Nothing was committed: ${word(repo.root)} may have hooks, filters or signing, and Pair runs those only where a host started or the person opened the folder. Run pair commit in your shell.`,
  );
}

export async function runHook(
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
