import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sleep } from '../base/async';
import { PairError } from '../base/errors';
import { MINUTE } from '../base/format';
import type { Repo, Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { holdLease, leaseHolder, leaseText } from '../store/lease';
import { changeJournal } from './change';
import { journalFolder } from './journal';

const MARKER_FILE = 'committing';
export const TRANSITION_FILE = 'transition.json';
const POLL_MS = 15;
const LONGEST_QUEUE_MS = 10 * MINUTE;

/** Who is in the middle of `pair commit`, whose git hooks may have set others' lines aside. */
export function whoIsCommitting(repo: Repo): string | undefined {
  return leaseHolder(join(journalFolder(repo), MARKER_FILE));
}

/** Whether a move of branches and files has begun, and has not been recorded yet. */
export function hasTransition(repo: Repo): boolean {
  return existsSync(join(journalFolder(repo), TRANSITION_FILE));
}

/** Waits until no commit runs. Gives the committer's name if one still does after `timeoutMs`. */
export async function waitForCommit(scope: Scope, timeoutMs: number): Promise<string | undefined> {
  for (let waited = 0; ; waited += POLL_MS) {
    const author = whoIsCommitting(scope.repo);
    if (author === undefined || waited >= timeoutMs) return author;
    await sleep(POLL_MS, scope.signal);
  }
}

/** Runs `commit` when no other is running, and marks the journal meanwhile. */
export async function whileCommitting<Result>(
  scope: Scope,
  author: string,
  commit: () => Promise<Result>,
): Promise<Result> {
  const path = join(journalFolder(scope.repo), MARKER_FILE);
  const lease = leaseText(author);
  for (let isOurs = false; !isOurs; ) {
    const other = await waitForCommit(scope, LONGEST_QUEUE_MS);
    if (other) throw new PairError('timeout', `The commit of ${word(other)} is still running.`);
    isOurs = await changeJournal(scope, (transaction) => {
      if (leaseHolder(path) !== undefined) return false;
      transaction.write(MARKER_FILE, lease);
      return true;
    });
  }
  return holdLease(path, lease, commit);
}
