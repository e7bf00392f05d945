import { closeWindow, reportWindow } from '../core/participants/windows';
import { readState } from '../core/state/update';
import { coalesced } from '../live/coalesced';
import type { Pair } from './pair';
import type { Repository } from './repository';

/** Long enough for a deletion of `.pair/` to finish, which a write would undo. */
const SETTLE_MS = 300;

/** Lets agents know that the person has an editor open, in repositories where Pair is in use. */
export function windowPresence(pair: Pair): void {
  const { repositories, windowId } = pair;
  const due = new Set<Repository>();
  let known: Repository[] = [];

  async function update(repository: Repository): Promise<void> {
    const scope = { ...repository.context, warn: pair.log.warn };
    const { windows, participants } = readState(scope);
    const isListed = windows.some(({ id }) => id === windowId);
    const isOpen = repositories.at(repository.repo.root) !== undefined;
    if (isOpen && !isListed && participants.length > 0) await reportWindow(scope, windowId, []);
    if (!isOpen && isListed) await closeWindow(scope, windowId);
  }
  const updateSoon = coalesced(async () => {
    for (const repository of due) pair.inBackground(() => update(repository));
    due.clear();
  }, SETTLE_MS);

  pair.own(
    repositories.onDidChange(({ repository, topic }) => {
      if (topic !== 'state') return;
      due.add(repository);
      void updateSoon();
    }),
    repositories.onDidChangeList(() => {
      for (const repository of known) due.add(repository);
      known = repositories.all;
      void updateSoon();
    }),
  );
}
