import { ConfigurationTarget, commands, l10n, ProgressLocation, window, workspace } from 'vscode';
import { DAY } from '../../../core/base/format';
import { oneLine } from '../../../core/base/safe-text';
import { memoryFolders } from '../../../core/memory/folders';
import { takeForThisWindow } from '../../once';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { inert } from '../../text';
import type { Library } from './library';

export function upkeepCommands(pair: Pair, library: Library): void {
  const { background } = library;

  pair.repositoryCommand('pair.tidyMemory', async ({ repository }) => {
    const { proposals } = await window.withProgress(
      { location: ProgressLocation.Window, title: l10n.t('Looking for duplicates') },
      () => background.perform(repository, 'memory tidy', {}),
    );
    if (proposals.length === 0)
      return void window.showInformationMessage(l10n.t('Nothing to tidy.'));
    await commands.executeCommand('workbench.view.extension.pair');
  });

  pair.repositoryCommand('pair.importMemory', async ({ repository }) => {
    const [folder] =
      (await window.showOpenDialog({
        title: l10n.t('An Obsidian vault, or any folder of Markdown'),
        openLabel: l10n.t('Import'),
        canSelectFiles: false,
        canSelectFolders: true,
      })) ?? [];
    if (!folder) return;
    const { added, updated, unchanged, skipped } = await window.withProgress(
      { location: ProgressLocation.Notification, title: l10n.t('Importing notes') },
      (progress) => {
        const listener = background.onDidWarn((text) => progress.report({ message: inert(text) }));
        const importing = background.perform(repository, 'memory import', {
          folder: folder.fsPath,
        });
        return importing.finally(() => listener.dispose());
      },
    );
    library.reload(repository);
    for (const { name, reason } of skipped) pair.log.info(oneLine(`Skipped ${name}: ${reason}`));
    const counts = [added, updated, unchanged, skipped.length];
    const summary = l10n.t('{0} added, {1} updated, {2} unchanged, {3} skipped.', ...counts);
    const actions = skipped.length > 0 ? [l10n.t('Show What Was Skipped')] : [];
    void window
      .showInformationMessage(summary, ...actions)
      .then((chosen) => chosen && pair.log.show());
  });

  /** It looks at most once a day, whichever window or worktree that is in. */
  async function offerTidying(repository: Repository): Promise<void> {
    const settings = workspace.getConfiguration('pair.notifications');
    const { globalState } = pair.context;
    const key = `pair.tidied:${memoryFolders(repository.repo).common}`;
    const isDue = Math.abs(Date.now() - globalState.get(key, 0)) >= DAY;
    if (!isDue || !settings.get('tidyMemory') || library.of(repository).length === 0) return;
    await globalState.update(key, Date.now());
    if ((await takeForThisWindow(pair, [key], String)).length === 0) return;
    const count = await background.run(repository, 'countProposals');
    if (count === 0) return;

    const [review, never] = [l10n.t('Review'), l10n.t("Don't Offer Again")];
    const message =
      count === 1
        ? l10n.t('Memory has a duplicate or empty entry.')
        : l10n.t('Memory has {0} duplicate or empty entries.', count);
    const chosen = await window.showInformationMessage(message, review, never);
    if (chosen === review) await commands.executeCommand('pair.tidyMemory', { repository });
    if (chosen === never) await settings.update('tidyMemory', false, ConfigurationTarget.Global);
  }
  pair.own(library.onDidChange((repository) => pair.inBackground(() => offerTidying(repository))));
}
