import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../base/format';
import type { Scope } from '../base/repo';
import { commonGitFolder } from '../git/folders';
import type { Route } from '../git/transfer';
import { PARTICIPANTS_FILE, SYNC_STATUS_FILE } from '../state/model/files';
import { isLeaseHeld, newLease } from '../state/participants/presence';
import { readState } from '../state/update';
import type { SyncConsent } from '../store/consent';
import { BOARD_FILE, CLAIMS_FILE, pairFolder } from '../store/folders';
import { stampOf } from '../store/tree';
import { waitFor } from '../store/watch';
import { connect, exchange } from './exchange';
import { releaseLease, takeLease } from './leases';
import { fetchGap, nextTurn, pushBudget } from './pace';
import { readSync, type SyncProblem } from './progress';

const LEASE_MS = 3 * MINUTE;
const STANDBY_MS = 2 * SECOND;
/** Events that come this close together make one push. */
const GATHER_MS = 40;

/** While exchanges fail, a new event brings the next attempt this close. */
const EAGER_RETRY_MS = 15 * SECOND;

/** Syncs a checkout for as long as sync is on, whenever no other process does. */
export class Syncer {
  private readonly scope: Scope;
  private readonly lease = newLease(0);
  private route: { key: string; found: Route } | undefined;
  private failures = 0;
  private lastPoll = Number.NEGATIVE_INFINITY;
  private sentStamp = 0;

  constructor(scope: Scope) {
    this.scope = scope;
  }

  /** Ends when sync is turned off, and throws when the scope's signal aborts. */
  async run(): Promise<void> {
    const { scope } = this;
    try {
      while (readSync(scope.repo)) {
        if (await takeLease(scope, 'syncer', { ...this.lease, until: scope.now() + LEASE_MS })) {
          await this.exchangeWhatIsDue();
          await this.rest();
        } else await sleep(STANDBY_MS, undefined, { signal: scope.signal });
      }
    } finally {
      await releaseLease(scope.repo, 'syncer', this.lease);
    }
  }

  private async exchangeWhatIsDue(): Promise<void> {
    const problem = await (this.failures > 0 ? this.send(false) : this.pollAndSend());
    this.lastPoll = performance.now();
    this.failures = problem ? this.failures + 1 : 0;
    if (!problem) return;
    this.route = undefined;
    // Hosts strip the environment of their MCP servers, so another process may have the keys.
    if (problem.code === 'credentials') await releaseLease(this.scope.repo, 'syncer', this.lease);
  }

  /** The fetch comes first, since it shows whether a teammate has just taken the turn. */
  private async pollAndSend(): Promise<SyncProblem | undefined> {
    const { problem } = await exchange(this.scope, { connect: this.connect, isFetchOnly: true });
    return problem ?? (this.untilTurn() > 0 ? undefined : this.send(true));
  }

  private async send(isSendOnly: boolean): Promise<SyncProblem | undefined> {
    this.sentStamp = this.localStamp();
    return (await exchange(this.scope, { connect: this.connect, isSendOnly })).problem;
  }

  /** Until a poll is due, or there may be something to send. */
  private async rest(): Promise<void> {
    const { scope } = this;
    const files = [BOARD_FILE, CLAIMS_FILE, PARTICIPANTS_FILE, SYNC_STATUS_FILE];
    const isOver = () => !readSync(scope.repo) || this.untilDue() <= 0;
    while (!isOver()) {
      const planned = this.untilDue();
      const deadline = performance.now() + planned;
      const hasPlanChanged = () => performance.now() + this.untilDue() < deadline - GATHER_MS;
      await waitFor(scope, { files, timeoutMs: Math.min(planned, MINUTE) }, async () =>
        isOver() || hasPlanChanged() ? true : undefined,
      );
    }
    await sleep(GATHER_MS, undefined, { signal: scope.signal });
  }

  private untilDue(): number {
    const progress = readSync(this.scope.repo)?.progress;
    const sincePoll = performance.now() - this.lastPoll;
    // A remote that rejects one push will reject the next, and counts them all the same.
    if (progress?.problem?.code === 'rejected') return LONGEST_RETRY_MS - sincePoll;

    const isBehind = this.failures === 0 && progress?.pushed !== progress?.head;
    const hasNews = isBehind || this.localStamp() !== this.sentStamp;
    const untilSend = this.failures > 0 ? EAGER_RETRY_MS - sincePoll : this.untilTurn();
    const gap = fetchGap((progress?.peers.length ?? 0) + 1);
    // A poll just before the turn would make it late.
    const isSendNext = hasNews && untilSend < this.untilPoll() + gap;
    return Math.max(gap - sincePoll, isSendNext ? untilSend : this.untilPoll());
  }

  private untilTurn(): number {
    const progress = readSync(this.scope.repo)?.progress;
    if (!progress) return 0;
    const now = this.scope.now();
    const budget = this.route && pushBudget(this.route.found);
    return nextTurn(progress, now, budget) - now;
  }

  private untilPoll(): number {
    const { scope, failures } = this;
    const { participants, now } = readState(scope);
    const { lastTalk = 0, lastNews = 0 } = readSync(scope.repo)?.progress ?? {};
    const interval = pollInterval({
      sinceTalkMs: Math.abs(now - lastTalk),
      sinceNewsMs: Math.abs(now - lastNews),
      isAnyoneWaiting: participants.some(({ waiting }) => isLeaseHeld(waiting, now)),
      failures,
    });
    return this.lastPoll + interval - performance.now();
  }

  /** Every message, step, claim and release changes the board. */
  private localStamp(): number {
    return stampOf(join(pairFolder(this.scope.repo), BOARD_FILE));
  }

  /** The route is reused until its settings change, so that an idle poll is one git call. */
  private readonly connect = async (consent: SyncConsent): Promise<Route> => {
    const { repo } = this.scope;
    const key = JSON.stringify([consent, stampOf(join(commonGitFolder(repo), 'config'))]);
    if (this.route?.key !== key) this.route = { key, found: await connect(repo, consent, false) };
    return this.route.found;
  };
}

const LIVE_MS = 2 * MINUTE;
const WARM_MS = 15 * MINUTE;
const FIRST_RETRY_MS = 2 * SECOND;
const LONGEST_RETRY_MS = 5 * MINUTE;

export interface Situation {
  /** Since this checkout last took part in a conversation. */
  sinceTalkMs: number;
  /** Since it last sent or received any event. */
  sinceNewsMs: number;
  /** An agent here is blocked in `wait`. */
  isAnyoneWaiting: boolean;
  /** Exchanges that have failed in a row. */
  failures: number;
}

/** The time from one poll to the next. */
export function pollInterval(situation: Situation): number {
  const { sinceTalkMs, sinceNewsMs, isAnyoneWaiting, failures } = situation;
  if (failures > 0) return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
  if (sinceTalkMs < LIVE_MS) return SECOND;
  if (isAnyoneWaiting) return (sinceNewsMs < LIVE_MS ? 2 : 5) * SECOND;
  return sinceNewsMs < WARM_MS ? 15 * SECOND : MINUTE;
}
