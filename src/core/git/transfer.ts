import { join } from 'node:path';
import { clip, MINUTE } from '../base/format';
import type { Repo } from '../base/repo';
import { oneLine } from '../base/safe-text';
import { readText } from '../store/files';
import { readSettings, withoutLogins } from './config';
import type { Setting } from './confine';
import { relayEnvironment, relayGitFolder } from './relay';
import { AS_PLAIN_GIT, type GitProcess, startGit, startRelayGit } from './run';

// Fetching and pushing. In the background git gets a process group of its own, because ssh
// would open the terminal to prompt, and a transfer that hangs must end together with its ssh or curl.

export const REF_PREFIX = 'refs/pair/';
export const TRANSFER_TIMEOUT_MS = 5 * MINUTE;

const REACHES_REMOTES =
  /^(credential|http|url|ssh|protocol)\.|^core\.(sshcommand|askpass|gitproxy)$/;
const REACHES_ONE_REMOTE = /^remote\..+\.(url|pushurl|proxy\w*|uploadpack|receivepack|vcs)$/;
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  // On Windows, ssh keeps a console to ask at. This sends its questions to a program that fails.
  SSH_ASKPASS_REQUIRE: 'force',
  SSH_ASKPASS: 'false',
  GCM_INTERACTIVE: 'never',
};
/** A connection that went dead is given up long before the timeout. The user's own values win. */
const STALL_LIMITS: Setting[] = [
  ['http.lowspeedlimit', '1'],
  ['http.lowspeedtime', '30'],
];

/** What git's words mean. The first match counts. */
const FAILURES = [
  ['rewritten', /\[rejected\].*|\[remote rejected\] \(failed to update ref\)/],
  ['rejected', /\[remote rejected\].*/],
  [
    'credentials',
    /.*(Authentication failed|could not read (Username|Password)|unable to get password|Permission (denied|to .* denied)|error: 40[13]|Host key verification).*/i,
  ],
  ['no-remote', /.*(does not appear to be a git repository|repository.* not found).*/i],
  [
    'offline',
    /.*(unable to (access|connect)|Could not resolve|Connection (refused|reset|closed)|timed out|unreachable|hung up|RPC failed).*/i,
  ],
] as const;

export class TransferError extends Error {
  readonly reason: (typeof FAILURES)[number][0] | 'failed';

  constructor(output: string) {
    const [reason = 'failed', pattern = /(fatal|error): .*|\S.*/] =
      FAILURES.find(([, each]) => each.test(output)) ?? [];
    const line = pattern.exec(output)?.[0].replace(/^(fatal|error): /, '') ?? 'git was stopped';
    const told = reason === 'rejected' ? reasonOfRemote(output) : [];
    super(oneLine(clip(withoutLogins([line.trim(), ...told].join(' ')), 600)));
    this.reason = reason;
  }
}

/** The remote names the rule that was broken only in lines of its own. */
function reasonOfRemote(output: string): string[] {
  const lines = [...output.matchAll(/^remote: +(?:error: )?(.*\S)/gm)].map(([, line = '']) => line);
  return lines.filter((line) => /\p{L}/u.test(line) && !/^[\w ]+: +\d+% /.test(line));
}

/** What git needs to reach one of the checkout's remotes from the relay. */
export interface Route {
  repo: Repo;
  remote: string;
  /** All of the checkout's settings. */
  settings: Setting[];
  env: ReturnType<typeof relayEnvironment>;
  mayPrompt: boolean;
}

export async function routeTo(repo: Repo, remote: string, mayPrompt: boolean): Promise<Route> {
  const [settings, relays] = await Promise.all([
    readSettings(repo),
    readSettings(repo, relayEnvironment(repo)),
  ]);
  const relayed = [
    ...STALL_LIMITS.filter(([name]) => !settings.some(([key]) => key === name)),
    // What the relay sees by itself is not repeated: a header given twice is sent twice.
    ...withoutFirst(settings, relays).filter(
      ([key]) => REACHES_REMOTES.test(key) || REACHES_ONE_REMOTE.test(key),
    ),
  ];
  if (!mayPrompt) relayed.push(['credential.interactive', 'false']);
  const env = { ...relayEnvironment(repo, relayed), ...(!mayPrompt && NO_PROMPTS), LC_ALL: 'C' };
  return { repo, remote, settings, env, mayPrompt };
}

/** The settings without those in `seen`. One that is there twice and seen once stays once. */
function withoutFirst(settings: Setting[], seen: Setting[]): Setting[] {
  const left = seen.map((setting) => setting.join('\n'));
  return settings.filter((setting) => {
    const index = left.indexOf(setting.join('\n'));
    if (index >= 0) left.splice(index, 1);
    return index < 0;
  });
}

/**
 * Fetches every checkout's ref in one call, and gives their heads by name. Unlike `ls-remote`, a
 * fetch asks the host for this prefix alone.
 */
export async function fetchHeads(route: Route, signal?: AbortSignal): Promise<Map<string, string>> {
  const flags = ['--quiet', '--prune', '--no-tags', '--no-recurse-submodules'];
  const refspec = `+${REF_PREFIX}*:refs/fetched/*`;
  await transfer(route, ['fetch', ...flags, '--no-auto-gc', '--', route.remote, refspec], signal);
  const fetched = readText(join(relayGitFolder(route.repo), 'FETCH_HEAD')) ?? '';
  const rows = fetched.matchAll(/^([0-9a-f]+)\t[^\t]*\t'refs\/pair\/(\S+)' of /gm);
  return new Map([...rows].map(([, head = '', name = '']) => [name, head]));
}

export function pushHead(
  route: Route,
  { name, head, isForced }: { name: string; head: string; isForced?: boolean },
  signal?: AbortSignal,
): Promise<void> {
  const flags = ['--porcelain', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  const refspec = `${isForced ? '+' : ''}${head}:${REF_PREFIX}${name}`;
  return transfer(route, ['push', ...flags, '--', route.remote, refspec], signal);
}

function transfer(route: Route, args: string[], signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const detached = !route.mayPrompt && process.platform !== 'win32';
  // A remote given as a relative path starts at the checkout.
  return endOf(startRelayGit(route.repo, args, { env: route.env, detached }), detached, signal);
}

/** Runs `git fetch` or `git push` in the checkout's own repository. */
export async function transferInCheckout(
  repo: Repo,
  args: string[],
  { mayPrompt, signal }: { mayPrompt: boolean; signal?: AbortSignal },
): Promise<void> {
  signal?.throwIfAborted();
  const detached = !mayPrompt && process.platform !== 'win32';
  const env = { ...(!mayPrompt && NO_PROMPTS), LC_ALL: 'C' };
  const git = await startGit(repo, [...AS_PLAIN_GIT, ...args], { env, detached });
  git.stdin.end();
  return endOf(git, detached, signal);
}

function endOf(git: GitProcess, detached: boolean, signal?: AbortSignal): Promise<void> {
  let output = '';
  for (const stream of [git.stdout, git.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-4000);
    });
  }
  const stop = () => end(git, detached);
  const timeout = setTimeout(() => {
    output = 'The transfer timed out';
    stop();
  }, TRANSFER_TIMEOUT_MS);
  signal?.addEventListener('abort', stop);

  return new Promise<void>((resolve, reject) => {
    git.on('error', reject);
    // An ssh that stays to share its connection keeps the pipes open after git has ended.
    git.on('exit', () => setTimeout(() => closePipes(git), 500).unref());
    git.on('close', (code) => {
      if (code === 0) resolve();
      else reject(signal?.aborted ? signal.reason : new TransferError(output));
    });
  }).finally(() => {
    clearTimeout(timeout);
    signal?.removeEventListener('abort', stop);
  });
}

function closePipes(git: GitProcess): void {
  git.stdout.destroy();
  git.stderr.destroy();
}

function end(git: GitProcess, isGroup: boolean): void {
  const isRunning = git.exitCode === null && git.signalCode === null;
  if (isGroup && isRunning && git.pid !== undefined) process.kill(-git.pid);
  else git.kill();
}
