import { l10n, window } from 'vscode';
import { isObject } from '../../../core/base/json';
import type { TaskSummary } from '../../../core/state/folds/task';
import { rolesOf, statusMark } from '../../../webview/team/task-words';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { inert, shownName } from '../../text';

/** A task, and perhaps one step of it. Each row of the Tasks view is one. */
export interface TaskTarget {
  repository: Repository;
  task: TaskSummary;
  event?: string;
}

/** Registers a command on the selected tasks. From the palette it asks for one that `fits`. */
export function taskCommand(
  pair: Pair,
  id: string,
  fits: (task: TaskSummary) => boolean,
  run: (target: TaskTarget) => Promise<unknown>,
): void {
  pair.command(id, async (clicked?: unknown, selection?: unknown) => {
    const given = (Array.isArray(selection) ? selection : [clicked]).filter(isTaskTarget);
    for (const target of given.length > 0 ? given : await pickTask(pair, fits)) await run(target);
  });
}

function isTaskTarget(item: unknown): item is TaskTarget {
  return isObject(item) && isObject(item.task);
}

async function pickTask(
  { repositories }: Pair,
  fits: (task: TaskSummary) => boolean,
): Promise<TaskTarget[]> {
  const { all } = repositories;
  const tasks = await Promise.all(
    all.map((repository) => repository.perform('task list', { archived: true })),
  );
  const items = all.flatMap((repository, index) =>
    (tasks[index] ?? []).filter(fits).map((task) => {
      const { icon, text } = statusMark(task);
      const names = rolesOf(task).map(({ name }) => shownName(name));
      const description = [text, ...names, task.id].join(' · ');
      return { label: `$(${icon}) ${inert(task.title)}`, description, repository, task };
    }),
  );
  if (items.length === 0) void window.showInformationMessage(l10n.t('There is no such task.'));
  if (items.length === 0) return [];
  const options = { placeHolder: l10n.t('Which task?'), matchOnDescription: true };
  const chosen = await window.showQuickPick(items, options);
  return chosen ? [chosen] : [];
}
