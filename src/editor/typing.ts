import { commands, l10n, type TextDocument, window, workspace } from 'vscode';
import { SECOND } from '../core/base/format';
import type { Claim } from '../core/state/model/claim';
import { isRemoteName, PERSON, THE_PERSON } from '../core/state/model/participant';
import { observeState } from '../core/state/update';
import type { Pair } from './pair';
import type { Located } from './repositories';
import type { Repository } from './repository';
import { inert, shownName } from './text';

const RENEW_EVERY_MS = 10 * SECOND;

type Holder = Pick<Claim, 'agent' | 'note'>;

/** Typing warns once in a file that someone else has claimed, and renews the person's own claims. */
export function typingInClaims(pair: Pair): void {
  /** For each open file, the claim that the person was warned of. */
  const warned = new WeakMap<TextDocument, string>();
  let lastRenewal = 0;

  function onTyping(document: TextDocument): void {
    const located = pair.repositories.locateDocument(document);
    if (!located) return;
    const { repository, path } = located;
    const holds = repository.held.covering(path);
    if (holds.some(({ claim }) => claim.agent === PERSON)) renew(repository);

    const claim = [...holds, ...repository.heldElsewhere.covering(path)]
      .map((hold) => hold.claim)
      .find(({ agent }) => agent !== PERSON);
    if (!claim) return void warned.delete(document);
    if (warned.get(document) === claim.agent) return;
    warned.set(document, claim.agent);
    pair.inBackground(() => warn(located, claim));
  }

  function renew({ context }: Repository): void {
    if (Date.now() - lastRenewal < RENEW_EVERY_MS) return;
    lastRenewal = Date.now();
    pair.inBackground(() => observeState(context, THE_PERSON));
  }

  pair.own(
    workspace.onDidChangeTextDocument(({ document }) => {
      // A reload from disk leaves the document clean. So does a first keystroke, until a second event.
      const isShown = document === window.activeTextEditor?.document;
      if (isShown && document.isDirty && document.uri.scheme === 'file') onTyping(document);
    }),
  );
}

async function warn({ repository, path }: Located, claim: Holder): Promise<void> {
  if (!workspace.getConfiguration('pair.notifications').get('typingInClaimedFile')) return;
  const actions = [{ title: l10n.t('Message {0}', shownName(claim.agent)), command: 'pair.say' }];
  if (!isRemoteName(claim.agent)) {
    actions.push({ title: l10n.t('Release by Force'), command: 'pair.forceRelease' });
  }
  const chosen = await window.showWarningMessage(inert(warningOf(claim, path)), ...actions);
  const target = { repository, paths: [path], agent: claim.agent };
  if (chosen) await commands.executeCommand(chosen.command, target);
}

function warningOf({ agent, note }: Holder, path: string): string {
  const holder = shownName(agent);
  if (isRemoteName(agent)) {
    return l10n.t(
      '{0} has claimed {1} in another checkout. Your edits may conflict when you merge.',
      holder,
      path,
    );
  }
  return note
    ? l10n.t('{0} has claimed {1} ({2}), and may overwrite your edits.', holder, path, note)
    : l10n.t('{0} has claimed {1}, and may overwrite your edits.', holder, path);
}
