import { indexClaims } from '../core/claims/claim';
import type { GitStatus } from '../core/git/status';
import { type AuthorTotals, totalsByAuthor } from '../core/journal/by-author';
import { currentJournal } from '../core/journal/current';
import type { Journal } from '../core/journal/journal';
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
  recorded: Journal,
  git: Promise<GitStatus>,
): Promise<AuthorTotals[]> {
  // These are looked at while git works.
  const known = recorded.changedPaths();
  let journal = known.length > 0 ? await currentJournal(context, known) : recorded;

  const paths = (await git).changes.flatMap(({ path, from }) => [
    path.replace(/\/$/, ''),
    ...(from ? [from] : []),
  ]);
  const held = indexClaims(state.repo, state.claims);
  const claimed =
    state.claims.length > 0 ? paths.filter((path) => held.overlapping(path).length > 0) : [];
  if (claimed.length > 0) journal = await currentJournal(context, [...known, ...claimed]);

  const isChanged = coveredBy(context.repo, paths);
  return totalsByAuthor(journal.summaries().filter(({ path }) => isChanged(path)));
}
