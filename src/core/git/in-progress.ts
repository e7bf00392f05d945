import { PairError } from '../errors';
import type { Repo } from '../repo/find';
import { operationInProgress } from './operation';

/** A part of a merge that is committed or undone by itself would drop the other side's work. */
export function refuseDuringOperation(repo: Repo, headline: string): void {
  const operation = operationInProgress(repo);
  if (operation === undefined) return;
  throw new PairError(
    'refused',
    `${headline}: a ${operation} is in progress. Finish or abort it with git first.`,
  );
}
