import { PairError } from '../base/errors';
import { clip, SECOND } from '../base/format';
import type { Repo } from '../base/repo';
import { word } from '../base/safe-text';
import { gitFields, gitText, runGit } from './run';

/** The object ids that a revision or range stands for. Undefined when git does not know it. */
export async function expandRevision(repo: Repo, revision: string): Promise<string[] | undefined> {
  if (revision.startsWith('-') || revision.includes('\0')) {
    throw new PairError('usage', `${word(clip(revision, 100))} is not a revision.`);
  }
  const { stdout, exitCode } = await runGit(repo, ['rev-parse', revision, '--'], {
    allowExit: [128],
  });
  const ids = stdout.toString().match(/^\^?[0-9a-f]{40,64}$/gm);
  return exitCode === 0 && ids ? ids : undefined;
}

/** What stands in for HEAD before the first commit. Its id depends on the repository's hash. */
export function emptyTree(repo: Repo): Promise<string> {
  return gitText(repo, ['hash-object', '-t', 'tree', '--stdin'], { input: '' });
}

/** Undefined when HEAD is detached. */
export async function currentBranch(repo: Repo): Promise<string | undefined> {
  return (await gitText(repo, ['branch', '--show-current'])) || undefined;
}

export interface Commit {
  hash: string;
  subject: string;
  author: string;
  /** ISO 8601. */
  date: string;
}

/** The newest commits on HEAD, which must exist. */
export async function recentCommits(repo: Repo, count: number): Promise<Commit[]> {
  const args = [
    'log',
    '-z',
    '--no-show-signature',
    '--format=%H%n%aN%n%aI%n%s',
    `--max-count=${count}`,
  ];
  return (await gitFields(repo, args)).map((record) => {
    const [hash = '', author = '', date = '', subject = ''] = record.split('\n');
    return { hash, subject, author, date };
  });
}

/** The id that a revision names. Undefined when there is none of that type. */
export async function objectNamed(
  repo: Repo,
  revision: string,
  type: 'commit' | 'tree',
): Promise<string | undefined> {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options'];
  // After a colon, a suffix would be taken for a part of the path or of the search text.
  const name = revision.includes(':') ? revision : `${revision}^{${type}}`;
  return (await gitText(repo, [...args, name], { allowExit: [1, 128] })) || undefined;
}

/** Whether a ref matches the pattern, in which `*` stands for one name. */
export async function hasRef(repo: Repo, pattern: string): Promise<boolean> {
  return (await gitText(repo, ['for-each-ref', '--count=1', '--', pattern])) !== '';
}

/** The newest commit that `one` shares with any of the others. Empty when there is none. */
export async function mergeBase(repo: Repo, one: string, ...others: string[]): Promise<string> {
  if (others.includes(one)) return one;
  return gitText(repo, ['merge-base', one, ...others], { allowExit: [1] });
}

/** The commits that `tip` has and `other` lacks. */
export async function commitsOnlyIn(repo: Repo, tip: string, other: string): Promise<string[]> {
  return (await gitText(repo, ['rev-list', `${other}..${tip}`, '--'])).split('\n').filter(Boolean);
}

/** Each path that differs between two trees, with git's letter for how: `A`, `D`, `M` or `T`. */
export async function differences(
  repo: Repo,
  from: string,
  to: string,
): Promise<Map<string, string>> {
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--name-status', from, to];
  const records = (await gitFields(repo, args)).values();
  const letters = new Map<string, string>();
  for (const letter of records) letters.set(records.next().value ?? '', letter);
  return letters;
}

/** Those of the words that some text file in the commit has. */
export async function wordsInCommit(
  repo: Repo,
  commit: string,
  words: string[],
): Promise<Set<string>> {
  if (commit === '' || words.length === 0) return new Set();
  const options = ['-I', '-h', '--only-matching', '--word-regexp', '--fixed-strings'];
  const plain = ['--no-color', '--no-line-number', '--no-column', '--no-recurse-submodules'];
  const patterns = words.flatMap((each) => ['-e', each]);
  const found = await gitText(repo, ['grep', ...options, ...plain, ...patterns, commit], {
    allowExit: [1],
  });
  return new Set(found.split('\n'));
}

/** The newest of the revision's commits that no remote is known to have. */
export async function unpushedCommits(repo: Repo, revision: string): Promise<string[]> {
  const args = ['rev-list', '--max-count=1000', '--not', '--remotes', '--not', '--end-of-options'];
  return (await gitText(repo, [...args, revision, '--'], { allowExit: [128] })).split('\n');
}

/** The files that change in commits of `tip` that no remote has, made at the time `since` or later. */
export async function unpushedFiles(repo: Repo, tip: string, since: number): Promise<string[]> {
  const names = ['--format=', '--name-only', '-z', '--no-renames', '--no-show-signature'];
  const commits = [
    `--max-age=${Math.floor(since / SECOND)}`,
    '--not',
    '--remotes',
    '--not',
    '--ignore-missing',
  ];
  return gitFields(repo, ['log', ...names, ...commits, '--end-of-options', tip, '--']);
}
