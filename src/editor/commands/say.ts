import { l10n, window } from 'vscode';
import { PairError } from '../../core/base/errors';
import { LIMITS } from '../../core/base/limits';
import { MESSAGE_KINDS, type MessageKind } from '../../core/state/board/event';
import { PERSON } from '../../core/state/model/participant';
import { askUntilTaken } from '../ask';
import type { Pair } from '../pair';
import { describePaths, showDone, shownName } from '../text';

export function sayCommand(pair: Pair): void {
  pair.repositoryCommand('pair.say', async ({ repository, paths = [], agent }) => {
    const to = agent === PERSON ? undefined : agent;
    // A participant's row stands for all of its claims, which the message is seldom about.
    const refs = agent !== undefined && paths.length > 1 ? [] : paths;
    if (refs.length > LIMITS.refsPerMessage) {
      throw new PairError(
        'limit',
        l10n.t(
          'A message can be about up to {0} paths. Select fewer, or their folder.',
          LIMITS.refsPerMessage,
        ),
      );
    }
    const title = repository.naming(
      to ? l10n.t('Say to {0}', shownName(to)) : l10n.t('Say to Everyone'),
    );
    const box = {
      title,
      prompt: refs.length > 0 ? l10n.t('About {0}', describePaths(refs)) : undefined,
      placeHolder: l10n.t('Your message, in Markdown'),
    };
    await askUntilTaken(pair, box, async (text) => {
      const kind = await pickKind(title);
      if (kind === undefined) return false;
      await repository.perform('say', { text, kind, to, refs });
      return showDone(repository.naming(l10n.t('Posted on the board')));
    });
  });
}

async function pickKind(title: string): Promise<MessageKind | undefined> {
  const choices: Record<MessageKind, [label: string, description: string]> = {
    note: [l10n.t('Note'), l10n.t('Something to know')],
    intent: [l10n.t('Intent'), l10n.t('What you are about to do')],
    done: [l10n.t('Done'), l10n.t('What you have finished')],
    question: [l10n.t('Question'), l10n.t('You want an answer')],
    blocker: [l10n.t('Blocker'), l10n.t('Work cannot go on')],
  };
  const items = MESSAGE_KINDS.map((value) => {
    const [label, description] = choices[value];
    return { label, description, value };
  });
  const options = { title, placeHolder: l10n.t('Kind of message'), ignoreFocusOut: true };
  return (await window.showQuickPick(items, options))?.value;
}
