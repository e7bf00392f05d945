import { PairError } from '../errors';
import { packRelay, unlockRelay } from '../git/relay';
import { fetchHeads, pushHead, type Route, TransferError } from '../git/transfer';
import type { Scope } from '../scope';
import { readConsent, type SyncConsent } from '../store/consent';
import { connect, problemFrom } from './connect';
import { inTurn, type SaveProgress } from './leases';
import { type Progress, readSync, type SyncProblem } from './progress';
import { receiveNews } from './receive';
import type { Run } from './run';
import { recordNews } from './send';
import { announceStatus } from './status';

const COMMITS_BEFORE_PACKING = 500;

export interface ExchangeOptions {
  /** Gives the way to the remote. By default it is looked up anew, and never prompts. */
  connect?(consent: SyncConsent): Promise<Route>;
  /** Push what is new, and fetch nothing. */
  isSendOnly?: boolean;
  /** Replace whatever the remote has under this checkout's ref. */
  isRestoring?: boolean;
  /** A change of claims alone waits until the last one was sent this long ago. */
  rosterGapMs?: number;
}

export interface Exchanged {
  /** Events and memory entries that were added to this checkout's history. */
  sent: number;
  received: number;
  isRosterHeld?: boolean;
  problem?: SyncProblem;
}

/** Sends what is new here and reads what is new elsewhere. A failure is a status and no error. */
export function exchange(scope: Scope, options: ExchangeOptions = {}): Promise<Exchanged> {
  requireSync(scope);
  return inTurn(scope, async (save) => {
    const { consent, progress } = requireSync(scope);
    const result: Exchanged = { sent: 0, received: 0 };
    let reached = progress;
    try {
      const route = await (options.connect?.(consent) ?? connect(scope.repo, consent, false));
      await transferAll(runOf(scope, route, consent, progress, save), options, result);
    } catch (error) {
      scope.signal?.throwIfAborted();
      result.problem = problemFrom(error, consent.remote);
      if (result.problem.code === 'failed') unlockRelay(scope.repo);
      // What a failed step changed was never done.
      reached = requireSync(scope).progress;
    }
    const isInconclusive = options.isSendOnly && !result.problem;
    if (!isInconclusive) await save({ ...reached, problem: result.problem });
    announceStatus(scope);
    return result;
  });
}

function requireSync({ repo }: Scope) {
  const sync = readSync(repo);
  if (sync) return sync;
  throw new PairError('refused', 'Sync is off. The person can turn it on with pair sync on.');
}

export function runOf(
  scope: Scope,
  route: Route,
  { kinds }: SyncConsent,
  progress: Progress,
  save: SaveProgress,
): Run {
  let saved = JSON.stringify(progress);
  return {
    scope,
    route,
    progress,
    allows: (kind) => kinds.includes(kind),
    async save() {
      const current = JSON.stringify(progress);
      if (current !== saved) await save(progress);
      saved = current;
    },
  };
}

async function transferAll(run: Run, options: ExchangeOptions, result: Exchanged): Promise<void> {
  const { scope, progress } = run;
  const recorded = await recordNews(run, options.rosterGapMs);
  result.sent = recorded.count;
  result.isRosterHeld = recorded.isRosterHeld;

  const isPushDue = progress.pushed !== progress.head || options.isRestoring;
  let refusal = isPushDue ? await push(run, options.isRestoring) : undefined;
  // One who may not push can still read along.
  if (!options.isSendOnly && refusal?.reason !== 'offline') {
    const heads = await fetchHeads(run.route, scope.signal);
    result.received = await receiveNews(run, heads);
    progress.lastFetch = scope.now();
    // The ref was deleted, set back or replaced. A plain push mends the first two.
    if (!refusal && heads.get(progress.person) !== progress.head) refusal = await push(run);
    await run.save();
  }
  if (refusal) throw refusal;

  if (progress.commitsSincePacking < COMMITS_BEFORE_PACKING) return;
  progress.commitsSincePacking = 0;
  await run.save();
  await packRelay(scope.repo);
}

async function push(run: Run, isForced?: boolean): Promise<TransferError | undefined> {
  const { scope, route, progress } = run;
  // Sync may have been turned off while this exchange was under way.
  if (!readConsent(scope.repo).sync) return undefined;
  try {
    await pushHead(route, { name: progress.person, head: progress.head, isForced }, scope.signal);
  } catch (error) {
    if (error instanceof TransferError) return error;
    throw error;
  }
  progress.pushed = progress.head;
  await run.save();
  return undefined;
}
