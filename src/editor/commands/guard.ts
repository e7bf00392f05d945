import { commands, l10n, window } from 'vscode';
import { asString } from '../../core/base/json';
import { safeLines } from '../../core/base/safe-text';
import type { OpenDecision } from '../../core/guard/decisions';
import { askToConfirm } from '../ask';
import { fitsDialog } from '../long-text';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { ago, inert, showDone, shownName } from '../text';

const PAUSES_IN_MINUTES = [5, 15, 60];

export function guardCommands(pair: Pair): void {
  pair.repositoryCommand('pair.allowOnce', ({ repository }) => allowOnce(repository));

  pair.repositoryCommand('pair.pauseGuard', async ({ repository }) => {
    const items = PAUSES_IN_MINUTES.map((minutes) => ({
      label: l10n.t('{0} minutes', minutes),
      minutes,
    }));
    const chosen = await window.showQuickPick(items, {
      title: repository.naming(l10n.t('Pause Guard')),
      placeHolder: l10n.t('Nothing is refused for this long. Recording goes on.'),
    });
    if (chosen) await repository.perform('pause', { minutes: chosen.minutes });
  });

  pair.repositoryCommand('pair.resumeGuard', ({ repository }) =>
    repository.perform('pause', { minutes: 0 }),
  );
}

/** Whether a decision of this type is a call that the guard stopped. */
export function isRefusal(type: unknown): boolean {
  return type === 'refusal' || type === 'ask';
}

/** Shows the exact call, and passes it if the person agrees. Without an id it asks which. */
export async function allowOnce(repository: Repository, id?: string): Promise<void> {
  const { open } = await repository.perform('decide', {});
  const refusals = open.filter((each) => isRefusal(each.type) && (id ?? each.id) === each.id);
  if (refusals.length === 0) {
    return void window.showInformationMessage(
      repository.naming(l10n.t('No refused call is waiting.')),
    );
  }
  const refusal = refusals.length === 1 ? refusals[0] : await pickRefusal(refusals);
  if (!refusal) return;

  const name = shownName(refusal.agent);
  // A long call would push the reason out of sight.
  const detail = [inert(refusal.text), '', ...safeLines(callOf(refusal))].join('\n');
  if (!fitsDialog(detail))
    return commands.executeCommand('pair.answerDecision', { repository, decision: refusal });
  const question = l10n.t('Let {0} make this call once?', name);
  if (!(await askToConfirm(repository.naming(question), detail, l10n.t('Allow Once')))) return;
  await repository.perform('decide', { id: refusal.id, choice: 'allow' });
  showDone(l10n.t('{0} may now repeat the call', name));
}

function callOf({ about }: OpenDecision): string {
  return asString(about.call) ?? '';
}

async function pickRefusal(refusals: OpenDecision[]): Promise<OpenDecision | undefined> {
  const items = refusals.toReversed().map((refusal) => ({
    label: inert(callOf(refusal), 200),
    description: `${shownName(refusal.agent)} · ${ago(refusal.raised)}`,
    detail: inert(refusal.text, 200),
    refusal,
  }));
  const options = { title: l10n.t('Allow Once'), matchOnDescription: true };
  return (await window.showQuickPick(items, options))?.refusal;
}
