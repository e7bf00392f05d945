import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PairError } from '../errors';
import { parseObject } from '../json';
import { isProcessRef, liveness, ownProcess } from '../processes';
import { randomId } from '../random';
import type { Repo } from '../repo/find';
import type { Scope } from '../scope';
import { readText, removeFile, unlessMissing } from '../store/files';
import { transactJournal } from '../store/journal-files';
import { MINUTE, SECOND } from '../text/format';
import { word } from '../text/safe';
import { journalFolder } from './journal';

const MARKER_FILE = 'committing';
const HEARTBEAT_MS = SECOND;
const SILENT_FOR_DEAD_MS = 15 * SECOND;
const POLL_MS = 15;
const LONGEST_QUEUE_MS = 10 * MINUTE;

/** Who is in the middle of `pair commit`, whose git hooks may have set others' lines aside. */
export function whoIsCommitting(repo: Repo): string | undefined {
  const path = join(journalFolder(repo), MARKER_FILE);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || Math.abs(Date.now() - stats.mtimeMs) > SILENT_FOR_DEAD_MS) return undefined;
  const marker = parseObject(readText(path) ?? '');
  const author = String(marker?.author);
  return isProcessRef(marker) && liveness(marker) !== 'dead' ? author : undefined;
}

/** Waits until no commit runs. Gives the committer's name if one still does after `timeoutMs`. */
export async function waitForCommit(scope: Scope, timeoutMs: number): Promise<string | undefined> {
  for (let waited = 0; ; waited += POLL_MS) {
    const author = whoIsCommitting(scope.repo);
    if (author === undefined || waited >= timeoutMs) return author;
    await sleep(POLL_MS, undefined, { signal: scope.signal });
  }
}

/** Runs `commit` once it is this author's turn, and shows others that it runs. */
export async function whileCommitting<Result>(
  scope: Scope,
  author: string,
  commit: () => Promise<Result>,
): Promise<Result> {
  const folder = journalFolder(scope.repo);
  const path = join(folder, MARKER_FILE);
  const marker = JSON.stringify({ author, token: randomId(), ...ownProcess() });
  for (let isOurs = false; !isOurs; ) {
    const other = await waitForCommit(scope, LONGEST_QUEUE_MS);
    if (other) throw new PairError('timeout', `The commit of ${word(other)} is still running.`);
    isOurs = await transactJournal(folder, (transaction) => {
      if (whoIsCommitting(scope.repo) !== undefined) return false;
      transaction.write(MARKER_FILE, marker);
      return true;
    });
  }
  const beat = () => unlessMissing(() => utimesSync(path, new Date(), new Date()));
  const heartbeat = setInterval(beat, HEARTBEAT_MS);
  try {
    return await commit();
  } finally {
    clearInterval(heartbeat);
    if (readText(path) === marker) removeFile(path);
  }
}
