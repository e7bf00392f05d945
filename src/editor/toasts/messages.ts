import { commands, l10n, window, workspace } from 'vscode';
import type { BoardEvent } from '../../core/state/board/event';
import { PERSON } from '../../core/state/model/participant';
import { wantsThePerson } from '../../webview/attention';
import { plainText } from '../../webview/plain-text';
import { followBoards, toAnnounce } from '../board-feed';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { inert, shownName } from '../text';

/** Shows the blockers and questions that arrive while the window is open. */
export function messageToasts(pair: Pair): void {
  followBoards(pair, {
    matches: wantsToast,
    burstMs: 100,
    onEvents: async (repository, events) =>
      toast(repository, await toAnnounce(pair, repository, events)),
  });
}

function wantsToast(event: BoardEvent): boolean {
  const asIfToThePerson = { ...event, to: PERSON };
  if (!wantsThePerson(asIfToThePerson)) return false;
  const setting = workspace.getConfiguration('pair.notifications').get('messages');
  return setting === 'all' || (setting !== 'off' && wantsThePerson(event));
}

async function toast(repository: Repository, events: BoardEvent[]): Promise<void> {
  const event = events.findLast(({ kind }) => kind === 'blocker') ?? events.at(-1);
  if (!event) return;
  const isBlocker = event.kind === 'blocker';
  const [name, text] = [shownName(event.agent), inert(plainText(event.text), 300)];
  const message = isBlocker
    ? l10n.t('{0} is blocked: {1}', name, text)
    : l10n.t('{0} asks: {1}', name, text);
  const others =
    events.length > 1 ? ` ${l10n.t('({0} more on the board)', events.length - 1)}` : '';

  const reply = l10n.t('Reply');
  const show = isBlocker ? window.showWarningMessage : window.showInformationMessage;
  const chosen = await show(repository.naming(message + others), reply, l10n.t('Show Board'));
  if (!chosen) return;
  await commands.executeCommand('pair.showBoard', repository, chosen === reply ? event : undefined);
}
