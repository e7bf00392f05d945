import { PairError } from '../errors';
import { findOverlooked } from '../git/staging';
import { recordAndTell } from '../guard/record';
import type { Journal } from '../journal/journal';
import { madeBy } from '../journal/queries';
import { baseOf } from '../journal/sheet';
import type { Caller } from '../participants/participant';
import { coveredBy } from '../repo/overlap';
import type { Scope } from '../scope';
import { someOf } from '../text/format';
import { type Authors, showAuthor } from './authors';
import { checkHolds } from './holds';
import { type Portion, portionsOf } from './portions';
import { type Entries, storeContents } from './shared-index';

/** What a commit on the journal's HEAD will hold. */
export interface CommitPlan {
  journal: Journal;
  portions: Portion[];
  entries: Entries;
}

/** Finds the authors' lines, refuses what they may not commit, and stores the rest in git. */
export async function planCommit(
  scope: Scope,
  caller: Caller,
  authors: Authors,
  paths: readonly string[],
): Promise<CommitPlan> {
  const { journal, overlooked } = await recordOwnFiles(scope, authors, paths);
  const portions = portionsOf(journal, authors, paths).filter(
    ({ path }) => !overlooked.includes(path),
  );
  if (portions.length === 0) throw nothingToCommit(journal, authors, paths);
  await checkHolds(scope, { caller, authors, deed: 'commit' }, portions);
  const contents = portions.map(({ path, entry, after }) => {
    return { path, entry, content: baseOf(after), isWhole: after.isWhole };
  });
  return { journal, portions, entries: await storeContents(journal, contents) };
}

/** Attributes may have changed since the author's files were first seen, so git is asked again. */
async function recordOwnFiles(scope: Scope, authors: Authors, paths: readonly string[]) {
  const { journal, isListed } = await recordAndTell(scope);
  const isWanted = coveredBy(scope.repo, paths);
  const own = journal
    .summaries()
    .filter(({ path, shares }) => isWanted(path) && shares.some(madeBy(authors)))
    .map(({ path }) => path);
  const overlooked = await findOverlooked(
    scope.repo,
    own.filter((path) => !isListed(path)),
  );
  if (overlooked.length > 0) {
    scope.warn(`Left out, since git was told to overlook changes there: ${someOf(overlooked)}.`);
  }
  const thorough = await recordAndTell(scope, { paths: own, isThorough: true });
  return { journal: thorough.journal, overlooked };
}

function nothingToCommit(journal: Journal, authors: Authors, paths: readonly string[]): PairError {
  const isWanted = coveredBy(journal.repo, paths);
  const unknown = journal
    .summaries()
    .filter(({ path, shares }) => isWanted(path) && shares.some(({ author }) => !author))
    .map(({ path }) => path);
  const where = paths.includes('') ? '' : ` in ${someOf(paths)}`;
  const hint =
    unknown.length > 0
      ? ` The author of changes in ${someOf(unknown)} is unknown. If they are yours, commit them with git.`
      : '';
  const message = `Nothing to commit: ${showAuthor(authors[0])} has no uncommitted lines${where}.${hint}`;
  return new PairError('not-found', message);
}
