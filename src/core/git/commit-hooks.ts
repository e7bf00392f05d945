import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Repo } from '../repo/find';
import { type GitOptions, gitText, runGit } from './run';

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'] as const;
export type CommitHook = (typeof COMMIT_HOOKS)[number];

/** Git hands its options on to hooks, which expect none of Pair's. */
const AS_PLAIN_GIT = ['--no-literal-pathspecs', '-c', 'diff.autoRefreshIndex=true'];
const ANY_EXIT = Array.from({ length: 257 }, (_, code) => code - 1);

/** The commit hooks that this repository has, as files or in its configuration. */
export async function findCommitHooks(repo: Repo): Promise<Set<CommitHook>> {
  const [folder, configured] = await Promise.all([
    gitText(repo, ['rev-parse', '--git-path', 'hooks']),
    gitText(repo, ['config', '--get-regexp', '^hook\\..*\\.event$'], { allowExit: [1] }),
  ]);
  const exists = (name: string) =>
    configured.includes(name) ||
    ['', '.exe'].some((suffix) => existsSync(join(resolve(repo.root, folder), name + suffix)));
  return new Set(COMMIT_HOOKS.filter(exists));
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
