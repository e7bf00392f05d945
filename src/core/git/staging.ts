import { copyFileSync, existsSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { sleep } from '../base/async';
import { PairError } from '../base/errors';
import { someOf } from '../base/format';
import type { Repo } from '../base/repo';
import { unlessMissing, withTemporaryFolder } from '../store/files';
import { gitFolder } from './folders';
import type { TreeEntry } from './objects';
import { emptyTree } from './revisions';
import { gitFields, pathspecsFor, runGit, WITHOUT_HOOKS } from './run';
import type { IndexState } from './status';

/** Another's `git add` holds index.lock for a moment. */
const LOCK_DELAYS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** What is staged for these files. A file with a conflict counts as not staged. */
export async function readIndexEntries(
  repo: Repo,
  paths: readonly string[],
): Promise<Map<string, TreeEntry | undefined>> {
  const records = await gitFields(repo, [
    'ls-files',
    '-z',
    '--stage',
    '--',
    ...pathspecsFor(paths),
  ]);
  const entries = new Map<string, TreeEntry | undefined>(paths.map((path) => [path, undefined]));
  for (const record of records) {
    const [, mode = '', oid = '', path = ''] = /^(\d+) (\w+) 0\t(.*)$/s.exec(record) ?? [];
    if (entries.has(path)) entries.set(path, { mode, oid });
  }
  return entries;
}

/** Refuses, as git does, while a conflict is unresolved. A stash leaves one with no merge under way. */
export function refuseUnmerged(index: IndexState | undefined, headline: string): void {
  const paths = index?.unmerged ?? [];
  if (paths.length === 0) return;
  const message = `${headline}: git has an unresolved conflict in ${someOf(paths)}. Resolve it, and mark it with git add.`;
  throw new PairError('refused', message);
}

/** Stages each entry, and removes each path that has none. Waits while another git has the index. */
export async function writeIndexEntries(
  repo: Repo,
  entries: Map<string, TreeEntry | undefined>,
  env?: Record<string, string>,
): Promise<void> {
  if (entries.size === 0) return;
  const anyId = [...entries.values()].find(Boolean)?.oid ?? (await emptyTree(repo));
  const removal = { mode: '0', oid: anyId };
  const input = [...entries]
    .map(([path, { mode, oid } = removal]) => `${mode} ${oid}\t${path}\0`)
    .join('');
  const args = [...WITHOUT_HOOKS, 'update-index', '-z', '--index-info'];
  for (const delay of LOCK_DELAYS) {
    try {
      return void (await runGit(repo, args, { input, env }));
    } catch (error) {
      if (!(error instanceof PairError) || !error.message.includes('index.lock')) throw error;
      await sleep(delay);
    }
  }
  await runGit(repo, args, { input, env });
}

/** Fails if the shared index stays locked, so that a change which must update it is not begun. */
export async function waitForIndex(repo: Repo): Promise<void> {
  const lock = join(gitFolder(repo), 'index.lock');
  for (const delay of LOCK_DELAYS) {
    if (!existsSync(lock)) return;
    await sleep(delay);
  }
  throw new PairError('git', `Another git process holds ${lock}. If none runs, delete that file.`);
}

/** Copies the shared index, if there is one yet. */
export function copyIndex(repo: Repo, target: string): void {
  const source = join(gitFolder(repo), 'index');
  unlessMissing(() => {
    const { atime, mtimeMs } = statSync(source);
    copyFileSync(source, target);
    // Git trusts the cached state only of files older than the index, so the copy must not be newer.
    utimesSync(target, atime, Math.floor(mtimeMs / 1000));
  });
}

/** Those of the files whose changes git was told to overlook, by `skip-worktree` or `assume-unchanged`. */
export async function findOverlooked(repo: Repo, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const records = await gitFields(repo, ['ls-files', '-z', '-v', '--', ...pathspecsFor(paths)]);
  const marked = new Set(
    records.filter((record) => /^[Sa-z]/.test(record)).map((record) => record.slice('S '.length)),
  );
  return paths.filter((path) => marked.has(path));
}

/** Lets the index learn which files are unchanged. Failing to costs only time. */
export async function refreshIndex(repo: Repo): Promise<void> {
  await runGit(repo, [...WITHOUT_HOOKS, 'update-index', '-q', '--refresh'], {
    allowExit: [1, 128],
  });
}

/** Writes the files below `folder` as a checkout would write them, with filters and line endings. */
export function checkOutEntries(repo: Repo, entries: Map<string, TreeEntry>, folder: string) {
  return withTemporaryFolder(async (temporary) => {
    const env = { GIT_INDEX_FILE: join(temporary, 'index') };
    await writeIndexEntries(repo, entries, env);
    const args = ['checkout-index', '--all', '--force', `--prefix=${folder}/`];
    await runGit(repo, [...WITHOUT_HOOKS, ...args], { env });
  });
}
