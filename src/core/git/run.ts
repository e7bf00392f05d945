import { isUtf8 } from 'node:buffer';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { PairError } from '../errors';
import type { Repo } from '../repo/find';
import { word } from '../text/safe';
import { confinement } from './confine';
import { exitFailure, startFailure } from './failure';
import { TRUSTED_VARIABLE } from './trust';

// simple-git cannot serve these calls: it adds 10 ms to every start and 50 ms to a git that prints
// nothing, takes a silent failure for success, drops GIT_INDEX_FILE and cannot stop at a size.

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Exit codes besides 0 that are answers and not failures. */
  allowExit?: number[];
  /** Stop git once it has printed more than this. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface GitResult {
  stdout: Buffer;
  stderr: string;
  exitCode: number;
  /** Git was stopped at `maxBytes`. */
  isCut: boolean;
}

/** Reads must not take index.lock from under an agent, and `[id].ts` is a name, not a pattern. */
const GIT_DEFAULTS = [
  '--no-optional-locks',
  '--literal-pathspecs',
  ...['-c', 'diff.autoRefreshIndex=false'],
  ...['-c', 'core.quotePath=false'],
];

/** For a command that would run one of the repository's hooks as a side effect. */
export const WITHOUT_HOOKS = ['-c', `core.hooksPath=${devNull}`];

/** Set when Pair runs inside a git hook, where they would aim git at another repository. */
const REPO_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|\w+_PATHSPECS)$/;

let inherited: NodeJS.ProcessEnv | undefined;

export function gitEnvironment(): NodeJS.ProcessEnv {
  inherited ??= Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !REPO_VARIABLES.test(name) && name !== TRUSTED_VARIABLE,
    ),
  );
  return inherited;
}

/** Starts git. It runs no command that an untrusted repository names. */
export async function startGit(
  repo: Repo,
  args: string[],
  options: GitOptions = {},
): Promise<ChildProcessWithoutNullStreams> {
  const env = { ...gitEnvironment(), ...options.env };
  const start = (words: string[], variables: Record<string, string>) =>
    // With `cwd` in place of -C, Windows would run a git.exe that lies in the checkout.
    spawn('git', ['-C', repo.root, ...GIT_DEFAULTS, ...words], {
      env: { ...env, ...variables },
      windowsHide: true,
      signal: options.signal,
    });
  const confined = await confinement(repo, env, async (variables) => {
    const git = start(['config', '--list', '--show-scope', '-z'], variables);
    const { stdout } = await resultOf(git, {});
    if (isUtf8(stdout)) return stdout.toString();
    throw new PairError('git', `The git configuration of ${word(repo.root)} is not UTF-8.`);
  });
  return start(args, confined);
}

export async function runGit(repo: Repo, args: string[], options: GitOptions = {}) {
  const git = await startGit(repo, args, options);
  git.stdin.end(options.input);
  return resultOf(git, options);
}

export function resultOf(git: ChildProcessWithoutNullStreams, options: GitOptions) {
  const { allowExit = [], maxBytes = Number.POSITIVE_INFINITY } = options;
  return new Promise<GitResult>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    let stderr = '';

    git.stdout.on('data', (chunk: Buffer) => {
      if (bytes > maxBytes) return;
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > maxBytes) git.kill();
    });
    git.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr += text;
    });
    // Git may exit without reading its input. Its exit code tells why.
    git.stdin.on('error', () => {});
    git.on('error', (error) => reject(startFailure(error)));
    git.on('close', (code) => {
      const result = { stdout: Buffer.concat(chunks), stderr, exitCode: code ?? -1 };
      const isCut = bytes > maxBytes;
      if (isCut || code === 0 || allowExit.includes(result.exitCode)) resolve({ ...result, isCut });
      else reject(exitFailure(stderr, result.exitCode));
    });
  });
}

/** What git prints, without the last newline. */
export async function gitText(repo: Repo, args: string[], options?: GitOptions): Promise<string> {
  const { stdout } = await runGit(repo, args, options);
  return stdout.toString().replace(/\n$/, '');
}

/** The fields that git prints with `-z`. */
export async function gitFields(
  repo: Repo,
  args: string[],
  options?: GitOptions,
): Promise<string[]> {
  const { stdout } = await runGit(repo, args, options);
  return stdout.toString().split('\0').slice(0, -1);
}
