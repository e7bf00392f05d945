import { readFolds } from '../folds/read';
import { tasksInHand } from '../folds/spans';
import type { TaskSummary } from '../folds/task';
import { isOpen } from '../folds/task';
import type { State } from '../model/state';
import { withAncestors } from './family';
import { namesInSessionOf } from './identify';

/** The open tasks that an agent or its parent drives, and the one that it still has in hand. */
export function tasksDrivenBy(state: State, agent: string): TaskSummary[] {
  const { tasks, moves } = readFolds(state.repo);
  const names = [...withAncestors(state, [agent])].flatMap((name) => [
    ...namesInSessionOf(state, name),
  ]);
  const ids = [...new Set(names)].flatMap((name) => tasksInHand(moves, name));
  return tasks.filter(
    (task) => ids.includes(task.id) || (isOpen(task) && names.includes(task.driver ?? '')),
  );
}
