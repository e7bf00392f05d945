import { SECOND } from '../base/format';
import { SUBMODULE_MODE } from '../base/modes';
import type { Repo } from '../base/repo';
import type { TreeEntry } from './objects';
import { gitFields, gitText } from './run';

const MOST_ENTRIES = 2000;
const WRITES_A_COMMIT = /^(commit(?! \(merge\))|cherry-pick|revert|am)\b/;

/** One move of HEAD. */
export interface HeadMove {
  commit: string;
  /** Git keeps whole seconds. */
  time: number;
  /** The commit was written here, and did not come with a pull, merge, rebase or switch. */
  isWritten: boolean;
}

/** The latest moves of HEAD, oldest first. None where git keeps no reflog. */
export async function readReflog(repo: Repo): Promise<HeadMove[]> {
  const format = ['--date=unix', '--format=%H %gd %gs', '--no-show-signature'];
  const args = [
    'log',
    '--walk-reflogs',
    `-${MOST_ENTRIES}`,
    ...format,
    '--ignore-missing',
    'HEAD',
    '--',
  ];
  const lines = (await gitText(repo, args)).split('\n');
  return lines.reverse().flatMap((line) => {
    const [, commit, seconds, reason = ''] = /^(\w+) HEAD@\{(\d+)\} (.*)/.exec(line) ?? [];
    return commit
      ? { commit, time: Number(seconds) * SECOND, isWritten: WRITES_A_COMMIT.test(reason) }
      : [];
  });
}

/** A side is absent where there is no file, or a submodule. */
export interface FileChange {
  path: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

/** What each commit changes against `previous`, or against nothing. One git process serves all. */
export async function changesIn(
  repo: Repo,
  commits: { commit: string; previous?: string }[],
): Promise<FileChange[][]> {
  const args = ['diff-tree', '--stdin', '--always', '--root', '-r', '-z', '--no-renames', '--raw'];
  const input = commits
    .map(({ commit, previous }) => `${[commit, previous].join(' ').trim()}\n`)
    .join('');
  const fields = (await gitFields(repo, args, { input })).values();
  const entry = (mode = '', oid = '') =>
    /^0+$/.test(mode) || mode === SUBMODULE_MODE ? undefined : { mode, oid };

  const changes: FileChange[][] = [];
  for (const field of fields) {
    if (!field.startsWith(':')) {
      changes.push([]);
      continue;
    }
    const [oldMode, mode, oldOid, oid] = field.slice(1).split(' ');
    changes.at(-1)?.push({
      path: fields.next().value ?? '',
      before: entry(oldMode, oldOid),
      after: entry(mode, oid),
    });
  }
  return changes;
}
