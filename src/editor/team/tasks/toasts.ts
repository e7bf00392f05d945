import { commands, l10n, window, workspace } from 'vscode';
import { isOpen, type TaskSummary } from '../../../core/state/folds/task';
import { takeForThisWindow } from '../../once';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { inert } from '../../text';
import type { Agenda } from '../agenda';

/** Tells once that a task is done, is approved or has failed, if the person has asked for that. */
export function taskToasts(pair: Pair, agenda: Agenda): void {
  async function toast(repository: Repository, before: TaskSummary[]): Promise<void> {
    const keyOf = ({ id, state, round }: TaskSummary) =>
      JSON.stringify([repository.repo.root, id, state, round]);
    const known = new Set(before.map(keyOf));
    const ended = agenda
      .of(repository)
      .tasks.filter((task) => !isOpen(task) && !task.isArchived && !known.has(keyOf(task)));
    for (const task of await takeForThisWindow(pair, ended, keyOf)) void show(repository, task);
  }

  pair.own(
    agenda.onDidChange(({ repository, before }) => {
      const isWanted = workspace.getConfiguration('pair.notifications').get('tasks');
      if (isWanted && before) pair.inBackground(() => toast(repository, before.tasks));
    }),
  );
}

async function show(repository: Repository, task: TaskSummary): Promise<void> {
  const title = inert(task.title, 200);
  const action = l10n.t('Show Timeline');
  const success =
    task.state === 'done' ? l10n.t('Task done: {0}', title) : l10n.t('Task approved: {0}', title);
  const chosen = await (task.state === 'failed'
    ? window.showWarningMessage(l10n.t('Task failed: {0}', title), action)
    : window.showInformationMessage(success, action));
  if (chosen) await commands.executeCommand('pair.showTask', { repository, task });
}
