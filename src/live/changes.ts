import { type FileChange, type GitStatus, readGitStatus } from '../core/git/status';
import { readBranches } from '../core/journal/branches';
import { currentJournal } from '../core/recording/record';
import { followGit } from '../core/work/branches/follow-git';
import type { Context } from '../operations/operation';
import { type AuthorWork, type BranchWork, workByAuthor, workByBranch } from '../webview/authors';
import { LIVE_LIMITS } from './limits';

/** The working tree for a page. `changes` has git's status of the authors' listed files only. */
export interface Changes extends GitStatus {
  authors: AuthorWork[];
  branches: BranchWork[];
  /** Generated files, submodules and what is only staged have no author's lines. */
  rest: { count: number; listed: FileChange[] };
}

export async function readChanges(context: Context): Promise<Changes> {
  const most = LIVE_LIMITS.listedFilesPerAuthor;
  await followGit(context);
  const [status, journal] = await Promise.all([
    readGitStatus(context.repo, { untracked: 'all' }),
    currentJournal(context),
  ]);
  const summaries = journal.summaries();
  const authors = workByAuthor(summaries, most);
  const authored = new Set(summaries.flatMap(({ path, isGenerated }) => (isGenerated ? [] : path)));
  const listed = new Set(authors.flatMap((work) => work.listed.map(({ path }) => path)));
  const rest = status.changes.filter(({ path }) => !authored.has(path));
  return {
    ...status,
    changes: status.changes.filter(({ path }) => listed.has(path)),
    authors,
    branches: workByBranch(summaries, readBranches(context.repo).all, most),
    rest: { count: rest.length, listed: rest.slice(0, most) },
  };
}
