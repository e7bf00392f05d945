import { l10n, window, workspace } from 'vscode';
import { PairError } from '../../core/base/errors';
import { asString, isObject } from '../../core/base/json';
import type { BoardEvent } from '../../core/state/board/event';
import { isLossForPerson } from '../../core/state/board/queries';
import { PERSON } from '../../core/state/model/participant';
import { countFiles } from '../../webview/authors';
import { followBoards, toAnnounce } from '../board-feed';
import { compareWithWorkingFiles } from '../journal-files';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { describePaths, inert, showDone, shownName } from '../text';

/** One notification for each accident, however many files and authors it hit. */
export function lossToasts(pair: Pair): void {
  followBoards(pair, {
    matches: (event) =>
      isLossForPerson(event) &&
      workspace.getConfiguration('pair.notifications').get('losses', true),
    burstMs: 500,
    async onEvents(repository, events) {
      const losses = await toAnnounce(pair, repository, events);
      if (losses.length > 0) await offerRestore(repository, losses);
    },
  });
}

async function offerRestore(repository: Repository, events: BoardEvent[]): Promise<void> {
  const paths = [...new Set(events.flatMap(({ refs }) => refs))];
  const time = Math.max(...events.map(({ ts }) => Date.parse(ts)));
  const findLost = () => repository.inWorker('versionsBeforeLoss', paths, time);
  const [compare, restore] = [l10n.t('Compare'), l10n.t('Restore')];
  const message = describeLoss(events, paths);

  // Any button closes a notification, so it is shown again after Compare, to offer Restore.
  let chosen = await window.showWarningMessage(message, compare, restore);
  while (chosen === compare) {
    const files = (await findLost()).map(({ path, version }) => ({ path, side: { version } }));
    await compareWithWorkingFiles(repository, files, l10n.t('Before the Overwrite ↔ Now'));
    chosen = await window.showWarningMessage(message, compare, restore);
  }
  if (chosen !== restore) return;
  await restoreLost(repository, paths, time);
}

async function restoreLost(repository: Repository, paths: string[], until: number): Promise<void> {
  const { files, failures } = await repository.perform('restore', { paths, until });
  const restored = files.filter(({ isChanged }) => isChanged).map(({ path }) => path);
  if (restored.length > 0) showDone(l10n.t('Restored {0}', describePaths(restored)));
  else void window.showInformationMessage(l10n.t('Already restored: {0}', describePaths(paths)));
  const edited = files.filter(({ hadConflict }) => hadConflict).map(({ path }) => path);
  if (edited.length > 0) {
    const note = l10n.t(
      'Restored. Lines in {0} that were edited since stay as they are.',
      describePaths(edited),
    );
    void window.showInformationMessage(note);
  }
  if (failures.length > 0) throw new PairError('refused', failures.join('\n'));
}

function describeLoss(events: BoardEvent[], paths: string[]): string {
  const named = (role: 'writer' | 'author') => [
    ...new Set(
      events.map(({ data }) => (isObject(data?.loss) ? asString(data.loss[role]) : undefined)),
    ),
  ];
  const [[writer, ...otherWriters], authors] = [named('writer'), named('author')];
  const who =
    writer === undefined || otherWriters.length > 0 ? l10n.t('A program') : shownName(writer);
  const where = paths.length === 1 ? inert(paths[0] ?? '') : countFiles(paths.length);
  if (authors.length === 1 && authors[0] === PERSON) {
    return l10n.t('{0} overwrote your uncommitted work in {1}.', who, where);
  }
  const whose =
    authors.length > 2
      ? l10n.t('{0} authors', authors.length)
      : authors.map((author) => shownName(author)).join(l10n.t(' and '));
  return l10n.t('{0} overwrote uncommitted work by {1} in {2}.', who, whose, where);
}
