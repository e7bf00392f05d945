import { commands, l10n, type TextDocument, window, workspace } from 'vscode';
import type { HeldPath } from '../core/claims/claim';
import { PERSON, THE_PERSON } from '../core/participants/participant';
import { observeState } from '../core/state/update';
import { SECOND } from '../core/text/format';
import type { Pair } from './pair';
import type { Located } from './repositories';
import { inert, shownName } from './text';

const RENEW_EVERY_MS = 10 * SECOND;

/** Typing warns once in a file that an agent has claimed, and renews the person's own claims. */
export function typingInClaims(pair: Pair): void {
  /** For each open file, the claim that the person was warned of. */
  const warned = new WeakMap<TextDocument, string>();
  let lastRenewal = 0;

  function onTyping(document: TextDocument): void {
    const located = pair.repositories.locateDocument(document);
    const holds = located?.repository.held.covering(located.path) ?? [];
    if (!located || holds.length === 0) return void warned.delete(document);

    const hold = holds.find(({ claim }) => claim.agent !== PERSON);
    if (hold && warned.get(document) !== hold.claim.agent) {
      warned.set(document, hold.claim.agent);
      void warn(located, hold);
    } else if (!hold && Date.now() - lastRenewal > RENEW_EVERY_MS) {
      lastRenewal = Date.now();
      pair.inBackground(() => observeState(located.repository.context, THE_PERSON));
    }
  }

  pair.own(
    workspace.onDidChangeTextDocument(({ document }) => {
      // A reload from disk leaves the document clean. So does a first keystroke, until a second event.
      const isShown = document === window.activeTextEditor?.document;
      if (isShown && document.isDirty && document.uri.scheme === 'file') onTyping(document);
    }),
  );
}

async function warn({ repository, path }: Located, { claim }: HeldPath): Promise<void> {
  const settings = workspace.getConfiguration('pair.notifications');
  if (!settings.get('typingInClaimedFile')) return;
  const holder = shownName(claim.agent);
  const message = claim.note
    ? l10n.t('{0} has claimed {1} ({2}), and may overwrite your edits.', holder, path, claim.note)
    : l10n.t('{0} has claimed {1}, and may overwrite your edits.', holder, path);
  const actions = [
    { title: l10n.t('Message {0}', holder), command: 'pair.say' },
    { title: l10n.t('Force Release'), command: 'pair.forceRelease' },
  ];
  const chosen = await window.showWarningMessage(inert(message), ...actions);
  const target = { repository, paths: [path], agent: claim.agent };
  if (chosen) await commands.executeCommand(chosen.command, target);
}
