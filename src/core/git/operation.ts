import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PairError } from '../errors';
import type { Repo } from '../repo/find';
import { gitFolder } from './folders';

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** The name of the merge, rebase or their like that has stopped midway. */
export function operationInProgress(repo: Repo): string | undefined {
  const folder = gitFolder(repo);
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(folder, file)))?.[1];
}

/** A part of a merge that is committed or undone by itself would drop the other side's work. */
export function refuseDuringOperation(repo: Repo, headline: string): void {
  const operation = operationInProgress(repo);
  if (operation === undefined) return;
  throw new PairError(
    'refused',
    `${headline}: a ${operation} is in progress. Finish or abort it with git first.`,
  );
}
