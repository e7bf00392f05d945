import type { Repo } from './repo/find';

/** What a piece of core logic needs from the outside world. */
export interface Scope {
  repo: Repo;
  /** Milliseconds since the epoch. */
  now(): number;
  /** Tells the caller of something that went wrong without failing the call. */
  warn(message: string): void;
  signal?: AbortSignal;
}
