import { l10n, window } from 'vscode';
import { coveredBy } from '../../core/base/overlap';
import type { FileChange } from '../../core/git/status';
import { committedUri, registerCommittedFiles } from '../committed-files';
import { openDiffs, type Sides } from '../diffs';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { describePaths } from '../text';

export function diffCommand(pair: Pair): void {
  registerCommittedFiles(pair);

  pair.repositoryCommand('pair.showDiff', async ({ repository, paths = ['.'] }) => {
    // The whole status, since git finds a rename only when it sees both ends.
    const { head, changes } = await repository.inWorker('gitStatus');
    const isAll = paths.includes('.');
    const isSelected = coveredBy(repository.repo, isAll ? [''] : paths);
    const files = changes.filter(
      ({ path, isSubmodule }) => isSelected(path) && !isSubmodule && !path.endsWith('/'),
    );
    if (files.length === 0) {
      return void window.showInformationMessage(l10n.t('There are no uncommitted changes here.'));
    }
    const sides = files.map((change) => sidesOf(repository, change, head));
    await openDiffs(sides, {
      one: (name) => l10n.t('{0} (Uncommitted)', name),
      many: l10n.t('Changes in {0}', isAll ? repository.name : describePaths(paths)),
    });
  });
}

function sidesOf(
  repository: Repository,
  { path, from = path, code }: FileChange,
  commit: string | undefined,
): Sides {
  const file = repository.uriOf(path);
  const isNew = code === '??' || /A\.|AM|AD|\.A/.test(code) || commit === undefined;
  const source =
    commit === undefined ? undefined : { root: repository.repo.root, commit, path: from };
  const isDeleted = /^(D\.|[^U]D)$/.test(code);
  return [file, isNew ? undefined : committedUri(file, source), isDeleted ? undefined : file];
}
