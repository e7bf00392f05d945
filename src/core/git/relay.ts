import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../base/repo';
import { removeFile, unlessMissing } from '../store/files';
import { readSettings, settingNamed } from './config';
import { asVariables, type Setting } from './confine';
import { gitFolder } from './folders';
import { gitEnvironment, gitText, resultOf, runGit, startRelayGit } from './run';

// The relay is sync's private bare repository. A fetch in the checkout itself would overwrite
// FETCH_HEAD under a running `git pull`, and fill `git log --all`.

const RELAY_SETTINGS: Setting[] = [
  ['core.hooksPath', '/dev/null'],
  ['gc.auto', '2000'],
  ['gc.autoDetach', 'false'],
  ['maintenance.auto', 'false'],
];
const MOST_LISTING_BYTES = 256 * 1024 * 1024;

/** Its git folder is called `.git`, which git finds whatever `safe.bareRepository` says. */
export function relayOf(repo: Repo): Repo {
  return { ...repo, root: join(gitFolder(repo), 'pair', 'sync') };
}

export function relayGitFolder(repo: Repo): string {
  return join(relayOf(repo).root, '.git');
}

export function hasRelay(repo: Repo): boolean {
  return existsSync(join(relayGitFolder(repo), 'HEAD'));
}

/** Aims git at the relay. Settings go in the environment, where no process list shows a token. */
export function relayEnvironment(repo: Repo, settings: Setting[] = []) {
  const variables = asVariables(gitEnvironment(), [...settings, ...RELAY_SETTINGS]);
  return { ...variables, GIT_DIR: relayGitFolder(repo) };
}

export async function createRelay(repo: Repo): Promise<void> {
  if (hasRelay(repo)) return;
  const format = settingNamed(await readSettings(repo), 'extensions.objectformat') ?? 'sha1';
  mkdirSync(relayGitFolder(repo), { recursive: true });
  const args = ['init', '--quiet', '--bare', `--object-format=${format}`];
  await resultOf(startRelayGit(repo, args, { env: relayEnvironment(repo) }), {});
}

export interface NewCommit {
  parent?: string;
  committer: string;
  /** In seconds. */
  time: number;
  message: string;
  /** The whole tree: nothing of the parent's stays, so no commit grows with the history. */
  files: Map<string, Uint8Array>;
}

/** One process makes the blobs, the tree and the commit.  */
export function commitToRelay(repo: Repo, commit: NewCommit): Promise<string> {
  const data = (bytes: Uint8Array) => [`data ${bytes.length}\n`, bytes, '\n'];
  const stream = [
    `commit refs/own\nmark :1\ncommitter ${commit.committer} ${commit.time} +0000\n`,
    ...data(Buffer.from(commit.message)),
    commit.parent === undefined ? '' : `from ${commit.parent}\n`,
    'deleteall\n',
    ...[...commit.files].flatMap(([path, bytes]) => [`M 100644 inline ${path}\n`, ...data(bytes)]),
    '\nget-mark :1\ndone\n',
  ];
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  const args = ['fast-import', '--quiet', '--force', '--done'];
  return gitText(repo, args, { input, env: relayEnvironment(repo) });
}

/** The commits of `head` that `known` lacks, oldest first, and whether they build on `known`. */
export async function commitsAfter(
  repo: Repo,
  head: string,
  known: string | undefined,
): Promise<{ commits: string[]; isContinuation: boolean }> {
  const range = known === undefined ? [head] : [head, `^${known}`];
  const args = ['rev-list', '--reverse', '--first-parent', '--parents', '--ignore-missing'];
  const options = { env: relayEnvironment(repo), maxBytes: MOST_LISTING_BYTES };
  const listing = await gitText(repo, [...args, ...range], options);
  const rows = [...listing.matchAll(/^([0-9a-f]{40,64})(?: (\w+))?/gm)];
  return {
    commits: rows.map(([, commit = '']) => commit),
    isContinuation: rows.length > 0 && rows[0]?.[2] === known,
  };
}

export async function packRelay(repo: Repo): Promise<void> {
  await runGit(repo, ['gc', '--auto', '--quiet'], { env: relayEnvironment(repo) });
}

/** Removes the locks that a killed git left. The caller makes sure that no other works here. */
export function unlockRelay(repo: Repo): void {
  const folder = relayGitFolder(repo);
  const refs = ['refs', 'reftable'].flatMap((store) => {
    const options = { recursive: true, encoding: 'utf8' } as const;
    const inside = unlessMissing(() => readdirSync(join(folder, store), options)) ?? [];
    return inside.map((name) => join(store, name));
  });
  const names = [...readdirSync(folder), ...refs];
  for (const name of names.filter((each) => each.endsWith('.lock'))) removeFile(join(folder, name));
}
