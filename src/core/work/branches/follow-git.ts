import { toPairError } from '../../base/errors';
import type { Scope } from '../../base/repo';
import { lacksBranch } from '../../git/head';
import { readBranches } from '../../journal/branches';
import { PAIR_ITSELF } from '../../state/model/participant';

/**
 * Stores what became of the branches that were renamed or deleted with git, so that a command which
 * only reads the journal agrees with the next commit. While all are there, it starts no process.
 */
export async function followGit(scope: Scope): Promise<void> {
  const { repo } = scope;
  try {
    const names = readBranches(repo).all.flatMap(({ name, trunk, isDeleted }) =>
      isDeleted ? [trunk] : [name, trunk],
    );
    if (!names.some((name) => lacksBranch(repo, name))) return;
    const [{ withPlanToApply }, { tidy }] = await Promise.all([
      import('./plan'),
      import('./apply'),
    ]);
    await withPlanToApply(scope, 'Nothing was changed', (plan) => tidy(plan, PAIR_ITSELF));
  } catch (error) {
    // In a sandbox, or in the middle of a rebase, it is left for a later command.
    if (!['storage', 'refused'].includes(toPairError(error).code)) throw error;
  }
}
