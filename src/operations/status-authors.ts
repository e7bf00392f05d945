import { indexClaims } from '../core/claims/claim';
import type { FileChange } from '../core/git/status';
import { type AuthorTotals, totalsByAuthor } from '../core/journal/by-author';
import { readJournal } from '../core/journal/journal';
import { currentJournal } from '../core/journal/record';
import { coveredBy } from '../core/repo/overlap';
import type { State } from '../core/state/state';
import type { Context } from './operation';

/**
 * Whose the changes are, at the cost of no second `git status`. Hooks and the editor keep the
 * journal current, so only what lies under a claim can have an author that it does not know yet.
 */
export async function authorsOfChanges(
  context: Context,
  state: State,
  changes: FileChange[],
): Promise<AuthorTotals[]> {
  const paths = changes.flatMap(({ path, from }) => [
    path.replace(/\/$/, ''),
    ...(from ? [from] : []),
  ]);
  const journal = readJournal(context.repo);
  const held = indexClaims(state.repo, state.claims);
  const claimed = paths.filter(
    (path) => held.overlapping(path).length > 0 || journal.summary(path),
  );
  const current = claimed.length > 0 ? await currentJournal(context, claimed) : journal;

  const isChanged = coveredBy(context.repo, paths);
  return totalsByAuthor(current.summaries().filter(({ path }) => isChanged(path)));
}
