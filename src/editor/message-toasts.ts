import { commands, l10n, window, workspace } from 'vscode';
import type { BoardEvent } from '../core/board/event';
import { readPage } from '../core/board/page';
import { PERSON } from '../core/participants/participant';
import { MINUTE } from '../core/text/format';
import { coalesced } from '../live/coalesced';
import { wantsThePerson } from '../webview/attention';
import type { Pair } from './pair';
import type { Repository } from './repository';
import { inert, shownName } from './text';

const MOST_AT_ONCE = 200;
/** Messages this close together share a toast. */
const BURST_MS = 100;

/** Shows the blockers and questions that arrive while the window is open. */
export function messageToasts(pair: Pair): void {
  const { repositories } = pair;
  const readers = new WeakMap<Repository, () => Promise<void>>();

  function follow(repository: Repository): void {
    const oldest = Date.now() - MINUTE;
    let since = readPage(repository.context, { limit: 1 }).cursor;
    const readNew = async () => {
      const page = readPage(repository.context, {
        since,
        limit: MOST_AT_ONCE,
        // A board that was replaced is read from its start.
        matches: (event) => Date.parse(event.ts) >= oldest && wantsToast(event),
      });
      since = page.cursor;
      if (page.more) pair.inBackground(() => readers.get(repository)?.());
      if (page.events.length === 0) return;
      const { takeForThisWindow } = await import('./once');
      const keyOf = ({ id, ts }: BoardEvent) => JSON.stringify([repository.repo.root, id, ts]);
      void toast(repository, await takeForThisWindow(pair, page.events, keyOf));
    };
    readers.set(repository, coalesced(readNew, BURST_MS));
  }

  const readOn = (repository: Repository) =>
    pair.inBackground(() => (readers.get(repository) ?? (() => follow(repository)))());
  pair.own(
    repositories.onDidChangeList(() => repositories.all.forEach(readOn)),
    repositories.onDidChange(({ repository, topic }) => topic === 'board' && readOn(repository)),
  );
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
  const [name, text] = [shownName(event.agent), inert(event.text, 300)];
  const message = isBlocker
    ? l10n.t('{0} is blocked: {1}', name, text)
    : l10n.t('{0} asks: {1}', name, text);
  const others =
    events.length > 1 ? ` ${l10n.t('({0} more on the board)', events.length - 1)}` : '';

  const reply = l10n.t('Reply');
  const show = isBlocker ? window.showWarningMessage : window.showInformationMessage;
  const chosen = await show(message + others, reply, l10n.t('Show Board'));
  if (!chosen) return;
  await commands.executeCommand('pair.showBoard', repository, chosen === reply ? event : undefined);
}
