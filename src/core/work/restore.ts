import { PairError } from '../base/errors';
import { MINUTE, mention, SECOND, someOf } from '../base/format';
import { groupBy } from '../base/lists';
import { isInternal } from '../base/paths';
import type { Scope } from '../base/repo';
import { waitForCommit } from '../journal/committing';
import type { Journal } from '../journal/journal';
import {
  isOfOtherBranch,
  type Losers,
  losersIn,
  type OpenLoss,
  openLosses,
} from '../journal/lost-work';
import { madeBy } from '../journal/queries';
import type { RecordedChange, Version } from '../journal/records';
import { findVersion, historyOf, versionsOf } from '../journal/versions';
import type { Loss } from '../ownership/revise';
import type { Mark } from '../ownership/sheet';
import { recordAndTell } from '../recording/record';
import type { Caller } from '../state/model/participant';
import { nameOf } from '../state/participants/identify';
import { announce } from './announce';
import { checkHolds } from './holds';
import { recoverLoss, recoverVersion } from './recovery';
import { type Rewrite, rewriteFiles } from './rewrite';
import { authorsNamed, stateWithCaller } from './selection';

/** Losses this close together, by one author, are one accident. */
const ACCIDENT_MS = 5 * SECOND;
/** The journal remembers only so many unchanged files at once. */
const BATCH_FILES = 100;
const MOST_FAILURES_SHOWN = 5;

export interface RestoreRequest {
  paths: readonly string[];
  /** Makes the one file exactly this version. */
  version?: number;
  /** Brings back only this author's work, even where it was changed on purpose. */
  by?: string;
  /** Passes over the losses that came after this time. */
  until?: number;
}

export interface Restored {
  path: string;
  version: number;
  /** False when the work is back already, or all its lines have been edited since. */
  isChanged: boolean;
  /** The whole version was asked for. */
  isWhole?: boolean;
  /** Some of the work is where the file has been edited since, and those edits stay. */
  hadConflict: boolean;
  /** Others' work that gave way. It is in the version before the restore. */
  replaced: Loss[];
  /** The file has an earlier loss too. */
  hasMore?: boolean;
}

export interface Restoration {
  files: Restored[];
  /** Why each of the other files could not be restored. */
  failures: string[];
}

/** Brings back the work most recently lost from each path, or one version of one file. */
export async function restoreWork(
  scope: Scope,
  caller: Caller,
  request: RestoreRequest,
): Promise<Restoration> {
  const internal = request.paths.find(isInternal);
  if (internal) throw new PairError('bad-path', `${mention(internal)} belongs to git or Pair.`);
  await waitForCommit(scope, MINUTE);
  const author = nameOf(await stateWithCaller(scope, caller), caller);
  const mark: Mark = { ...(author && { author, evidence: 'observed' }), time: scope.now() };
  const restore = request.version === undefined ? restoreLosses : restoreVersion;
  const { changes, ...restoration } = await restore(scope, caller, request, mark);

  const refs = changes.map(({ path }) => path);
  if (refs.length > 0) {
    await announce(
      scope,
      caller,
      { kind: 'restore', text: `restored ${someOf(refs)}`, refs },
      changes,
    );
  }
  return restoration;
}

async function restoreVersion(scope: Scope, caller: Caller, request: RestoreRequest, mark: Mark) {
  const {
    paths: [path = ''],
    version = 0,
  } = request;
  const { journal } = await recordAndTell(scope, { paths: [path], isThorough: true });
  const rewrite = recoverVersion(journal, findVersion(journal, path, version), mark);
  const replaced = replacedBy(rewrite, mark);
  const shares = journal.summary(path)?.shares.filter(madeBy(replaced.map(({ author }) => author)));
  await checkHolds(scope, { caller, command: 'restore' }, [{ path, shares }]);
  const changes = await rewriteFiles(scope, rewrite ? [rewrite] : [], mark, 'restore');
  const file = { path, version, isChanged: rewrite !== undefined, hadConflict: false, replaced };
  return { files: [{ ...file, isWhole: true }], failures: [], changes };
}

function replacedBy(rewrite: Rewrite | undefined, mark: Mark): Loss[] {
  return rewrite?.losses?.filter(({ author }) => author !== mark.author) ?? [];
}

async function restoreLosses(scope: Scope, caller: Caller, request: RestoreRequest, mark: Mark) {
  const losers = request.by === undefined ? undefined : authorsNamed(request.by);
  const { journal } = await recordAndTell(scope, { paths: request.paths });
  const chosen = new Map<string, Version>();
  const failures: PairError[] = [];
  const settled: Restored[] = [];
  for (const path of request.paths) {
    const found = await lastAccident(scope, journal, path, losers, request.until);
    const outcome = found.length > 0 ? undefined : withoutOpenLoss(journal, path, losers);
    if (outcome instanceof PairError) failures.push(outcome);
    else if (outcome) settled.push(outcome);
    for (const version of found) chosen.set(version.path, version);
  }
  await checkHolds(scope, { caller, command: 'restore' }, [...chosen.values()]);
  const done = await recoverAll(scope, [...chosen.values()], mark, losers);
  const files = [...done.files, ...settled];
  failures.push(...done.failures);
  const messages = failures.map(({ message }) => message);
  if (failures[0] && files.length === 0) {
    throw new PairError(failures[0].code, messages.slice(0, MOST_FAILURES_SHOWN).join('\n'));
  }
  return { files, failures: messages, changes: done.changes };
}

/** The versions that made the latest open loss in a file, or in the files of a folder. */
async function lastAccident(
  scope: Scope,
  known: Journal,
  path: string,
  losers: Losers,
  until = Infinity,
): Promise<Version[]> {
  const byFile = groupBy(historyOf(known, path, Infinity), (version) => version.path);
  const damaged = [...byFile]
    .filter(([, versions]) => versions.some((version) => losersIn(version, losers).length > 0))
    .map(([file]) => file);
  const open: Version[] = [];
  for await (const { journal, batch } of recordedInBatches(scope, damaged)) {
    for (const file of batch) {
      const loss = firstLoss(journal, file, losers, ({ time }) => time <= until);
      if (loss) open.push(loss.damaging);
    }
  }
  const [last] = open.sort((a, b) => b.time - a.time);
  return open.filter(
    ({ author, time, cause }) =>
      author === last?.author && cause === last?.cause && (last?.time ?? 0) - time <= ACCIDENT_MS,
  );
}

async function* recordedInBatches(scope: Scope, paths: readonly string[]) {
  for (let at = 0; at < paths.length; at += BATCH_FILES) {
    const batch = paths.slice(at, at + BATCH_FILES);
    const { journal } = await recordAndTell(scope, { paths: batch, isThorough: true });
    yield { journal, batch };
  }
}

function firstLoss(
  journal: Journal,
  path: string,
  losers: Losers,
  isWanted: (damaging: Version) => boolean,
): OpenLoss | undefined {
  for (const loss of openLosses(journal, versionsOf(journal, path), losers)) {
    if (isWanted(loss.damaging)) return loss;
  }
  return undefined;
}

/** What to say of a path whose losses are all over, or that never had one. */
function withoutOpenLoss(journal: Journal, path: string, losers: Losers): Restored | PairError {
  const versions = historyOf(journal, path, Infinity);
  const damaging = versions.find((version) => losersIn(version, losers).length > 0);
  const lost = versions.find(
    (each) => each.path === damaging?.path && each.number === damaging.number - 1,
  );
  if (!lost) {
    const message = `Pair knows of no work lost from ${mention(path || '.')}. For other versions, see pair history.`;
    return new PairError('not-found', message);
  }
  if (isOfOtherBranch(journal, lost)) {
    const message = `The work that was lost from ${mention(lost.path)} belongs to the branch ${mention(lost.branch ?? '')}. Restore it there, or take that whole file with --version ${lost.number}.`;
    return new PairError('refused', message);
  }
  return {
    path: lost.path,
    version: lost.number,
    isChanged: false,
    hadConflict: false,
    replaced: [],
  };
}

/** Brings back what each of these versions took, and goes on past a file that cannot be restored. */
export async function recoverAll(
  scope: Scope,
  damaging: readonly Version[],
  mark: Mark,
  losers?: Losers,
) {
  const numbers = new Map(damaging.map(({ path, number }) => [path, number]));
  const done = {
    files: [] as Restored[],
    failures: [] as PairError[],
    changes: [] as RecordedChange[],
  };
  for await (const { journal, batch } of recordedInBatches(scope, [...numbers.keys()].sort())) {
    const rewrites: Rewrite[] = [];
    for (const path of batch) {
      const number = numbers.get(path) as number;
      const loss = firstLoss(journal, path, losers, (each) => each.number === number);
      if (!loss) continue;
      try {
        const rewrite = await recoverLoss(journal, loss, mark);
        rewrites.push(rewrite);
        const hasMore = firstLoss(journal, path, losers, (each) => each.number < number) && true;
        const facts = { isChanged: true, hadConflict: loss.hasConflict, hasMore };
        done.files.push({
          path,
          version: number - 1,
          replaced: replacedBy(rewrite, mark),
          ...facts,
        });
      } catch (error) {
        if (!(error instanceof PairError)) throw error;
        done.failures.push(error);
      }
    }
    done.changes.push(...(await rewriteFiles(scope, rewrites, mark, 'restore')));
  }
  return done;
}
