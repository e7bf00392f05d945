import { quickHash } from '../hash';
import type { CallInFlight } from '../participants/participant';

/** Where git stands. */
export interface GitPosition {
  /** Empty before the first commit. */
  head: string;
  /** A merge, a rebase or their like that has stopped midway. */
  operation?: string;
}

/** A call in flight, with what only the guard needs to know of it. */
export interface Flight extends CallInFlight {
  /** Digests of the paths that its unknown parts probably write. The text could be a secret. */
  likely?: string[];
  /** Its agent has gone on since, so it may have been denied or interrupted. */
  isDoubted?: boolean;
  /** Where git stood before a call that moves HEAD. */
  gitBefore?: GitPosition;
  /** The last thing that it does to HEAD is `git commit`. */
  commits?: boolean;
  /** The branch or commit that it switches to, as typed. Empty when that is not known. */
  switchesTo?: string;
}

export function digestOfPath(path: string): string {
  return quickHash(Buffer.from(path));
}

export function isLikelyTarget({ likely }: Flight, path: string): boolean {
  return Array.isArray(likely) && likely.includes(digestOfPath(path));
}
