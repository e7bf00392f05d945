import { join } from '../participants/join';
import type { Caller } from '../participants/participant';
import { ownProcess } from '../processes';
import { randomId } from '../random';
import { coveredBy } from '../repo/overlap';
import type { Scope } from '../scope';
import { refuseSecrets } from '../secrets/refuse';
import type { Draft } from '../state/state';
import { updateState } from '../state/update';
import { CLAIMS_FILE } from '../store/folder';
import { hasRemoteRoster } from '../sync/files';
import { refuseNavigator } from '../tasks/navigator';
import { SECOND } from '../text/format';
import { grant } from './changes';
import { type Conflict, pathsHeldBy } from './claim';
import { obstaclesTo } from './obstacles';
import { findDeadlock, QUEUE_FILE, type Waiter } from './queue';

export interface ClaimRequest {
  /** From `claimablePaths`. */
  paths: string[];
  note: string;
  waitMs: number;
}

export type ClaimOutcome =
  | { status: 'granted'; agent: string; held: string[] }
  | { status: 'refused' | 'timeout'; agent: string; conflicts: Conflict[] }
  | { status: 'deadlock'; agent: string; conflicts: Conflict[]; circle: string[] };

/** Claims all of the paths or none. */
export async function takeClaim(
  scope: Scope,
  caller: Caller,
  request: ClaimRequest,
): Promise<ClaimOutcome> {
  const { paths, note, waitMs } = request;
  await refuseSecrets(note);
  const outcome = await (waitMs > 0
    ? waitForClaim(scope, caller, request)
    : updateState(scope, (draft) => tryToGrant(draft, claimant(draft, caller), paths, note)));
  if (outcome.status === 'granted' && hasRemoteRoster(scope.repo)) {
    (await import('../sync/remote-claims')).warnOfRemoteClaims(scope, paths);
  }
  return outcome;
}

function claimant(draft: Draft, caller: Caller): string {
  refuseNavigator(draft, caller);
  return join(draft, caller).name;
}

function tryToGrant(draft: Draft, agent: string, paths: string[], note: string): ClaimOutcome {
  const conflicts = obstaclesTo(draft, agent, paths);
  if (conflicts.length > 0) return { status: 'refused', agent, conflicts };
  grant(draft, agent, paths, note);
  return { status: 'granted', agent, held: pathsHeldBy(draft.claims, agent) };
}

/** Whoever frees the paths hands them to the first waiter in the same transaction. */
async function waitForClaim(
  scope: Scope,
  caller: Caller,
  { paths, note, waitMs }: ClaimRequest,
): Promise<ClaimOutcome> {
  const { waitFor } = await import('../wait');
  const ticket = randomId();
  const until = scope.now() + waitMs;
  let hasQueued = false;

  const leave = (draft: Draft) => {
    draft.queue = draft.queue.filter((each) => each.ticket !== ticket);
  };
  const check = (draft: Draft): ClaimOutcome => {
    const agent = claimant(draft, caller);
    const held = pathsHeldBy(draft.claims, agent);
    if (hasQueued && paths.every(coveredBy(draft.repo, held))) {
      leave(draft);
      return { status: 'granted', agent, held };
    }
    const outcome = tryToGrant(draft, agent, paths, note);
    if (outcome.status === 'granted') return outcome;

    const waiter = placeInQueue(draft, {
      ticket,
      agent,
      paths,
      note,
      process: ownProcess(),
      until,
    });
    hasQueued = true;
    const circle = findDeadlock(draft.queue, waiter, (each) =>
      obstaclesTo(draft, each.agent, each.paths),
    );
    if (!circle) return outcome;
    leave(draft);
    return { ...outcome, status: 'deadlock', circle };
  };

  // Expiry and a holder's death change no file, so they need the retry.
  const options = { files: [CLAIMS_FILE, QUEUE_FILE], timeoutMs: waitMs, retryMs: SECOND };
  const uncancellable = { ...scope, signal: undefined };
  try {
    const outcome = await waitFor(scope, options, async () => {
      const checked = await updateState(scope, check);
      return checked.status === 'refused' ? undefined : checked;
    });
    if (outcome) return outcome;
  } catch (error) {
    await updateState(uncancellable, leave);
    throw error;
  }
  return updateState(uncancellable, (draft) => {
    const last = check(draft);
    leave(draft);
    return last.status === 'refused' ? { ...last, status: 'timeout' } : last;
  });
}

function placeInQueue(draft: Draft, waiter: Waiter): Waiter {
  const queued = draft.queue.find(({ ticket }) => ticket === waiter.ticket);
  if (!queued) draft.queue.push(waiter);
  return queued ?? waiter;
}
