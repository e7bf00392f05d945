import { join } from 'node:path';
import { coveredBy } from '../base/overlap';
import { isInternal, looksLikeRepoPath, realPath } from '../base/paths';
import { isRepoRoot, type Repo } from '../base/repo';
import { readCache } from '../store/cache';
import { findInstalled } from './ignored';
import { gitFields, pathspecsFor, runGit } from './run';
import { isOutsideSandbox } from './trust';

export interface FileChange {
  path: string;
  /** Git's two letters for index and working tree, with `.` for no change and `??` for untracked. */
  code: string;
  /** The old path of a rename or copy. */
  from?: string;
  isConflicted?: boolean;
  isSubmodule?: boolean;
}

export interface GitStatus {
  /** Absent when HEAD is detached. */
  branch?: string;
  /** Absent before the first commit. */
  head?: string;
  upstream?: { name: string; ahead: number; behind: number };
  changes: FileChange[];
}

interface StatusOptions {
  /** `normal` gives an untracked folder as one entry that ends in a slash. */
  untracked?: 'normal' | 'all';
  /** Repo paths to keep to. */
  paths?: readonly string[];
  signal?: AbortSignal;
}

/** How many fields precede the path in each kind of porcelain v2 record. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, '2': 9, u: 10 };

export async function readGitStatus(repo: Repo, options: StatusOptions = {}): Promise<GitStatus> {
  const { untracked = 'normal', paths = [], signal } = options;
  const args = ['status', '--porcelain=v2', '-z', '--branch', `--untracked-files=${untracked}`];
  const flags = stayOutOfSubmodules();
  const [{ stdout }, inSubmodules] = await Promise.all([
    runGit(repo, [...args, ...flags, '--', ...paths], { signal }),
    flags.length > 0 ? changedSubmodules(repo, options) : [],
  ]);
  const status = parseStatus(stdout.toString());
  for (const path of inSubmodules) {
    const listed = status.changes.find((change) => change.path.replace(/\/$/, '') === path);
    if (!listed) status.changes.push({ path, code: '.M', isSubmodule: true });
  }
  return status;
}

/**
 * The flags that keep git from running in submodules. An agent may have changed their
 * configuration, and git would obey it.
 */
export function stayOutOfSubmodules(): string[] {
  return isOutsideSandbox() ? ['--ignore-submodules=dirty'] : [];
}

/** Asks each submodule by itself, so that it is confined as any other repository is. */
async function changedSubmodules(repo: Repo, { paths = [], signal }: StatusOptions) {
  const isWanted = coveredBy(repo, paths.length > 0 ? paths : ['']);
  const checks = (await submodulePaths(repo, signal)).map(async (path) => {
    const root = join(repo.root, path);
    const isThere = looksLikeRepoPath(path) && isRepoRoot(root) && realPath(root) === root;
    if (!isThere || !isWanted(path)) return [];
    return (await readGitStatus({ ...repo, root }, { signal })).changes.length > 0 ? [path] : [];
  });
  return (await Promise.all(checks)).flat();
}

function parseStatus(output: string): GitStatus {
  const headers = new Map<string, string>();
  const changes: FileChange[] = [];
  const records = output.split('\0').values();

  for (const record of records) {
    const fields = record.split(' ');
    const [type = '', code = '', third = ''] = fields;
    if (type === '#') headers.set(code, fields.slice(2).join(' '));
    if (type === '?') changes.push({ path: record.slice(2), code: '??' });
    const fieldCount = FIELDS_BEFORE_PATH[type];
    if (fieldCount === undefined) continue;
    changes.push({
      path: fields.slice(fieldCount).join(' '),
      code,
      from: type === '2' ? records.next().value : undefined,
      isConflicted: type === 'u' || undefined,
      isSubmodule: third.startsWith('S') || undefined,
    });
  }

  const branch = headers.get('branch.head');
  const head = headers.get('branch.oid');
  const name = headers.get('branch.upstream');
  const [ahead = 0, behind = 0] = headers.get('branch.ab')?.match(/\d+/g)?.map(Number) ?? [];
  return {
    branch: branch === '(detached)' ? undefined : branch,
    head: head === '(initial)' ? undefined : head,
    upstream: name === undefined ? undefined : { name, ahead, behind },
    // `pair` 0.1 can leave its folder unignored. It is nobody's work.
    changes: changes.filter(({ path, code }) => code !== '??' || !path.startsWith('.pair/')),
  };
}

/** What the index holds besides HEAD's files. */
export interface IndexState {
  staged: Set<string>;
  unmerged: string[];
}

const UNMERGED = /^(U.|.U|AA|DD)/;

/** The files at or under these repo paths that may differ from HEAD. No path means all. */
export async function listChanged(repo: Repo, paths: readonly string[] = ['']): Promise<string[]> {
  return (await listChanges(repo, paths)).changed;
}

/** As `listChanged`, with what the same run of git tells of the index. */
export async function listChanges(repo: Repo, paths: readonly string[]) {
  const flags = ['--porcelain', '-z', '--no-renames', '-uall', '--ignore-submodules=all'];
  const records = await gitFields(repo, ['status', ...flags, '--', ...pathspecsFor(paths)]);
  const pathsIn = (some: string[]) => some.map((record) => record.slice('XY '.length));
  const index: IndexState = {
    staged: new Set(pathsIn(records.filter((record) => /^[^ ?]/.test(record)))),
    unmerged: pathsIn(records.filter((record) => UNMERGED.test(record))),
  };
  return { changed: await recordable(repo, paths, pathsIn(records)), index };
}

/** What `listChanged` gives, from a status that has all untracked files. */
export function changedIn(repo: Repo, paths: readonly string[], { changes }: GitStatus) {
  const files = changes.filter(({ isSubmodule }) => !isSubmodule);
  return recordable(
    repo,
    paths,
    files.flatMap(({ path, from }) => (from === undefined ? path : [path, from])),
  );
}

async function recordable(repo: Repo, paths: readonly string[], listed: string[]) {
  const isWanted = coveredBy(repo, paths);
  const changed = listed.filter(
    (path) => !path.endsWith('/') && !isInternal(path) && isWanted(path),
  );
  const installed = await findInstalled(repo, changed);
  return changed.filter((path) => !installed.has(path));
}

/**
 * The paths in `.gitmodules`, unchecked. A file that git cannot read names none. The query starts no
 * command, so it is safe where git is not confined.
 */
export async function submodulePaths(repo: Repo, signal?: AbortSignal): Promise<string[]> {
  const input = readCache(join(repo.root, '.gitmodules'));
  if (!input) return [];
  const query = ['--file=-', '--no-includes', '-z', '--get-regexp', '^submodule\\..*\\.path$'];
  const options = { input, allowExit: [1, 3, 128], signal };
  const records = await gitFields(repo, ['config', ...query], options);
  return records.map((record) => record.slice(record.indexOf('\n') + 1));
}
