import type { Route } from '../git/transfer';
import type { Scope } from '../scope';
import type { SyncKind } from './kinds';
import type { Progress } from './progress';

/** What the parts of one exchange share. */
export interface Run {
  scope: Scope;
  route: Route;
  /** Changed in place. Nothing counts as done before `save`. */
  progress: Progress;
  save(): Promise<void>;
  allows(kind: SyncKind): boolean;
}
