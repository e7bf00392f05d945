import type { ErrorCode, PairError } from '../../core/base/errors';
import type { Repo } from '../../core/base/repo';
import type { Calls } from './calls';
import type { Work } from './work';

export type CallName = keyof Calls;
/** A call's arguments, after the context that the worker adds. */
export type ArgumentsOf<Name extends CallName> =
  Parameters<Calls[Name]> extends [unknown, ...infer Rest] ? Rest : never;
export type OutcomeOf<Name extends CallName> = Awaited<ReturnType<Calls[Name]>>;

export interface ToWorker {
  id: number;
  repo: Repo;
  /** The window's folders, which decide whose git configuration is obeyed. */
  openedFolders: string[];
  name: CallName;
  args: unknown[];
}

export type FromWorker =
  | { type: 'result'; id: number; result: unknown }
  | { type: 'failure'; id: number; code: ErrorCode; message: string; details: PairError['details'] }
  | { type: 'work'; root: string; work: Work }
  | { type: 'warning'; message: string };

export function tell(message: FromWorker): void {
  // With a callback, a window that has closed is no error.
  process.send?.(message, undefined, undefined, () => {});
}
