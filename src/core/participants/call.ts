import { quickHash } from '../hash';

/** Where git stands. */
export interface GitPosition {
  /** Empty before the first commit. */
  head: string;
  /** A merge, a rebase or their like that has stopped midway. */
  operation?: string;
}

/** A tool call that may write, between its two hooks. */
export interface CallInFlight {
  id: string;
  started: number;
  /** The repo paths that it is known to change. */
  paths: string[];
  /** A digest of the content that it is expected to leave, by path. */
  expected?: Record<string, string>;
  /** It may change any file. */
  isUnknown?: boolean;
  isGit?: boolean;
  /** What it takes from the working tree goes into a stash. */
  setsAside?: boolean;
  /** The branch that it creates at HEAD and switches to. */
  newBranch?: string;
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

export function isLikelyTarget({ likely }: CallInFlight, path: string): boolean {
  return Array.isArray(likely) && likely.includes(digestOfPath(path));
}
