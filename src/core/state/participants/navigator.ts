import { PairError } from '../../base/errors';
import { word } from '../../base/safe-text';
import { readFolds } from '../folds/read';
import { type TaskSummary, taskNavigatedBy } from '../folds/task';
import { type Caller, isRemoteName } from '../model/participant';
import type { State } from '../model/state';
import { withAncestors } from './family';
import { nameOf, namesOfSession } from './identify';
import { worksElsewhere } from './worktrees';

export const NAVIGATOR_ADVICE =
  'Put what you want changed in your review, or swap roles with pair task swap.';

/** The task that keeps the caller from changing the working tree. */
export function navigatedTask(state: State, caller: Caller): TaskSummary | undefined {
  const name = nameOf(state, caller);
  if (caller.isPerson || name === undefined) return undefined;
  // A caller that chose a name is judged by that name alone. A hook has none, and stands for every
  // name of its session.
  const names = caller.name === undefined ? namesOfSession(state, caller) : new Set([name]);
  const local = readFolds(state.repo).tasks.filter(
    ({ driver }) => !isRemoteName(driver) && !worksElsewhere(state, driver),
  );
  // A navigator's subagents navigate too, unless one of them drives.
  const driven = local.filter(({ driver }) => driver !== name);
  return taskNavigatedBy(local, names) ?? taskNavigatedBy(driven, withAncestors(state, names));
}

export function navigatorReason({ id, driver }: TaskSummary): string {
  const other = driver === undefined ? 'its driver' : word(driver);
  return `You are the navigator of task ${id}, so only ${other} changes files while it is open`;
}

export function refuseNavigator(state: State, caller: Caller): void {
  const task = navigatedTask(state, caller);
  if (!task) return;
  throw new PairError('refused', `${navigatorReason(task)}. ${NAVIGATOR_ADVICE}`);
}
