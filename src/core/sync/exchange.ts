import { PairError, toPairError } from '../base/errors';
import type { Repo, Scope } from '../base/repo';
import { oneLine, word } from '../base/safe-text';
import { readRemotes } from '../git/config';
import { packRelay, unlockRelay } from '../git/relay';
import {
  fetchHeads,
  pushHead,
  REF_PREFIX,
  type Route,
  routeTo,
  TransferError,
} from '../git/transfer';
import { readConsent, type SyncConsent } from '../store/consent';
import { asOnlyExchange, type SaveProgress } from './leases';
import { notePush } from './pace';
import { type Progress, type Run, readSync, type SyncProblem } from './progress';
import { receiveNews } from './receive';
import { commitNews } from './send';
import { announceStatus } from './status';

const COMMITS_BEFORE_PACKING = 500;

export interface ExchangeOptions {
  /** Gives the route to the remote. By default it is looked up anew, and never prompts. */
  connect?(consent: SyncConsent): Promise<Route>;
  /** Push what is new, and fetch nothing. */
  isSendOnly?: boolean;
  /** Fetch, and leave what is new here for later. */
  isFetchOnly?: boolean;
  /** Replace whatever the remote has under this checkout's ref. */
  isRestoring?: boolean;
}

export interface Exchanged {
  /** Events and memory entries that were added to this checkout's history. */
  sent: number;
  received: number;

  problem?: SyncProblem;
}

/** Sends what is new here and reads what is new elsewhere. A failure is a status and no error. */
export function exchange(scope: Scope, options: ExchangeOptions = {}): Promise<Exchanged> {
  requireSync(scope);
  return asOnlyExchange(scope, async (save) => {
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
      // Goes back to the saved progress, since the failed step may have changed ours in memory.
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
  if (!options.isFetchOnly) result.sent = await commitNews(run);

  const isPushDue =
    options.isRestoring || (!options.isFetchOnly && progress.pushed !== progress.head);
  let refusal = isPushDue ? await push(run, options.isRestoring) : undefined;
  // One who may not push can still read along.
  if (!options.isSendOnly && refusal?.reason !== 'offline') {
    const heads = await fetchHeads(run.route, scope.signal);
    result.received = await receiveNews(run, heads);
    progress.lastFetch = scope.now();
    // The ref was deleted, set back or replaced. A plain push mends the first two.
    if (!refusal && heads.get(progress.person) !== progress.head) {
      if (options.isFetchOnly) progress.pushed = undefined;
      else refusal = await push(run);
    }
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
  notePush(progress, { person: progress.person, at: scope.now() }, scope.now());
  await run.save();
  return undefined;
}

/**
 * The route to the remote. Refuses if its address is no longer the one that the person agreed to.
 */
export async function connect(
  repo: Repo,
  consent: SyncConsent,
  mayPrompt: boolean,
): Promise<Route> {
  const { remote } = consent;
  const [remotes, route] = await Promise.all([readRemotes(repo), routeTo(repo, remote, mayPrompt)]);
  const address = remotes.get(remote);
  if (address === consent.address) return route;
  const [problem, fact] =
    address === undefined
      ? ['no-remote', `This checkout has no remote ${word(remote)} any more`]
      : ['moved', `${word(remote)} now leads to ${oneLine(address)}`];
  throw new PairError('refused', `${fact}. To go on, run pair sync on.`, { problem });
}

export function problemFrom(error: unknown, remote: string): SyncProblem {
  if (!(error instanceof TransferError)) {
    const { message, details } = toPairError(error);
    return { code: (details.problem as SyncProblem['code'] | undefined) ?? 'failed', message };
  }
  const name = word(remote);
  const cause = `(${error.message})`;
  const messages = {
    offline: `${name} cannot be reached ${cause}.`,
    'no-remote': `There is no repository at ${name}'s address ${cause}.`,
    credentials: error.message.includes('Host key')
      ? `ssh does not know the host key of ${name}, or it has changed. To see which, run git fetch ${name} in a terminal.`
      : `${name} refused the credentials, or wants some ${cause}. Sync prompts only at the person's terminal: use a credential helper or an SSH agent.`,
    rejected: `${name} rejected the push ${cause}. Exempt ${REF_PREFIX} from that rule there, or sync through another remote.`,
    rewritten: `Someone else has written this checkout's ref on ${name}. Nothing is lost here. To put it back, run pair sync --restore.`,
    failed: `The transfer with ${name} failed ${cause}.`,
  };
  return { code: error.reason, message: messages[error.reason] };
}
