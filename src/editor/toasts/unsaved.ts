import { commands, l10n, ProgressLocation, type TextDocument, window } from 'vscode';
import type { BoardEvent } from '../../core/state/board/event';
import { listOf } from '../../webview/phrases';
import type { Pair } from '../pair';
import { untilReleased } from '../person/save-first';
import type { Repository } from '../repository';
import { describePaths, shownName } from '../text';

const GO_AHEAD = 'I have no unsaved edits there any more. Read the file again, then go ahead.';

/** A call that was refused because of unsaved buffers. */
interface Waiting {
  repository: Repository;
  refusal: BoardEvent;
  /** By repo path. */
  buffers: Map<string, TextDocument>;
}

/**
 * Shows who waits for the person's unsaved buffers, and tells each of them once those are saved or
 * reverted, in whatever way. Gives the function that adds a call.
 */
export function waitingForUnsaved(pair: Pair): (call: Waiting) => void {
  let waiting: Waiting[] = [];
  let closeToast = () => {};
  const isUnsaved = (document: TextDocument) => pair.buffers.isTyped(document);
  const inTheWay = () =>
    new Map(waiting.flatMap(({ buffers }) => [...buffers]).filter(([, each]) => isUnsaved(each)));

  /** Only a notification of progress can be closed by its extension, and it has links for buttons. */
  function showToast(): void {
    closeToast();
    if (waiting.length === 0) return;
    const agents = new Set(waiting.map(({ refusal }) => shownName(refusal.agent)));
    const links = [
      `[${l10n.t('Save')}](command:pair.saveUnsaved)`,
      `[${l10n.t('Revert')}](command:pair.revertUnsaved)`,
      `[${l10n.t('Show')}](command:pair.showUnsaved)`,
    ];
    const message = l10n.t(
      'Your unsaved edits in {0} keep {1} waiting.',
      describePaths([...inTheWay().keys()]),
      listOf([...agents], 3),
    );
    const title = `${message} ${links.join(' · ')}`;
    const closed = new Promise<void>((resolve) => {
      closeToast = resolve;
    });
    const options = { location: ProgressLocation.Notification, title, cancellable: true };
    void window.withProgress(options, () => closed);
  }

  function tellThoseFreed(): void {
    const freed = waiting.filter(({ buffers }) => ![...buffers.values()].some(isUnsaved));
    if (freed.length === 0) return;
    waiting = waiting.filter((each) => !freed.includes(each));
    showToast();
    for (const { repository, refusal, buffers } of freed) {
      const refs = [...buffers.keys()];
      pair.inBackground(async () => {
        await untilReleased(repository, refs);
        await repository.inWorker('say', {
          kind: 'note',
          text: GO_AHEAD,
          replyTo: refusal.id,
          refs,
        });
      });
    }
  }

  function onEachBuffer(id: string, act: (document: TextDocument) => Thenable<unknown>): void {
    pair.command(id, async () => {
      for (const document of inTheWay().values()) await act(document);
    });
  }
  onEachBuffer('pair.saveUnsaved', (document) => document.save());
  onEachBuffer('pair.showUnsaved', (document) => window.showTextDocument(document));
  onEachBuffer('pair.revertUnsaved', async (document) => {
    await window.showTextDocument(document);
    // The command takes no file, and acts on the editor in front.
    if (window.activeTextEditor?.document !== document) return;
    await commands.executeCommand('workbench.action.files.revert');
  });
  pair.own(pair.buffers.onDidChange(tellThoseFreed), pair.buffers.onDidSave(tellThoseFreed));

  return (call) => {
    waiting.push(call);
    showToast();
  };
}
