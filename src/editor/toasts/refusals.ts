import { ConfigurationTarget, l10n, window, workspace } from 'vscode';
import { MINUTE } from '../../core/base/format';
import { coveredBy } from '../../core/base/overlap';
import type { BoardEvent } from '../../core/state/board/event';
import { isRemoteName } from '../../core/state/model/participant';
import { followBoards, toAnnounce } from '../board-feed';
import { allowOnce, isRefusal } from '../commands/guard';
import type { Pair } from '../pair';
import { unsavedBuffers } from '../person/presence';
import type { Repository } from '../repository';
import { inert, shownName } from '../text';
import { waitingForUnsaved } from './unsaved';

/** Tells the person of calls that the guard refused, and lets them clear the way. */
export function refusalToasts(pair: Pair): void {
  const addWaiting = waitingForUnsaved(pair);
  let quietUntil = 0;

  async function onRefusal(repository: Repository, event: BoardEvent): Promise<void> {
    const isMeant = coveredBy(
      repository.repo,
      event.refs.map((ref) => (ref === '.' ? '' : ref)),
    );
    const inTheWay = [...unsavedBuffers(pair, repository)].filter(([path]) => isMeant(path));
    if (inTheWay.length > 0) {
      return addWaiting({ repository, refusal: event, buffers: new Map(inTheWay) });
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
