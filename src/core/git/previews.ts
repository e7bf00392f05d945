import { normalize } from 'node:path';
import type { Repo } from '../base/repo';
import { gitFields, gitText, runGit } from './run';

// Questions about what a git command would do. None of them changes anything.

/** A folder that merely looks like a git folder must not lend git its configuration. */
function inside(folder: string): string[] {
  return ['-C', folder, '-c', 'safe.bareRepository=explicit'];
}

export async function trackedPaths(repo: Repo): Promise<string[]> {
  return gitFields(repo, ['ls-files', '-z']);
}

/** What `git clean` would delete, relative to `folder`. A whole folder ends in a slash. */
export async function previewClean(
  repo: Repo,
  folder: string,
  options: string[],
  pathspecs: string[],
): Promise<string[]> {
  const args = [...inside(folder), '--no-literal-pathspecs', 'clean', '--dry-run', ...options];
  const text = await gitText(repo, [...args, '--', ...pathspecs], {
    env: { LC_ALL: 'C' },
    allowExit: [128],
  });
  return [...text.matchAll(/^Would remove (.*)$/gm)].map(([, name = '']) => unquoted(name));
}

const CONTROLS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      String.fromCharCode(CONTROLS[code] ?? (Number.parseInt(code, 8) || code.charCodeAt(0))),
    );
}

/** The repo paths that a patch would change. Undefined when git cannot read it. */
export async function previewPatch(
  repo: Repo,
  folder: string,
  options: string[],
  patch: Uint8Array,
): Promise<string[] | undefined> {
  const args = [...inside(folder), 'apply', '--numstat', '-z', ...options];
  const { stdout, exitCode } = await runGit(repo, args, { input: patch, allowExit: [1, 128] });
  if (exitCode !== 0) return undefined;
  return Array.from(stdout.toString().matchAll(/\S+\t\S+\t([^\0]+)/g), ([, path = '']) => path);
}

/** What a command that only lists prints in `folder`. Undefined when it fails or prints too much. */
export async function previewListing(
  repo: Repo,
  folder: string,
  args: string[],
  maxBytes: number,
): Promise<string | undefined> {
  const words = [...inside(folder), '--no-literal-pathspecs', ...args];
  const { stdout, exitCode, isCut } = await runGit(repo, words, {
    allowExit: [1, 128, 129],
    maxBytes,
  });
  return isCut || exitCode > 1 ? undefined : stdout.toString();
}

const MOST_STASHES = 20;

/** The newest stashes, or the one at `place`: when each was made, and the files that it holds. */
export async function readStashes(repo: Repo, place?: number) {
  const lines = (await gitText(repo, ['stash', 'list', '--format=%H %ct']))
    .split('\n')
    .filter(Boolean);
  const wanted = place === undefined ? lines.slice(0, MOST_STASHES) : lines.slice(place, place + 1);
  const show = ['stash', 'show', '--include-untracked', '--name-only', '--no-renames', '-z'];
  return Promise.all(
    wanted.map(async (line) => {
      const [id = '', seconds] = line.split(' ');
      return { time: Number(seconds) * 1000, paths: await gitFields(repo, [...show, id]) };
    }),
  );
}

/** Whether a branch or a stash holds a commit that no remote is known to have. */
export async function hasUnpushedCommits(repo: Repo): Promise<boolean> {
  return (
    (await gitText(repo, [
      'rev-list',
      '-1',
      '--branches',
      '--glob=refs/stash*',
      '--not',
      '--remotes',
    ])) !== ''
  );
}

/** The blob that another index holds for each path that differs from HEAD. Undefined for none. */
export async function stagedIn(
  repo: Repo,
  indexFile: string,
): Promise<Map<string, string | undefined>> {
  const args = ['diff-index', '--cached', '-z', '--no-renames', '--ignore-submodules', 'HEAD'];
  const records = (
    await gitFields(repo, args, { env: { GIT_INDEX_FILE: indexFile }, allowExit: [128] })
  ).values();
  const blobs = new Map<string, string | undefined>();
  for (const record of records) {
    const [, , , oid, letter] = record.split(' ');
    blobs.set(records.next().value ?? '', letter === 'A' || letter === 'M' ? oid : undefined);
  }
  return blobs;
}

/** The main working tree comes first. */
export async function worktreeRoots(repo: Repo): Promise<string[]> {
  const records = await gitFields(repo, ['worktree', 'list', '--porcelain', '-z']);
  return records.flatMap((record) => /^worktree (.*)/s.exec(record)?.slice(1) ?? []).map(normalize);
}
