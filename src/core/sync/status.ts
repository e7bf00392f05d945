import { join } from 'node:path';
import { DAY } from '../base/format';
import type { Scope } from '../base/repo';
import { SYNC_STATUS_FILE } from '../state/model/files';
import { isLeaseHeld } from '../state/participants/presence';
import { readJsonCache, writeJsonCache } from '../store/cache';
import { createPairFolder } from '../store/folders';
import { ALL_KINDS, type SyncKind } from './kinds';
import { leaseOf } from './leases';
import { readSync, type SyncProblem } from './progress';

/** A fault in a teammate's history needs no action here, so it is shown for a while only. */
const PEER_PROBLEM_MS = DAY;

export interface SyncStatus {
  isOn: boolean;
  remote?: string;
  address?: string;
  /** What follows the `@` in the names of this checkout's participants. */
  person?: string;
  /** What may leave. */
  kinds: SyncKind[];
  lastExchange?: number;
  /** The remote lacks a part of this checkout's history. */
  hasUnsent: boolean;
  /** An editor or an MCP server is syncing. */
  isInBackground: boolean;
  problem?: SyncProblem;
  peers: { person: string; lastHeard?: number; problem?: string }[];
}

/** Runs no git. */
export function syncStatus(scope: Scope): SyncStatus {
  const sync = readSync(scope.repo);
  if (!sync) return { isOn: false, kinds: [], hasUnsent: false, isInBackground: false, peers: [] };
  const { consent, progress } = sync;
  const now = scope.now();
  return {
    isOn: true,
    remote: consent.remote,
    address: consent.address,
    person: progress.person,
    kinds: ALL_KINDS.filter((kind) => consent.kinds.includes(kind)),
    lastExchange: progress.lastFetch,
    hasUnsent: progress.pushed !== progress.head,
    isInBackground: isLeaseHeld(leaseOf(scope.repo, 'syncer'), now),
    problem: progress.problem,
    peers: progress.peers.map(({ person, lastHeard, problem }) => {
      const isRecent = problem && now - problem.at < PEER_PROBLEM_MS;
      return { person, lastHeard, problem: isRecent ? problem.message : undefined };
    }),
  };
}

/** Rewrites the file that editors and MCP servers watch, if there is news for them. */
export function announceStatus(scope: Scope): void {
  const { isOn, person, kinds, problem, peers } = syncStatus(scope);
  const peerProblems = peers.map((peer) => [peer.person, peer.problem]);
  const news = { isOn, person, kinds, problem: problem?.code, peers: peerProblems };
  const path = join(createPairFolder(scope.repo), SYNC_STATUS_FILE);
  if (JSON.stringify(readJsonCache(path)) !== JSON.stringify(news)) writeJsonCache(path, news);
}
