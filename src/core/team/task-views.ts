import type { Scope } from '../base/repo';
import { readFolds } from '../state/folds/read';
import type { Fingerprint } from '../state/folds/step';
import { isOpen, pendingReview, type TaskSummary } from '../state/folds/task';
import { isAnyPerson, isRemoteName } from '../state/model/participant';
import type { State } from '../state/model/state';
import { presenceOf } from '../state/participants/presence';
import type { changeDetector } from './frozen-work';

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
    hasChanged ??= (await import('./frozen-work')).changeDetector(scope);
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

export type Health =
  'failed' | 'needs you' | 'participant gone' | 'quiet' | 'awaiting review' | 'not started';

/** What stands out about a task, the gravest thing first. It only observes, and changes nothing. */
export function healthOf(task: TaskSummary, state: State): Health | undefined {
  if (task.isArchived) return undefined;
  if (task.state === 'failed') return 'failed';
  if (!isOpen(task)) return undefined;
  if (task.escalation) return 'needs you';

  const review = pendingReview(task);
  const hasLeft = (name: string | undefined) =>
    state.participants.some((each) => each.name === name && each.gone !== undefined);
  if ([task.driver, task.navigator, review?.reviewer].some(hasLeft)) return 'participant gone';
  if (task.state === 'sent') return 'not started';

  const actor = review?.reviewer ?? task.driver ?? '';
  const lastSign = Math.max(
    task.updated,
    isAnyPerson(actor) ? 0 : presenceOf(state, actor).lastSeen,
  );
  if (state.now - lastSign > state.config.quietAfterMs) return 'quiet';
  return review ? 'awaiting review' : undefined;
}
