import { isUtf8 } from 'node:buffer';
// biome-ignore lint/style/noRestrictedImports: this is where git is started
import type * as childProcess from 'node:child_process';
import { devNull } from 'node:os';
import { hasErrno, PairError } from '../base/errors';
import { clip } from '../base/format';
import type { Repo } from '../base/repo';
import { oneLine, word } from '../base/safe-text';
import { confinement } from './confine';
import { TRUSTED_VARIABLE } from './trust';

export type GitProcess = childProcess.ChildProcessWithoutNullStreams;

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Exit codes besides 0 that are answers and not failures. */
  allowExit?: number[];
  /** Stop git once it has printed more than this. */
  maxBytes?: number;
  signal?: AbortSignal;
  /** In a process group of its own, where it cannot prompt at the terminal. */
  detached?: boolean;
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

/** Git hands its options on to hooks, which expect none of Pair's. */
export const AS_PLAIN_GIT = ['--no-literal-pathspecs', '-c', 'diff.autoRefreshIndex=true'];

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

/** The only place where Pair starts git. */
function spawnGit(
  repo: Repo,
  args: string[],
  options: childProcess.SpawnOptionsWithoutStdio,
): GitProcess {
  // Loading node:child_process takes milliseconds, and most hooks run no git.

  const { spawn } = require('node:child_process') as typeof childProcess;
  // With `cwd` in place of -C, Windows would run a git.exe that lies in the checkout.
  const git = spawn('git', ['-C', repo.root, ...args], { ...options, windowsHide: true });
  // Git may exit without reading its input. Its exit code tells why.
  git.stdin.on('error', () => {});
  return git;
}

/** Starts git in a checkout. It runs no command that an untrusted repository names. */
export async function startGit(
  repo: Repo,
  args: string[],
  options: GitOptions = {},
): Promise<GitProcess> {
  const env = { ...gitEnvironment(), ...options.env };
  const start = (words: string[], variables: Record<string, string>) =>
    spawnGit(repo, [...GIT_DEFAULTS, ...words], {
      env: { ...env, ...variables },
      signal: options.signal,
      detached: options.detached,
    });
  const confined = await confinement(repo, env, async (variables) => {
    const git = start(['config', '--list', '--show-scope', '-z'], variables);
    const { stdout } = await resultOf(git, {});
    if (isUtf8(stdout)) return stdout.toString();
    throw new PairError('git', `The git configuration of ${word(repo.root)} is not UTF-8.`);
  });
  return start(args, confined);
}

/**
 * Starts git on sync's private repository, which `env.GIT_DIR` names. Git then reads none of the
 * checkout's configuration. It is not confined, since that forbids every transfer.
 */
export function startRelayGit(
  repo: Repo,
  args: string[],
  { env, detached }: { env: { GIT_DIR: string }; detached?: boolean },
): GitProcess {
  const git = spawnGit(repo, args, { env: { ...gitEnvironment(), ...env }, detached });
  git.stdin.end();
  return git;
}

export async function runGit(repo: Repo, args: string[], options: GitOptions = {}) {
  const git = await startGit(repo, args, options);
  git.stdin.end(options.input);
  return resultOf(git, options);
}

export function resultOf(git: GitProcess, options: GitOptions) {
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

const NEEDED_VERSION = 'Pair needs git 2.36 or later.';
/** Git's exit code for an option that it does not know. */
const WRONG_USAGE = 129;

/** Why git could not be started. */
export function startFailure(error: Error): Error {
  if (!hasErrno(error, 'ENOENT')) return error;
  return new PairError('git', `git was not found on the PATH. ${NEEDED_VERSION}`);
}

export function exitFailure(stderr: string, exitCode: number): PairError {
  const lines = stderr.split('\n').filter((line) => line.trim() !== '');
  const cause = lines.find((line) => /^(fatal|error):/.test(line)) ?? lines[0];
  const message = cause?.replace(/^(fatal|error): /, '') ?? `it exited with code ${exitCode}`;
  const hint = exitCode === WRONG_USAGE ? `. ${NEEDED_VERSION}` : '';
  return new PairError('git', `git failed: ${oneLine(clip(message, 500))}${hint}`);
}

/** More would not fit on a command line everywhere, and would make git slower too. */
const MOST_PATHSPECS = 50;

/** Pathspecs that select at least these repo paths. */
export function pathspecsFor(paths: readonly string[]): readonly string[] {
  return paths.includes('') || paths.length > MOST_PATHSPECS ? [] : paths;
}
