import { existsSync } from 'node:fs';
import { type Uri, workspace } from 'vscode';
import { parseObject } from '../core/base/json';
import type { Side } from '../live/worker/sides';
import { committedUri } from './committed-files';
import { openDiffs, type Sides } from './diffs';
import type { Pair } from './pair';
import { registerReadOnlyFiles } from './read-only-files';
import type { Repository } from './repository';

const SCHEME = 'pair-journal';

/** A read-only file from the journal, named like the working file. */
export function journalUri(repository: Repository, path: string, side: Side): Uri {
  const query = JSON.stringify({ root: repository.repo.root, path, ...side });
  return repository.uriOf(path).with({ scheme: SCHEME, query });
}

export function registerJournalFiles(pair: Pair): void {
  const reread = registerReadOnlyFiles(pair, SCHEME, (repository, { root: _root, path, ...side }) =>
    repository.inWorker('bytesOfSide', String(path), side as Side),
  );

  // A version never changes, but the sides of an author's or a turn's diff follow the work.
  const shown = new WeakMap<Repository, Map<string, string>>();
  function rereadChanged(repository: Repository): void {
    const open = workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME);
    if (open.length === 0) return void shown.delete(repository);
    const [before, now] = [shown.get(repository), sharesByPath(repository)];
    shown.set(repository, now);
    const isStale = (uri: Uri) => {
      const { root, path, without, withoutBranch, turn } = parseObject(uri.query) ?? {};
      const isSame = before && before.get(String(path)) === now.get(String(path));
      return (
        root === repository.repo.root && (without ?? withoutBranch ?? turn) !== undefined && !isSame
      );
    };
    reread(open.map(({ uri }) => uri).filter(isStale));
  }
  pair.own(
    pair.repositories.onDidChange(
      ({ repository, topic }) => topic === 'work' && rereadChanged(repository),
    ),
  );
}

/** For each changed file, a text that differs once anyone's part in it does. */
function sharesByPath({ work }: Repository): Map<string, string> {
  const shares = new Map<string, string>();
  for (const { author, listed } of [...work.authors, ...work.branches]) {
    for (const { path, added, removed, time } of listed) {
      shares.set(path, `${shares.get(path) ?? ''} ${author} ${added} ${removed} ${time}`);
    }
  }
  return shares;
}

/** The working file is on the right. */
export function compareWithWorkingFiles(
  repository: Repository,
  files: { path: string; side: Side }[],
  title: string,
  total?: number,
): Promise<void> {
  const sides = files.map(({ path, side }): Sides => {
    const file = repository.uriOf(path);
    const now = existsSync(file.fsPath) ? file : committedUri(file);
    return [file, journalUri(repository, path, side), now];
  });
  return openDiffs(sides, { one: (name) => `${name} (${title})`, many: title }, total);
}
