import { PairError } from '../base/errors';
import { clip, SECOND, someOf } from '../base/format';
import { randomId } from '../base/ids';
import { coveredBy } from '../base/overlap';
import { ownProcess } from '../base/processes';
import type { Scope } from '../base/repo';
import { quoted, word } from '../base/safe-text';
import { refuseSecrets } from '../base/secrets';
import { grant, releasePaths } from '../state/claims/changes';
import { obstaclesTo } from '../state/claims/obstacles';
import { type Conflict, findConflicts, indexClaims, pathsHeldBy } from '../state/model/claim';
import { hasRemoteRoster, QUEUE_FILE } from '../state/model/files';
import { type Caller, PAIR_ITSELF, PERSON, requirePerson } from '../state/model/participant';
import type { Draft, Waiter } from '../state/model/state';
import { namesLeftFor } from '../state/participants/allowing';
import { join } from '../state/participants/join';
import { refuseNavigator } from '../state/participants/navigator';
import { readRemoteRoster } from '../state/participants/roster';
import { updateState } from '../state/update';
import { CLAIMS_FILE } from '../store/folders';
import { waitFor } from '../store/watch';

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
    warnOfRemoteClaims(scope, paths);
  }
  return outcome;
}

function claimant(draft: Draft, caller: Caller): string {
  refuseNavigator(draft, caller);
  return join(draft, caller).name;
}

function tryToGrant(draft: Draft, agent: string, paths: string[], note: string): ClaimOutcome {
  releaseLeftBehind(draft, agent, paths);
  const conflicts = obstaclesTo(draft, agent, paths);
  if (conflicts.length > 0) return { status: 'refused', agent, conflicts };
  grant(draft, agent, paths, note);
  return { status: 'granted', agent, held: pathsHeldBy(draft.claims, agent) };
}

/** The claims of a finished chat give way to the one for which it was left. */
function releaseLeftBehind(draft: Draft, agent: string, paths: string[]): void {
  const left = namesLeftFor(draft, [agent]);
  if (left.length === 0) return;
  for (const { holder, heldPath } of obstaclesTo(draft, agent, paths)) {
    if (left.includes(holder)) releasePaths(draft, holder, [heldPath], { reason: 'expired' });
  }
}

/** Whoever frees the paths hands them to the first waiter in the same transaction. */
async function waitForClaim(
  scope: Scope,
  caller: Caller,
  { paths, note, waitMs }: ClaimRequest,
): Promise<ClaimOutcome> {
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

/**
 * The circle of agents, from the waiter's own back to it, in which each waits for the next.
 * Only earlier waiters count, so that exactly one member of a circle gives up: the last to come.
 */
function findDeadlock(
  queue: readonly Waiter[],
  waiter: Waiter,
  obstaclesOf: (waiter: Waiter) => Conflict[],
): string[] | undefined {
  const earlier = queue.slice(0, queue.indexOf(waiter));
  const visited = new Set<string>();

  const follow = (from: Waiter, trail: string[]): string[] | undefined => {
    for (const { holder } of obstaclesOf(from)) {
      if (holder === waiter.agent) return [...trail, holder];
      if (visited.has(holder)) continue;
      visited.add(holder);
      for (const next of earlier.filter(({ agent }) => agent === holder)) {
        const circle = follow(next, [...trail, holder]);
        if (circle) return circle;
      }
    }
    return undefined;
  };
  return follow(waiter, [waiter.agent]);
}

const MOST_HOLDERS = 3;

function warnOfRemoteClaims(scope: Scope, paths: string[]): void {
  const { claims } = readRemoteRoster(scope.repo, scope.now());
  const held = indexClaims(
    scope.repo,
    claims.map((claim) => ({ ...claim, renewed: claim.since })),
  );
  const conflicts = findConflicts(held, '', paths);
  const holders = [...new Set(conflicts.map(({ holder }) => holder))];
  for (const holder of holders.slice(0, MOST_HOLDERS)) {
    const theirs = conflicts.filter((each) => each.holder === holder);
    const heldPaths = someOf([...new Set(theirs.map(({ heldPath }) => heldPath))], 3);
    const note = theirs[0]?.note ? ` (${quoted(clip(theirs[0].note, 100))})` : '';
    scope.warn(
      `${word(holder)} holds ${heldPaths} in another checkout${note}. Your claim stands, but your changes may conflict when they merge.`,
    );
  }
}

export interface Released {
  agent: string;
  released: string[];
  /** What the caller still holds. */
  held: string[];
}

/** Ends the caller's claims on the repo paths and inside them. The root ends them all. */
export function releaseClaims(scope: Scope, caller: Caller, paths: string[]): Promise<Released> {
  return updateState(scope, (draft) => {
    const agent = join(draft, caller).name;
    checkReleasable(draft, agent, paths);
    const released = releasePaths(draft, agent, paths, { reason: 'released' });
    return { agent, released, held: pathsHeldBy(draft.claims, agent) };
  });
}

/**
 * Ends whichever claims overlap the repo paths, and tells their holders. Given the holders that the
 * person `expected`, it ends nothing if there is another.
 */
export function forceRelease(
  scope: Scope,
  caller: Caller,
  paths: string[],
  expected?: string[],
): Promise<Released> {
  requirePerson(caller, "release someone else's claim");
  return updateState(scope, (draft) => {
    const agent = join(draft, caller).name;
    const held = indexClaims(draft.repo, draft.claims);
    const targets = [
      ...paths,
      ...paths.flatMap((path) => held.covering(path).map((at) => at.path)),
    ];
    const isTarget = coveredBy(draft.repo, targets);
    const holders = new Set(
      draft.claims.filter((claim) => claim.paths.some(isTarget)).map((claim) => claim.agent),
    );
    const newcomer = expected && [...holders].find((holder) => !expected.includes(holder));
    if (newcomer !== undefined) {
      const message = `Nothing was released: ${word(newcomer)} has a claim there now.`;
      throw new PairError('refused', message, { hasChangedHands: true });
    }
    const released = [...holders].flatMap((holder) =>
      releasePaths(draft, holder, targets, {
        reason: holder === agent ? 'released' : 'forced',
        by: agent,
      }),
    );
    return { agent, released, held: pathsHeldBy(draft.claims, agent) };
  });
}

/** Moves the claims on a path that the person renamed, and inside it, and tells their holders. */
export function followRename(scope: Scope, from: string, to: string): Promise<void> {
  return updateState(scope, (draft) => {
    const isMoved = coveredBy(draft.repo, [from]);
    for (const { agent, paths, note } of [...draft.claims]) {
      const moved = paths.filter(isMoved);
      if (moved.length === 0) continue;
      releasePaths(draft, agent, moved, { reason: 'released' });
      const renamed = moved.map((path) => to + path.slice(from.length));
      const [conflict] = findConflicts(indexClaims(draft.repo, draft.claims), agent, renamed);
      if (!conflict) grant(draft, agent, renamed, note);
      if (agent === PERSON) continue;
      const outcome = conflict
        ? `has ended, since ${word(conflict.holder)} holds that`
        : 'has moved with it';
      const text = `the person renamed ${word(from)} to ${word(to)}. Your claim ${outcome}.`;
      draft.post({ agent: PAIR_ITSELF, kind: 'notice', text, refs: [to], to: agent });
    }
  });
}

/** A path that would stay held must not be reported as released. */
function checkReleasable(draft: Draft, agent: string, paths: string[]): void {
  const held = indexClaims(draft.repo, draft.claims);
  const isNamed = coveredBy(draft.repo, paths);
  for (const path of paths) {
    const covering = held.covering(path);
    const own = covering.filter(({ claim }) => claim.agent === agent);
    const isOwnEntry = own.some((each) => isNamed(each.path));
    const [blocker] = own.length > 0 ? own : covering;
    if (!blocker || isOwnEntry) continue;
    const reason =
      own.length > 0
        ? `lies inside your claim on ${word(blocker.path)}. Release that, then claim what you still need`
        : `is claimed by ${word(blocker.claim.agent)}, not by you`;
    throw new PairError('refused', `Nothing was released: ${word(path)} ${reason}.`);
  }
}
