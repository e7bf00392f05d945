import type { Repo } from '../base/repo';
import { objectNamed } from './revisions';
import { gitText, resultOf, runGit, startGit } from './run';

export const HEADS = 'refs/heads/';

export interface Ref {
  oid: string;
  /** For a branch: the ref that it follows, and the worktree in which it is checked out. */
  upstream?: string;
  worktree?: string;
  isHead: boolean;
}

/** The refs below these prefixes, by their full names. */
export async function listRefs(repo: Repo, prefixes: string[]): Promise<Map<string, Ref>> {
  const fields = ['refname', 'objectname', 'HEAD', 'upstream', 'worktreepath'];
  const format = fields.map((field) => `%(${field})%00`).join('');
  const listing = await gitText(repo, ['for-each-ref', `--format=${format}`, ...prefixes]);
  const rows = listing === '' ? [] : listing.split('\0\n');
  return new Map(
    rows.map((row) => {
      const [name = '', oid = '', head, upstream, worktree] = row.split('\0');
      const more = { upstream: upstream || undefined, worktree: worktree || undefined };
      return [name, { oid, isHead: head === '*', ...more }];
    }),
  );
}

/** Git also takes `@{-1}` and the like for a branch, but answers with another name. */
export async function isBranchName(repo: Repo, name: string): Promise<boolean> {
  if (/^-|^@$|^refs\/|\0/.test(name)) return false;
  const args = ['check-ref-format', '--branch', name];
  return name !== '' && (await gitText(repo, args, { allowExit: [128] })) === name;
}

/** Either id is absent where the ref does not exist. */
export interface RefMove {
  name: string;
  from?: string;
  to?: string;
}

export function whereRefsAre(repo: Repo, refs: RefMove[]): Promise<(string | undefined)[]> {
  return Promise.all(refs.map(({ name }) => objectNamed(repo, name, 'commit')));
}

/**
 * Moves all the refs, or fails and moves none, as when one is no longer where it was. `stage` runs
 * while they are locked and before they move: a crash then leaves lines staged, and never a commit
 * that the index would revert.
 */
export async function moveRefs(
  repo: Repo,
  moves: RefMove[],
  reason: string,
  stage: () => Promise<void>,
): Promise<void> {
  if (moves.length === 0) return stage();
  const git = await startGit(repo, ['update-ref', '-m', reason, '--create-reflog', '--stdin']);
  const failure = resultOf(git, {}).then(
    () => undefined,
    (error: Error) => error,
  );
  const isLocked = new Promise<boolean>((resolve) => {
    let replies = '';
    git.stdout.on('data', (chunk: Buffer) => {
      replies += chunk;
      if (replies.includes('prepare: ok')) resolve(true);
    });
    void failure.then(() => resolve(false));
  });
  const updates = moves.map(({ name, from, to }) => {
    const none = '0'.repeat((from || to || '').length);
    return `update ${name} ${to || none} ${from || none}\n`;
  });
  git.stdin.write(`start\n${updates.join('')}prepare\n`);
  try {
    if (await isLocked) await stage();
    git.stdin.write('commit\n');
  } finally {
    // If `commit` was not written, closing the input makes git abort and leave the refs alone.
    git.stdin.end();
    await failure;
  }
  const error = await failure;
  if (error) throw error;
}

/** Every commit that the ref has been at, as far as git remembers. */
export async function pastOf(repo: Repo, ref: string): Promise<string[]> {
  const args = ['rev-list', '--walk-reflogs', '--max-count=1000', ref, '--'];
  return (await gitText(repo, args, { allowExit: [128] })).split('\n').filter(Boolean);
}

/** The branches that once had this name, the latest renamed first. Git moves a reflog with its branch. */
export async function formerlyNamed(repo: Repo, name: string): Promise<string[]> {
  const entry = `--grep-reflog=Branch: renamed ${HEADS}${name} to `;
  const args = [
    'log',
    '--walk-reflogs',
    '--branches',
    '--fixed-strings',
    entry,
    '--format=%gD',
    '--',
  ];
  const selectors = (await gitText(repo, args, { allowExit: [128] })).split('\n').filter(Boolean);
  return selectors.map((selector) => selector.replace(/^refs\/heads\/|@\{[^}]*\}$/g, ''));
}

export async function isAncestor(repo: Repo, older: string, newer: string): Promise<boolean> {
  if (older === newer) return true;
  const args = ['merge-base', '--is-ancestor', older, newer];
  return (await runGit(repo, args, { allowExit: [1] })).exitCode === 0;
}

/** Where `commit` left the ref, even if the ref was rewritten since. Empty when they share nothing. */
export async function forkPoint(repo: Repo, ref: string, commit: string): Promise<string> {
  const ask = (...flags: string[]) =>
    gitText(repo, ['merge-base', ...flags, ref, commit], { allowExit: [1] });
  return (await ask('--fork-point')) || ask();
}
