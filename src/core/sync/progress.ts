import type { Repo, Scope } from '../base/repo';
import { hasRelay, relayOf } from '../git/relay';
import type { Route } from '../git/transfer';
import type { Stamp } from '../state/board/event';
import { readConsent, type SyncConsent } from '../store/consent';
import { readSyncFile } from '../store/transaction';
import type { SyncKind } from './kinds';

export const PROGRESS_FILE = 'progress.json';

export interface SyncProblem {
  code: 'no-remote' | 'moved' | 'offline' | 'credentials' | 'rejected' | 'rewritten' | 'failed';
  message: string;
}

/** Another checkout, and how far its history has been read. */
export interface Peer {
  person: string;
  /** The last commit whose content is on the board. */
  read?: string;
  /** The head at which there was nothing more to read. */
  head?: string;
  /** Events that are still to be read may lie on the board already, after this cursor. */
  mayRepeatFrom?: string;
  /** What is being read was written before this checkout joined. */
  isBacklog?: boolean;
  lastHeard?: number;
  problem?: { message: string; at: number };
}

/** How far sync has come in one checkout. It is stored whole, so a kill leaves it consistent. */
export interface Progress {
  key: string;
  /** Tells a checkout that was moved from a copy of it. */
  root: string;
  address: string;
  person: string;
  joined: number;
  /** The last commit of this checkout's history, and its time in seconds. */
  head: string;
  headTime: number;
  /** The head that the remote is known to have. */
  pushed?: string;
  /** The board before this cursor is dealt with. */
  cursor: string;
  /**
   * The last event that was dealt with. It is used when the board was replaced and the cursor is
   * void.
   */
  passed: { stamp?: Stamp; time: number };
  /** The board before this cursor was written while sync, or that of tasks, was off. */
  offUntil?: string;
  /** From this cursor on, the steps of tasks have been held back. */
  stepsHeldFrom?: string;
  /** Those that began while sync was off. */
  privateTasks: string[];
  sentRoster?: { digest: string; at: number };
  peers: Peer[];
  /** The team's, oldest first. */
  pushes?: { person: string; at: number }[];
  lastFetch?: number;
  /** When this checkout last took part in a conversation. */
  lastTalk?: number;
  /** When it last sent or received any event. */
  lastNews?: number;
  commitsSincePacking: number;
  problem?: SyncProblem;
}

export function readProgress(repo: Repo): Progress | undefined {
  const stored = readSyncFile(relayOf(repo).root, PROGRESS_FILE);
  return stored && hasRelay(repo) ? (stored as unknown as Progress) : undefined;
}

/** Undefined while sync is off. */
export function readSync(repo: Repo): { consent: SyncConsent; progress: Progress } | undefined {
  const consent = readConsent(repo).sync;
  const progress = consent && readProgress(repo);
  return consent && progress?.key === consent.key ? { consent, progress } : undefined;
}

/** What the parts of one exchange share. */
export interface Run {
  scope: Scope;
  route: Route;
  /** Changed in place. Nothing counts as done before `save`. */
  progress: Progress;
  save(): Promise<void>;
  allows(kind: SyncKind): boolean;
}

/**
 * When a batch that has just been fetched was sent. The sender's clock may be wrong, so its time is
 * moved into the span since the previous fetch.
 */
export function localTimeOf({ progress, scope }: Run, time: number): number {
  return Math.min(Math.max(time, progress.lastFetch ?? time), scope.now());
}
