import { PairError } from '../errors';
import { readFolds } from '../folds/read';
import { nameOf, namesOfSession } from '../participants/identify';
import type { Caller } from '../participants/participant';
import { isRemoteName } from '../participants/participant';
import type { State } from '../state/state';
import { word } from '../text/safe';
import { type TaskSummary, taskNavigatedBy } from './task';

export const NAVIGATOR_ADVICE =
  'Put what you want changed in your review, or swap roles with pair task swap.';

/** The task that keeps the caller from changing the working tree. */
export function navigatedTask(state: State, caller: Caller): TaskSummary | undefined {
  const name = nameOf(state, caller);
  if (caller.isPerson || name === undefined) return undefined;
  // Two chosen names are two participants, but an unnamed hook speaks for its whole session.
  const names = caller.name === undefined ? namesOfSession(state, caller) : new Set([name]);
  const local = readFolds(state.repo).tasks.filter(({ driver }) => !isRemoteName(driver));
  return taskNavigatedBy(local, names);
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
