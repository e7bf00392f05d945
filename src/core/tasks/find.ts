import { readBoard } from '../board/reader';
import { PairError } from '../errors';
import { type IndexedTask, readFolds } from '../folds/read';
import type { Repo } from '../repo/find';
import { mention, someOf } from '../text/format';
import { foldTask } from './fold';
import type { Task, TaskSummary } from './task';

export function findTask(repo: Repo, id: string): IndexedTask {
  const task = readFolds(repo).tasks.find((each) => each.id === id.toLowerCase());
  if (task) return task;
  throw new PairError('not-found', `There is no task ${mention(id)}. See pair task list.`);
}

/** The task with this id or, with no id, the only one that `fits`. */
export function pickTask(
  repo: Repo,
  id: string | undefined,
  fits: (task: TaskSummary) => boolean,
): IndexedTask | undefined {
  if (id !== undefined) return findTask(repo, id);
  const candidates = readFolds(repo).tasks.filter((task) => !task.isArchived && fits(task));
  if (candidates.length <= 1) return candidates[0];
  const ids = candidates.map((task) => task.id);
  throw new PairError('usage', `Name the task. It could be ${someOf(ids)}.`);
}

export function withTimeline(repo: Repo, { offsets, ...summary }: IndexedTask): Task {
  const events = readBoard(repo, (board) => offsets.flatMap((offset) => board.at(offset) ?? []));
  return foldTask(events) ?? { ...summary, timeline: [] };
}

/** The task that the caller names or, with no id, the only one that `fits`. */
export function requireTask(
  { repo }: { repo: Repo },
  id: string | undefined,
  fits: (task: TaskSummary) => boolean,
): TaskSummary {
  const task = pickTask(repo, id, fits);
  if (task) return task;
  throw new PairError('not-found', 'No task of yours fits that. Name one, or see pair task list.');
}
