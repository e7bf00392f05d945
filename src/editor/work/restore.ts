import { l10n, window } from 'vscode';
import { PairError } from '../../core/base/errors';
import type { Pair } from '../pair';
import { saveFirst } from '../person/save-first';
import type { Repository } from '../repository';
import { describePaths, showDone } from '../text';

/** Brings back what the files last lost up to `until`. Gives false if the person would not save first. */
export async function restoreLost(
  pair: Pair,
  repository: Repository,
  paths: string[],
  until: number,
): Promise<boolean> {
  if (!(await saveFirst(pair, repository, paths))) return false;
  const { files, failures } = await repository.perform('restore', { paths, until });
  const restored = files.filter(({ isChanged }) => isChanged).map(({ path }) => path);
  if (restored.length > 0) showDone(l10n.t('Restored {0}', describePaths(restored)));
  else void window.showInformationMessage(l10n.t('Already restored: {0}', describePaths(paths)));
  const edited = files.filter(({ hadConflict }) => hadConflict).map(({ path }) => path);
  if (edited.length > 0) {
    const note = l10n.t(
      'Restored. Lines in {0} that were edited since stay as they are.',
      describePaths(edited),
    );
    void window.showInformationMessage(note);
  }
  if (failures.length > 0) throw new PairError('refused', failures.join('\n'));
  return true;
}
