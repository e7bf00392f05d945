import { l10n, window } from 'vscode';
import { isOpen, type TaskSummary } from '../../../core/state/folds/task';
import { askToConfirm, askUntilTaken } from '../../ask';
import type { Pair } from '../../pair';
import { inert } from '../../text';
import { taskCommand } from './select';

export function taskCommands(pair: Pair): void {
  const isCurrent = (task: TaskSummary) => !task.isArchived;
  const isPaired = (task: TaskSummary) => isCurrent(task) && task.navigator !== undefined;

  taskCommand(pair, 'pair.swapRoles', isPaired, ({ repository, task }) => {
    const question = {
      title: l10n.t('Swap Roles in “{0}”', inert(task.title, 60)),
      prompt: l10n.t('A hand-off note for the new driver'),
    };
    return askUntilTaken(pair, question, (text) =>
      repository.perform('task swap', { id: task.id, text }),
    );
  });

  taskCommand(pair, 'pair.stopTask', isOpen, ({ repository, task }) => {
    const question = {
      title: l10n.t('Stop “{0}”', inert(task.title, 60)),
      prompt: l10n.t('The reason, which its agents are told'),
    };
    return askUntilTaken(pair, question, (text) =>
      repository.perform('task fail', { id: task.id, text }),
    );
  });

  taskCommand(pair, 'pair.archiveTask', isCurrent, async ({ repository, task }) => {
    const question = l10n.t('“{0}” is still open. Archive it?', inert(task.title, 60));
    const detail = l10n.t('Its agents are told to stop, and can take no further step in it.');
    if (isOpen(task) && !(await askToConfirm(question, detail, l10n.t('Archive')))) return;
    await repository.perform('task archive', { id: task.id });
  });

  pair.repositoryCommand('pair.clearArchivedTasks', async ({ repository }) => {
    const tasks = await repository.inWorker('listTasks');
    const count = tasks.filter(({ isArchived }) => isArchived).length;
    if (count === 0) return void window.showInformationMessage(l10n.t('No task is archived.'));
    const question =
      count === 1 ? l10n.t('Clear 1 archived task?') : l10n.t('Clear {0} archived tasks?', count);
    const detail = l10n.t('Frozen diffs and other attachments are deleted. The board is kept.');
    if (await askToConfirm(question, detail, l10n.t('Clear')))
      await repository.perform('task clear', {});
  });
}
