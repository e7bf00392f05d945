import { ConfigurationTarget, commands, l10n, type TextDocument, window, workspace } from 'vscode';
import { MINUTE } from '../../core/base/format';
import { coveredBy } from '../../core/base/overlap';
import type { BoardEvent } from '../../core/state/board/event';
import { isRemoteName } from '../../core/state/model/participant';
import { followBoards, toAnnounce } from '../board-feed';
import { allowOnce, isRefusal } from '../commands/guard';
import type { Pair } from '../pair';
import { unsavedBuffers } from '../person/presence';
import type { Repository } from '../repository';
import { describePaths, inert, shownName } from '../text';

/** Tells the person of calls that the guard refused, and lets them clear the way. */
export function refusalToasts(pair: Pair): void {
  /** The buffers that the person was told of, until they are saved or reverted. */
  const announced = new WeakSet<TextDocument>();
  let quietUntil = 0;

  async function onRefusal(repository: Repository, event: BoardEvent): Promise<void> {
    const isMeant = coveredBy(
      repository.repo,
      event.refs.map((ref) => (ref === '.' ? '' : ref)),
    );
    const inTheWay = [...unsavedBuffers(pair, repository)].filter(([path]) => isMeant(path));
    if (inTheWay.length > 0) {
      if (inTheWay.every(([, document]) => announced.has(document))) return;
      for (const [, document] of inTheWay) announced.add(document);
      return offerToSave(repository, event, new Map(inTheWay));
    }
    // Only the window that has the unsaved buffer shows this.
    if (repository.unsaved.some(isMeant)) return;

    const isWaiting = event.data?.decision === 'ask';
    const setting = workspace.getConfiguration('pair.notifications').get('refusals');
    if (setting === 'off' || (!isWaiting && setting !== 'all')) return;
    if ((await toAnnounce(pair, repository, [event])).length === 0) return;
    if (!isWaiting && Date.now() < quietUntil) return;
    quietUntil = Date.now() + MINUTE;
    await offerToAllow(repository, event).finally(() => {
      quietUntil = 0;
    });
  }

  followBoards(pair, {
    matches: ({ data, agent }) => isRefusal(data?.decision) && !isRemoteName(agent),
    burstMs: 100,
    onEvents: (repository, events) =>
      Promise.all(events.map((each) => onRefusal(repository, each))),
  });
  pair.own(pair.buffers.onDidChange((document) => document.isDirty || announced.delete(document)));
}

async function offerToAllow(repository: Repository, event: BoardEvent): Promise<void> {
  const [allow, silence] = [l10n.t('Allow Once…'), l10n.t("Don't Show Again")];
  const message = l10n.t('Pair stopped {0}: {1}', shownName(event.agent), inert(event.text, 240));
  const chosen = await window.showInformationMessage(message, allow, silence);
  if (chosen === allow) await allowOnce(repository, event.id);
  if (chosen === silence) {
    const settings = workspace.getConfiguration('pair.notifications');
    await settings.update('refusals', 'off', ConfigurationTarget.Global);
  }
}

async function offerToSave(
  repository: Repository,
  { id, agent }: BoardEvent,
  buffers: Map<string, TextDocument>,
): Promise<void> {
  const [save, revert, show] = [l10n.t('Save'), l10n.t('Revert'), l10n.t('Show')];
  const refs = [...buffers.keys()];
  const message = l10n.t(
    '{0} needs to change {1}, where you have unsaved edits.',
    shownName(agent),
    describePaths(refs),
  );
  const chosen = await window.showWarningMessage(message, save, revert, show);
  const unsaved = [...buffers.values()].filter(({ isDirty, isClosed }) => isDirty && !isClosed);
  for (const document of chosen ? unsaved : []) {
    if (chosen === save) await document.save();
    else await window.showTextDocument(document);
    // The command takes no file, and acts on the editor in front.
    if (chosen === revert && window.activeTextEditor?.document === document) {
      await commands.executeCommand('workbench.action.files.revert');
    }
  }
  if (unsaved.length === 0 || unsaved.some(({ isDirty }) => isDirty)) return;
  const text = 'I have no unsaved edits there any more. Read the file again, then go ahead.';
  await repository.perform('say', { text, reply_to: id, refs });
}
