import { PairError } from '../errors';
import type { Repo } from '../repo/find';
import { clip } from '../text/format';
import { word } from '../text/safe';
import { gitText, runGit } from './run';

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
