import type { Scope } from '../base/repo';
import type { WorkReader } from '../recording/tasks/work';
import { readFolds } from '../state/folds/read';
import type { Fingerprint } from '../state/folds/step';
import { isOpen, pendingReview, type TaskSummary } from '../state/folds/task';
import { isAnyPerson, isRemoteName } from '../state/model/participant';
import type { State } from '../state/model/state';
import { presenceOf } from '../state/participants/presence';
import { placeOf } from '../state/participants/worktrees';

const TURNS_BEFORE_SWAP = 5;

/** A task as people and agents are shown it. */
export interface TaskView extends TaskSummary {
  isOpen: boolean;
  health?: Health;
  /** The task's work has changed since it was approved. */
  isApprovalStale?: boolean;
  /** The task's work has changed since `pair check` ran. */
  isCheckStale?: boolean;
  isSwapDue?: boolean;
}

export function isSwapDue(task: TaskSummary): boolean {
  return task.navigator !== undefined && task.driverTurns >= TURNS_BEFORE_SWAP && isOpen(task);
}

/** Runs git only if a task holds an approval or a check. */
export async function viewTasks<Summary extends TaskSummary>(
  scope: Scope,
  state: State,
  tasks: readonly Summary[],
): Promise<(Summary & TaskView)[]> {
  const readers = new Map<string, WorkReader>();
  const isStale = async (task: TaskSummary, diff: Fingerprint | undefined) => {
    // Another checkout's lines cannot be seen from here.
    if (!diff || !task.driver || isRemoteName(task.driver)) return undefined;
    const { repo } = placeOf(state, task.driver);
    const { WorkReader } = await import('../recording/tasks/work');
    const reader = readers.get(repo.root) ?? (await WorkReader.open({ ...scope, repo }));
    readers.set(repo.root, reader);
    return reader.hasChanged(task, diff);
  };

  const views = new Map<Summary, Summary & TaskView>();
  // What is read for an older task serves the newer ones.
  for (const task of tasks.toSorted((a, b) => a.created - b.created)) {
    views.set(task, {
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
  return tasks.flatMap((task) => views.get(task) ?? []);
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
    placeOf(state, name).participants.some((each) => each.name === name && each.gone !== undefined);
  if ([task.driver, task.navigator, review?.reviewer].some(hasLeft)) return 'participant gone';
  if (task.state === 'sent') return 'not started';

  const actor = review?.reviewer ?? task.driver ?? '';
  const lastSign = Math.max(
    task.updated,
    isAnyPerson(actor) ? 0 : presenceOf(placeOf(state, actor), actor).lastSeen,
  );
  if (state.now - lastSign > state.config.quietAfterMs) return 'quiet';
  return review ? 'awaiting review' : undefined;
}
