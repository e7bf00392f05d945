import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commands, FileType, l10n, Range, window, workspace } from 'vscode';
import { PairError } from '../../core/base/errors';
import { placeOf } from '../../webview/places';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { inert } from '../text';

export function navigationCommands(pair: Pair): void {
  pair.repositoryCommand('pair.open', ({ repository, paths: [path = '.'] = [] }) =>
    openPath(repository, path),
  );
  pair.command('pair.showLog', () => pair.log.show());

  pair.command('pair.selectRepository', async () => {
    const items = pair.repositories.all.map((repository) => {
      return {
        label: inert(repository.name),
        description: inert(repository.repo.root),
        repository,
      };
    });
    const chosen = await window.showQuickPick(items, { title: l10n.t('Select Repository') });
    if (chosen) pair.repositories.choose(chosen.repository);
  });
}

/** Opens a file or reveals a folder. The path may come from anyone, and may end in a line. */
export async function openPath(
  repository: Repository,
  named: string,
  atLine?: number,
): Promise<void> {
  const isWholeName = existsSync(join(repository.repo.root, named));
  const { path, line = atLine } = isWholeName ? { path: named } : placeOf(named);
  const uri = repository.checkedUriOf(path);
  const { type } = await workspace.fs.stat(uri).then(undefined, () => {
    throw new PairError('not-found', l10n.t('{0} does not exist.', path));
  });
  if (type & FileType.Directory) return commands.executeCommand('revealInExplorer', uri);
  const selection = line && line > 0 ? new Range(line - 1, 0, line - 1, 0) : undefined;
  return commands.executeCommand('vscode.open', uri, { selection });
}
