import { readFolds } from '../folds/read';
import { tasksInHand } from '../folds/spans';
import type { TaskSummary } from '../folds/task';
import type { State } from '../model/state';
import { withAncestors } from './family';
import { namesInSessionOf } from './identify';

/** The tasks that an agent's changes count towards now, under any of its names or a parent's. */
export function tasksDrivenBy(state: State, agent: string): TaskSummary[] {
  const { tasks, moves } = readFolds(state.repo);
  const names = [...withAncestors(state, [agent])].flatMap((name) => [
    ...namesInSessionOf(state, name),
  ]);
  const ids = [...new Set(names)].flatMap((name) => tasksInHand(moves, name));
  return tasks.filter(({ id }) => ids.includes(id));
}
