import { devNull } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { PairError } from '../errors';
import type { Repo } from '../repo/find';
import { pathspecsFor } from './changed';
import type { TreeEntry } from './objects';
import { gitText, runGit } from './run';

/** Another's `git add` holds index.lock for a moment. */
const LOCK_DELAYS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** What is staged for these files. A file with a conflict is left out. */
export async function readIndexEntries(
  repo: Repo,
  paths: readonly string[],
): Promise<Map<string, TreeEntry>> {
  const output = await gitText(repo, ['ls-files', '-z', '--stage', '--', ...pathspecsFor(paths)]);
  const wanted = new Set(paths);
  const entries = new Map<string, TreeEntry>();
  for (const record of output.split('\0')) {
    const [, mode = '', oid = '', path = ''] = /^(\d+) (\w+) 0\t(.*)$/s.exec(record) ?? [];
    if (wanted.has(path)) entries.set(path, { mode, oid });
  }
  return entries;
}

/** Stages each entry, and removes each path that has none. `idLength` is that of an object id. */
export async function writeIndexEntries(
  repo: Repo,
  entries: Map<string, TreeEntry | undefined>,
  { idLength, env }: { idLength: number; env?: Record<string, string> },
): Promise<void> {
  if (entries.size === 0) return;
  const removal = { mode: '0', oid: '0'.repeat(idLength) };
  const input = [...entries]
    .map(([path, { mode, oid } = removal]) => `${mode} ${oid}\t${path}\0`)
    .join('');
  const args = ['-c', `core.hooksPath=${devNull}`, 'update-index', '-z', '--index-info'];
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
