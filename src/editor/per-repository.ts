import type { Disposable } from 'vscode';
import type { Pair } from './pair';
import type { Repository } from './repository';

/** Keeps one of something for each open repository, and disposes of it when that closes. */
export function perRepository<Kept extends Disposable>(
  pair: Pair,
  create: (repository: Repository) => Kept,
): ReadonlyMap<Repository, Kept> {
  const kept = new Map<Repository, Kept>();
  function keepOnly(open: Repository[]): void {
    for (const [repository, each] of kept) {
      if (open.includes(repository)) continue;
      kept.delete(repository);
      each.dispose();
    }
    for (const repository of open) {
      if (!kept.has(repository)) kept.set(repository, create(repository));
    }
  }
  pair.own(
    pair.repositories.onDidChangeList(() => keepOnly(pair.repositories.all)),
    { dispose: () => keepOnly([]) },
  );
  return kept;
}
