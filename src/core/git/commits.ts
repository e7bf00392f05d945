import { simpleGit } from 'simple-git';
import type { Repo } from '../repo/find';

export interface Commit {
  hash: string;
  subject: string;
  author: string;
  /** ISO 8601. */
  date: string;
}

/** The newest commits on HEAD, which must exist. */
export async function recentCommits(repo: Repo, count: number): Promise<Commit[]> {
  const log = await simpleGit(repo.root).log<Commit>({
    maxCount: count,
    format: { hash: '%H', subject: '%s', author: '%aN', date: '%aI' },
    '--no-show-signature': null,
  });
  return [...log.all];
}
