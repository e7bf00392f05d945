import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { PairError } from '../base/errors';
import { clip } from '../base/format';
import { LIMITS } from '../base/limits';
import { sumOf } from '../base/lists';
import { FILE_MODE } from '../base/modes';
import type { Repo } from '../base/repo';
import { word } from '../base/safe-text';
import { withTemporaryFolder } from '../store/files';
import { emptyTree, expandRevision } from './revisions';
import { type GitOptions, pathspecsFor, runGit, WITHOUT_HOOKS } from './run';
import { copyIndex } from './staging';
import { type FileChange, type GitStatus, readGitStatus, stayOutOfSubmodules } from './status';

/** Room for the list of files, which comes before the patch. */
const SUMMARY_BYTES = 8 * 1024 * 1024;
/** What an entry of that list holds besides its paths. */
const COUNTS_BYTES = 24;

const PLAIN_PATCH = [
  ...['--no-color', '--no-ext-diff', '--no-textconv', '--submodule=short', '--find-renames'],
  ...['--src-prefix=a/', '--dst-prefix=b/', '--numstat', '-z', '--patch'],
];

export interface DiffQuery {
  /** One revision to compare the working tree with, or a range. HEAD by default. */
  revision?: string;
  /** Repo paths to keep to. */
  paths: readonly string[];
  staged: boolean;
  /** The patch may be cut somewhere past this size. */
  maxBytes: number;
  signal?: AbortSignal;
}

export interface FileStat {
  path: string;
  /** Both are absent for a binary file, and for one that is too large to compare. */
  added?: number;
  removed?: number;
}

export interface Diff {
  files: FileStat[];
  patch: Buffer;
  /** Git was stopped before it had printed all of the patch. */
  isCut?: boolean;
}

interface DiffOptions extends GitOptions {
  /** Repo paths that git is not to compare. */
  leftOut?: readonly string[];
}

/** Without a range or `staged`, covers staged, unstaged and untracked work. */
export async function readDiff(repo: Repo, query: DiffQuery): Promise<Diff> {
  const { revision, paths, staged, signal } = query;
  const ids = revision === undefined ? [] : await expandRevision(repo, revision);
  if (!ids) {
    throw new PairError('not-found', `git knows no revision ${word(clip(revision ?? '', 100))}.`);
  }
  if (ids.length > 1 && staged) throw new PairError('usage', 'A range has no staged changes.');
  const options = { maxBytes: query.maxBytes + SUMMARY_BYTES, signal };
  if (staged) return gitDiff(repo, ['--cached', ...ids], paths, options);
  if (ids.length > 1) return gitDiff(repo, [revision ?? ''], paths, options);

  const status = await readGitStatus(repo, { untracked: 'all', paths, signal });
  const [base] = ids;
  // Against another commit than HEAD, only an untracked file is sure to differ.
  const huge = status.changes.filter(
    (change) => (base === undefined || change.code === '??') && isHuge(repo, change.path),
  );
  const changes = status.changes.filter((change) => !huge.includes(change));
  const leftOut = huge.map(({ path }) => path);
  const diff = await (base === undefined
    ? diffUncommitted(repo, { ...status, changes }, query, leftOut)
    : diffWorkingTree(repo, base, changes, paths, { ...options, leftOut }));
  return huge.length > 0 ? withNamed(huge, diff) : diff;
}

/** Git would read and hash all of it, only to say that it differs. */
function isHuge(repo: Repo, path: string): boolean {
  try {
    const stats = lstatSync(join(repo.root, path), { throwIfNoEntry: false });
    return stats !== undefined && stats.size > LIMITS.diffedFileBytes;
  } catch {
    // Git will tell what is the matter with it.
    return false;
  }
}

/** Names each file as git names a binary one, which `git apply` refuses. They come first, where no cut takes them. */
function withNamed(huge: FileChange[], diff: Diff): Diff {
  const headers = huge.map(({ path, code }) => {
    const [before, after] = ['a', 'b'].map((side) => quotedPath(`${side}/${path}`));
    const isNew = code === '??' || code.includes('A');
    const mode = isNew ? `new file mode ${FILE_MODE}\n` : '';
    return `diff --git ${before} ${after}\n${mode}index 0000000..0000000\nBinary files ${isNew ? '/dev/null' : before} and ${after} differ\n`;
  });
  return {
    ...diff,
    files: [...huge.map(({ path }) => ({ path })), ...diff.files],
    patch: Buffer.concat([Buffer.from(headers.join('')), diff.patch]),
  };
}

function quotedPath(path: string): string {
  const quoted = JSON.stringify(path);
  return quoted === `"${path}"` ? path : quoted;
}

async function diffUncommitted(
  repo: Repo,
  { head, changes }: GitStatus,
  query: DiffQuery,
  leftOut: string[],
): Promise<Diff> {
  if (changes.length === 0) return { files: [], patch: Buffer.alloc(0) };
  const options = { maxBytes: query.maxBytes + summaryBytesOf(changes), signal: query.signal };
  // Naming the files spares git a second look at the whole tree. A name that is not UTF-8 is lost.
  const names = changes.flatMap(({ path, from }) => (from ? [path, from] : path));
  const named = names.some((name) => name.includes('\ufffd')) ? [] : pathspecsFor(names);
  const paths = named.length > 0 ? named : query.paths;
  const diff = await diffWorkingTree(repo, head ?? (await emptyTree(repo)), changes, paths, {
    ...options,
    leftOut,
  });
  if (diff.isCut) return diff;

  // A staged change that the working tree takes back would still be committed.
  const shown = new Set(diff.files.map(({ path }) => path));
  const onlyStaged = changes
    .filter(({ code, path }) => /^[^.?][^.?]$/.test(code) && !shown.has(path))
    .map(({ path }) => path);
  if (onlyStaged.length === 0) return diff;
  const rest = await gitDiff(repo, ['--cached'], onlyStaged, options);
  const patch = Buffer.concat([diff.patch, rest.patch]);
  return { files: [...diff.files, ...rest.files], patch, isCut: rest.isCut };
}

function diffWorkingTree(
  repo: Repo,
  base: string,
  changes: FileChange[],
  paths: readonly string[],
  options: DiffOptions,
): Promise<Diff> {
  const untracked = changes.filter(({ code, path }) => code === '??' && !path.endsWith('/'));
  return withUntrackedInIndex(repo, untracked, base.length, (env) =>
    gitDiff(repo, [base], paths, { ...options, env }),
  );
}

/** Git is stopped sooner where the list of files is known to be short. */
function summaryBytesOf(changes: FileChange[]): number {
  return sumOf(changes, ({ path, from = '' }) => Buffer.byteLength(path + from) + COUNTS_BYTES);
}

async function gitDiff(
  repo: Repo,
  sides: string[],
  paths: readonly string[],
  options: DiffOptions,
): Promise<Diff> {
  const pathspecs = [
    ...paths.map((path) => `:(literal)${path}`),
    ...(options.leftOut ?? []).map((path) => `:(literal,exclude)${path}`),
  ];
  const args = ['diff', ...PLAIN_PATCH, ...stayOutOfSubmodules(), ...sides, '--', ...pathspecs];
  const { stdout, isCut } = await runGit(repo, ['--no-literal-pathspecs', ...args], options);
  const boundary = stdout.indexOf('\0\0');
  const summary = stdout.subarray(0, boundary < 0 ? undefined : boundary).toString();
  const patch = boundary < 0 ? Buffer.alloc(0) : stdout.subarray(boundary + 2);
  return { files: parseNumstat(summary), patch, isCut };
}

function parseNumstat(summary: string): FileStat[] {
  const files: FileStat[] = [];
  const records = summary.split('\0').values();
  for (const record of records) {
    const [, added, removed, path] = /^(\d+|-)\t(\d+|-)\t(.*)$/s.exec(record) ?? [];
    if (path === undefined) continue;
    // A rename gives its old and its new path as records of their own.
    if (path === '') records.next();
    const counts = added === '-' ? {} : { added: Number(added), removed: Number(removed) };
    files.push({ path: path || (records.next().value ?? ''), ...counts });
  }
  return files;
}

/**
 * Lends `use` a copy of the index that lists the untracked files too. Their made-up object id is
 * never read, since git takes their content from the working tree. Nothing in the repo is written.
 */
async function withUntrackedInIndex<Result>(
  repo: Repo,
  untracked: { path: string }[],
  idLength: number,
  use: (env: Record<string, string>) => Promise<Result>,
): Promise<Result> {
  if (untracked.length === 0) return use({});
  return withTemporaryFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, 'index') };
    copyIndex(repo, env.GIT_INDEX_FILE);
    const entry = `${FILE_MODE} ${'1'.repeat(idLength)}`;
    const input = untracked.map(({ path }) => `${entry}\t${path}\0`).join('');
    const settings = ['-c', 'core.splitIndex=false', ...WITHOUT_HOOKS];
    await runGit(repo, [...settings, 'update-index', '-z', '--index-info'], { env, input });
    return use(env);
  });
}
