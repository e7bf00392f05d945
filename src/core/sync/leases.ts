import { setTimeout as sleep } from 'node:timers/promises';
import { PairError } from '../base/errors';
import { SECOND } from '../base/format';
import type { Repo, Scope } from '../base/repo';
import { hasRelay, relayOf, unlockRelay } from '../git/relay';
import { TRANSFER_TIMEOUT_MS } from '../git/transfer';
import type { Lease } from '../state/model/participant';
import { isLeaseHeld, newLease } from '../state/participants/presence';
import { changeSyncFiles, readSyncFile } from '../store/transaction';
import { PROGRESS_FILE, type Progress } from './progress';

// The store's lock is broken after seconds, and a transfer may take minutes. A lease lasts as long
// as its process, and until a time for those who cannot see that process.

/**
 * `syncer` is held by the process that syncs in the background, and `turn` during each exchange.
 * Each names its lease's file.
 */
type Role = 'syncer' | 'turn';

const EXCHANGE_MS = 3 * TRANSFER_TIMEOUT_MS;
const PATIENCE_MS = 60 * SECOND;
const RETRY_MS = 25;

const fileOf = (role: Role) => `${role}.json`;

export function leaseOf(repo: Repo, role: Role): Lease | undefined {
  return readSyncFile(relayOf(repo).root, fileOf(role))?.lease as Lease | undefined;
}

/** Takes or prolongs the role, unless another holds it. */
export async function takeLease(scope: Scope, role: Role, lease: Lease): Promise<boolean> {
  const isFree = () => {
    const holder = leaseOf(scope.repo, role);
    return holder?.ticket === lease.ticket || !isLeaseHeld(holder, scope.now());
  };
  if (!isFree()) return false;
  return changeSyncFiles(relayOf(scope.repo).root, (write) => {
    if (!isFree()) return false;
    write(fileOf(role), { lease });
    return true;
  });
}

export async function releaseLease(repo: Repo, role: Role, { ticket }: Lease): Promise<void> {
  const isOurs = () => leaseOf(repo, role)?.ticket === ticket;
  if (!isOurs()) return;
  await changeSyncFiles(relayOf(repo).root, (write) => isOurs() && write(fileOf(role), {}));
}

export type SaveProgress = (progress: Progress) => Promise<void>;

/** Runs `work` while no other process syncs this checkout. Only it can save the progress. */
export async function asOnlyExchange<Result>(
  scope: Scope,
  work: (save: SaveProgress) => Promise<Result>,
): Promise<Result> {
  const { repo } = scope;
  const lease = newLease(scope.now() + EXCHANGE_MS);
  let before = leaseOf(repo, 'turn');
  for (let waited = 0; !(await takeLease(scope, 'turn', lease)); waited += RETRY_MS) {
    if (waited > PATIENCE_MS) {
      throw new PairError('timeout', 'Another exchange is still running. See pair sync status.');
    }
    await sleep(RETRY_MS, undefined, { signal: scope.signal });
    before = leaseOf(repo, 'turn');
  }

  const save: SaveProgress = (progress) =>
    changeSyncFiles(relayOf(repo).root, (write) => {
      if (leaseOf(repo, 'turn')?.ticket !== lease.ticket) {
        throw new PairError('timeout', 'The exchange took so long that another took over.');
      }
      write(PROGRESS_FILE, progress);
    });
  try {
    // A lease that was never released means that the last exchange was killed, and git may have
    // left locks.
    if (before && hasRelay(repo)) unlockRelay(repo);
    return await work(save);
  } finally {
    await releaseLease(repo, 'turn', lease);
  }
}
