import { posix } from 'node:path';
import { commands, l10n, type Uri, window } from 'vscode';
import type { FileChange } from '../../core/git/status';
import { coveredBy } from '../../core/repo/overlap';
import { committedUri, registerCommittedFiles } from '../committed-files';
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
    const sides = files.map((change) => sidesOf(repository, change, head));
    const [first] = sides;
    if (!first) {
      return void window.showInformationMessage(l10n.t('There are no uncommitted changes here.'));
    }
    if (sides.length > 1) {
      const title = l10n.t('Changes in {0}', isAll ? repository.name : describePaths(paths));
      return commands.executeCommand('vscode.changes', title, sides);
    }
    const [file, before, after] = first;
    const nothing = committedUri(file);
    const title = l10n.t('{0} (Uncommitted)', posix.basename(file.path));
    return commands.executeCommand('vscode.diff', before ?? nothing, after ?? nothing, title);
  });
}

function sidesOf(
  repository: Repository,
  { path, from = path, code }: FileChange,
  commit: string | undefined,
): [file: Uri, before?: Uri, after?: Uri] {
  const file = repository.uriOf(path);
  const isNew = code === '??' || /A\.|AM|AD|\.A/.test(code) || commit === undefined;
  const source =
    commit === undefined ? undefined : { root: repository.repo.root, commit, path: from };
  const isDeleted = /^(D\.|[^U]D)$/.test(code);
  return [file, isNew ? undefined : committedUri(file, source), isDeleted ? undefined : file];
}
