import { setTimeout as sleep } from 'node:timers/promises';
import { l10n, workspace } from 'vscode';
import { SECOND } from '../../core/base/format';
import { coveredBy } from '../../core/base/overlap';
import { askToConfirm } from '../ask';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { describePaths } from '../text';

const POLL_MS = 25;
/** A hold that lasts longer is another window's. */
const PATIENCE_MS = 3 * SECOND;

/**
 * Asks to save the unsaved buffers of files that Pair is about to write, since their next save
 * would reverse that. Gives whether none is left.
 */
export async function saveFirst(pair: Pair, repository: Repository, paths: readonly string[]) {
  const isWanted = coveredBy(repository.repo, paths);
  const unsaved = workspace.textDocuments.flatMap((document) => {
    const located = document.isDirty ? pair.repositories.locateDocument(document) : undefined;
    const isInTheWay = located?.repository === repository && isWanted(located.path);
    return isInTheWay ? [{ document, path: located.path }] : [];
  });
  if (unsaved.length === 0) return true;

  const unsavedPaths = unsaved.map(({ path }) => path);
  const question = l10n.t('Save your edits in {0} first?', describePaths(unsavedPaths));
  const detail = l10n.t('Saving them later would reverse what Pair is about to write.');
  if (!(await askToConfirm(question, detail, l10n.t('Save')))) return false;
  for (const { document } of unsaved) {
    if (document.isDirty && !(await document.save())) return false;
  }
  await untilReleased(repository, unsavedPaths);
  return true;
}

/** Resolves once files that were just saved or reverted are recorded, and no longer held. */
export async function untilReleased(repository: Repository, paths: string[]): Promise<void> {
  await repository.inWorker('recordNow', paths);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    await repository.refresh();
    if (!paths.some((path) => repository.unsaved.includes(path))) return;
  }
}
