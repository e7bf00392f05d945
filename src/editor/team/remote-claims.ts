import { commands, l10n, type TextDocument, window, workspace } from 'vscode';
import type { Pair } from '../pair';
import { inert, shownName } from '../text';

/** Typing warns once in a file that someone has claimed in another checkout. */
export function remoteClaimWarning(pair: Pair): void {
  const warned = new WeakMap<TextDocument, string>();

  async function onTyping(document: TextDocument): Promise<void> {
    const located = pair.repositories.locateDocument(document);
    if (!located) return;
    const { repository, path } = located;
    const claim = repository.heldElsewhere.covering(path)[0]?.claim;
    if (!claim || warned.get(document) === claim.agent) return;
    warned.set(document, claim.agent);
    if (!workspace.getConfiguration('pair.notifications').get('typingInClaimedFile')) return;

    const holder = shownName(claim.agent);
    const message = l10n.t(
      '{0} has claimed {1} in another checkout. Your edits may conflict when you merge.',
      holder,
      inert(path),
    );
    if (await window.showWarningMessage(message, l10n.t('Message {0}', holder))) {
      await commands.executeCommand('pair.say', { repository, paths: [path], agent: claim.agent });
    }
  }

  pair.own(
    workspace.onDidChangeTextDocument(({ document }) => {
      const isTyping = document.isDirty && document === window.activeTextEditor?.document;
      if (isTyping) pair.inBackground(() => onTyping(document));
    }),
  );
}
