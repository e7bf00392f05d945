import { readFolds } from '../folds/read';
import { isRemoteName } from '../participants/participant';
import type { Scope } from '../scope';
import type { State } from '../state/state';
import type { changeDetector } from './frozen';
import { type Health, healthOf } from './health';
import type { Fingerprint } from './step';
import { isOpen, type TaskSummary } from './task';

const TURNS_BEFORE_SWAP = 5;

/** A task as people and agents are shown it. */
export interface TaskView extends TaskSummary {
  isOpen: boolean;
  health?: Health;
  /** The driver's lines have changed since they were approved. */
  isApprovalStale?: boolean;
  /** The driver's lines have changed since `pair check` ran. */
  isCheckStale?: boolean;
  isSwapDue?: boolean;
}

export function isSwapDue(task: TaskSummary): boolean {
  return task.navigator !== undefined && task.driverTurns >= TURNS_BEFORE_SWAP && isOpen(task);
}

/** Runs git only for tasks that hold an approval or a check, once for each of their drivers. */
export async function viewTasks<Summary extends TaskSummary>(
  scope: Scope,
  state: State,
  tasks: readonly Summary[],
): Promise<(Summary & TaskView)[]> {
  let hasChanged: ReturnType<typeof changeDetector> | undefined;
  const isStale = async (task: TaskSummary, diff: Fingerprint | undefined) => {
    // Another checkout's lines cannot be seen from here.
    if (!diff || task.isArchived || !task.driver || isRemoteName(task.driver)) return undefined;
    hasChanged ??= (await import('./frozen')).changeDetector(scope);
    return hasChanged(task.driver, diff, task.review?.paths ?? []);
  };

  const views: (Summary & TaskView)[] = [];
  for (const task of tasks) {
    views.push({
      ...task,
      isOpen: isOpen(task),
      health: healthOf(task, state),
      isApprovalStale: await isStale(
        task,
        task.state === 'approved' ? task.review?.diff : undefined,
      ),
      isCheckStale: await isStale(task, task.checked?.diff),
      isSwapDue: isSwapDue(task) || undefined,
    });
  }
  return views;
}

export function listTasks(
  scope: Scope,
  { withArchived }: { withArchived: boolean },
): TaskSummary[] {
  return readFolds(scope.repo)
    .tasks.filter((task) => withArchived || !task.isArchived)
    .map(withoutOffsets)
    .sort((a, b) => Number(isOpen(b)) - Number(isOpen(a)) || b.updated - a.updated);
}

export function withoutOffsets({
  offsets: _offsets,
  ...task
}: TaskSummary & { offsets?: number[] }): TaskSummary {
  return task;
}
