import { PairError } from '../errors';
import { recordAndTell } from '../guard/record';
import { waitForCommit } from '../journal/committing';
import type { Version } from '../journal/entry';
import { historyOf } from '../journal/history';
import { type Journal, readJournal } from '../journal/journal';
import type { Mark } from '../journal/slot';
import { nameOf } from '../participants/identify';
import type { Caller } from '../participants/participant';
import { isInternal } from '../repo/paths';
import type { Scope } from '../scope';
import { MINUTE, mention, SECOND, someOf } from '../text/format';
import { announce } from './announce';
import { stateWithCaller } from './authors';
import { findVersion, type Recovery, recoverLoss, recoverVersion, tookWork } from './bring-back';
import { checkHolds } from './holds';
import { rewriteFiles } from './rewrite';

/** Losses this close together, by one author, are one accident. */
const ACCIDENT_MS = 5 * SECOND;
/** The journal remembers only so many unchanged files at once. */
const BATCH_FILES = 100;

export interface Restored {
  path: string;
  version: number;
  /** False when the file already held the work. */
  isChanged: boolean;
  /** Later changes to the same lines gave way. They are in the version before the restore. */
  hadConflict: boolean;
}

/** Brings back the work most recently lost from each path, or one version of one file. */
export async function restoreWork(
  scope: Scope,
  caller: Caller,
  { paths, version }: { paths: readonly string[]; version?: number },
): Promise<Restored[]> {
  const internal = paths.find(isInternal);
  if (internal) throw new PairError('bad-path', `${mention(internal)} belongs to git or Pair.`);
  await waitForCommit(scope, MINUTE);
  const { journal } = await recordAndTell(scope, { paths });
  const chosen = paths.flatMap((path) =>
    version === undefined ? lastAccident(journal, path) : findVersion(journal, path, version),
  );
  const targets = [...new Map(chosen.map((each) => [each.path, each])).values()];

  await checkHolds(scope, { caller, deed: 'restore' }, targets);
  const author = nameOf(await stateWithCaller(scope, caller), caller);
  const mark: Mark = { ...(author && { author, evidence: 'observed' }), time: scope.now() };
  const recover = version === undefined ? recoverLoss : recoverVersion;
  const restored = await recoverAll(scope, targets, mark, recover);

  const refs = restored.filter(({ isChanged }) => isChanged).map(({ path }) => path);
  if (refs.length > 0) {
    await announce(scope, caller, { kind: 'restore', text: `restored ${someOf(refs)}`, refs });
  }
  return restored;
}

export async function recoverAll(
  scope: Scope,
  versions: readonly Version[],
  mark: Mark,
  recover: (journal: Journal, version: Version, mark: Mark) => Promise<Recovery>,
): Promise<Restored[]> {
  const restored: Restored[] = [];
  for (let at = 0; at < versions.length; at += BATCH_FILES) {
    const batch = versions.slice(at, at + BATCH_FILES);
    await recordAndTell(scope, { paths: batch.map(({ path }) => path), isThorough: true });
    const journal = readJournal(scope.repo);
    const recoveries: Recovery[] = [];
    for (const version of batch) recoveries.push(await recover(journal, version, mark));
    const rewrites = recoveries.flatMap(({ version, rewrite }) =>
      rewrite ? { ...rewrite, restores: version.number } : [],
    );
    await rewriteFiles(scope, rewrites, mark, 'restore');
    for (const { version, rewrite, hadConflict } of recoveries) {
      const isChanged = rewrite !== undefined;
      restored.push({ path: version.path, version: version.number, isChanged, hadConflict });
    }
  }
  return restored;
}

/** The versions that last took work from a file, or from the files of a folder. */
function lastAccident(journal: Journal, path: string): Version[] {
  const takers = historyOf(journal, path, Infinity).filter(tookWork);
  const [last] = takers;
  if (!last) {
    const message = `Pair knows of no work lost from ${mention(path || '.')}. For other versions, see pair history.`;
    throw new PairError('not-found', message);
  }
  const isPartOfIt = ({ author, time, cause }: Version) =>
    author === last.author && cause === last.cause && last.time - time <= ACCIDENT_MS;
  // Oldest first, so that each file's latest counts.
  return takers.filter(isPartOfIt).reverse();
}
