import { type TextDocument, workspace } from 'vscode';
import { UNSAVED_LEASE_MS } from '../../core/state/windows';
import { coalesced } from '../../live/coalesced';
import type { Pair } from '../pair';
import type { Repository } from '../repository';

/** Long enough for a deletion of `.pair/` to finish, which a write would undo. */
const SETTLE_MS = 300;
/**
 * The hold on an unsaved file lasts this long after its save, so that no other process records the
 * save first, without an author.
 */
const AFTER_SAVE_MS = 100;

/** The buffers of a repository that hold the person's unsaved typing, by repo path. */
export function unsavedBuffers(pair: Pair, repository: Repository): Map<string, TextDocument> {
  const buffers = new Map<string, TextDocument>();
  for (const document of workspace.textDocuments) {
    const located = pair.buffers.isTyped(document) && pair.repositories.locateDocument(document);
    if (located && located.repository === repository) buffers.set(located.path, document);
  }
  return buffers;
}

/** Lets agents know that the person has an editor open, and which files are unsaved in it. */
export function windowPresence(pair: Pair): void {
  const { repositories, buffers, windowId } = pair;
  const reported = new Map<Repository, { unsaved: string; at: number }>();
  let renewal: NodeJS.Timeout | undefined;

  async function report(repository: Repository): Promise<void> {
    const paths = [...unsavedBuffers(pair, repository).keys()];
    const last = reported.get(repository);
    const isDue = paths.length > 0 && Date.now() - (last?.at ?? 0) > UNSAVED_LEASE_MS / 4;
    const isListed = repository.windowIds.includes(windowId);
    if (paths.length > 0) renewal ??= setTimeout(update, UNSAVED_LEASE_MS / 3);
    if (isListed && !isDue && last?.unsaved === paths.join('\0')) return;
    await repository.inWorker('reportWindow', windowId, paths);
    reported.set(repository, { unsaved: paths.join('\0'), at: Date.now() });
  }

  const update = coalesced(async () => {
    clearTimeout(renewal);
    renewal = undefined;
    const inUse = repositories.all.filter(({ isInUse }) => isInUse);
    const closed = [...reported.keys()].filter((each) => !repositories.all.includes(each));
    for (const repository of closed) reported.delete(repository);
    const outcomes = await Promise.allSettled([
      ...inUse.map(report),
      ...closed.map((repository) => repository.inWorker('closeWindow', windowId)),
    ]);
    for (const each of outcomes) if (each.status === 'rejected') pair.log.error(each.reason);
  });
  const updateOnceSettled = coalesced(update, SETTLE_MS);
  const updateAfterSave = coalesced(update, AFTER_SAVE_MS);

  pair.own(
    { dispose: () => clearTimeout(renewal) },
    repositories.onDidChange(({ topic }) => topic === 'state' && updateOnceSettled()),
    repositories.onDidChangeList(updateOnceSettled),
    buffers.onDidChange((document) => (buffers.isTyped(document) ? update() : updateAfterSave())),
    buffers.onDidSave(updateAfterSave),
  );
}
