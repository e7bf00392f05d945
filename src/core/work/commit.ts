import { inBackground } from '../background';
import { PairError, toPairError } from '../errors';
import { readCommitSettings } from '../git/commit-hooks';
import {
  advanceHead,
  cleanMessage,
  createCommit,
  withOwnIndex,
  writeTree,
} from '../git/commit-tree';
import { refuseDuringOperation } from '../git/in-progress';
import { findOverlooked, waitForIndex, writeIndexEntries } from '../git/staging';
import { recordAndTell } from '../guard/record';
import { whileCommitting } from '../journal/committing';
import type { Journal } from '../journal/journal';
import { madeBy } from '../journal/queries';
import { recordChanges } from '../journal/record';
import { baseOf } from '../journal/sheet';
import { ownerOf } from '../journal/slot';
import type { Caller } from '../participants/participant';
import { coveredBy } from '../repo/overlap';
import type { Scope } from '../scope';
import { clip, someOf } from '../text/format';
import { announce } from './announce';
import { type Authors, actingOn, showAuthor, stateWithCaller } from './authors';
import { type Pending, runHookAfter, runHooksBefore } from './commit-hooks';
import { checkHolds } from './holds';
import { type Portion, type PortionSummary, portionsOf } from './portions';
import { indexAfterCommit, storeContents } from './shared-index';

const MOST_ATTEMPTS = 5;

export interface CommitRequest {
  message: string;
  /** Repo paths to keep to. The root means all. */
  paths: readonly string[];
  by?: string;
}

export interface Committed {
  commit: string;
  subject: string;
  files: PortionSummary[];
  /** Files in which someone else has since replaced some of the author's lines. */
  overwritten: string[];
}

/** Commits one author's lines on the current HEAD, and leaves all other work as it is. */
export async function commitWork(
  scope: Scope,
  caller: Caller,
  request: CommitRequest,
): Promise<Committed> {
  const { actor, authors } = actingOn(await stateWithCaller(scope, caller), caller, request.by);
  const done = await whileCommitting(scope, authors[0] ?? actor, async () => {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const result = await tryToCommit(scope, caller, authors, request);
      if (result) return result;
    }
    throw new PairError('git', 'Nothing was committed: HEAD kept moving. Try again.');
  });
  const whose = authors[0] === actor ? '' : ` for ${showAuthor(authors[0])}`;
  await announce(scope, caller, {
    kind: 'commit',
    text: `committed ${done.commit.slice(0, 7)}${whose}: ${clip(done.subject, 200)}`,
    refs: done.files.map(({ path }) => path),
    data: { commit: done.commit },
  });
  return done;
}

/** Undefined when another commit landed first. */
async function tryToCommit(
  scope: Scope,
  caller: Caller,
  authors: Authors,
  { message, paths }: CommitRequest,
): Promise<Committed | undefined> {
  const { repo } = scope;
  refuseDuringOperation(repo, 'Nothing was committed');
  const [{ journal, overlooked }, { hooks, isSigned }] = await Promise.all([
    recordForCommit(scope, authors),
    readCommitSettings(repo),
  ]);
  const wanted = portionsOf(journal, authors, paths);
  const portions = wanted.filter(({ path }) => !overlooked.has(path));
  const leftOut = wanted.map(({ path }) => path).filter((path) => overlooked.has(path));
  if (leftOut.length > 0)
    scope.warn(`Left out, since git was told to overlook changes there: ${someOf(leftOut)}.`);
  if (portions.length === 0) throw nothingToCommit(journal, authors, paths);
  await checkHolds(scope, { caller, authors, deed: 'commit' }, portions);
  const parent = journal.header.head ?? '';
  const contents = portions.map(({ path, entry, after }) => {
    return { path, entry, content: baseOf(after), isWhole: after.isWhole };
  });

  // Git stores them while the index is set up.
  const storing = inBackground(storeContents(journal, contents));
  return withOwnIndex(repo, parent, async (env, messageFile) => {
    const entries = await storing;
    await writeIndexEntries(repo, entries, env);
    const tree = await writeTree(repo, env);
    const pending: Pending = { journal, authors, hooks, env, messageFile, tree, entries, message };
    await runHooksBefore(scope, pending);

    const text = await cleanMessage(repo, pending.message);
    if (text === '') throw new PairError('usage', 'Nothing was committed: the message is empty.');
    const [subject = ''] = text.split('\n');
    const [commit, staged] = await Promise.all([
      createCommit(repo, { tree: pending.tree, parent, message: text, isSigned }),
      indexAfterCommit(journal, portions, pending.entries, madeBy(authors)),
    ]);
    await waitForIndex(repo);
    refuseDuringOperation(repo, 'Nothing was committed');
    scope.signal?.throwIfAborted();
    const stage = () => writeIndexEntries(repo, staged);
    if (!(await advanceHead(repo, { parent, commit, subject }, stage))) return undefined;

    // From here on the commit stands, and the rest must be done whatever the caller wants.
    const committed = { ...scope, signal: undefined };
    await recordChanges(committed, { paths: [...pending.entries.keys()] }).catch((error) =>
      scope.warn(`The journal was not told. ${toPairError(error).message}`),
    );
    await runHookAfter(committed, pending);
    const files = portions.map(({ summary }) => summary);
    return { commit, subject, files, overwritten: overwrittenIn(portions, authors) };
  });
}

/** Attributes may have changed since the author's files were first seen, so git is asked again. */
async function recordForCommit(scope: Scope, authors: Authors) {
  const { journal, isListed } = await recordAndTell(scope);
  const own = journal.summaries().filter(({ shares }) => shares.some(madeBy(authors)));
  const paths = own.map(({ path }) => path);
  const overlooked = await findOverlooked(
    scope.repo,
    paths.filter((path) => !isListed(path)),
  );
  const thorough = await recordChanges(scope, { paths, isThorough: true });
  return { journal: thorough.journal, overlooked: new Set(overlooked) };
}

function overwrittenIn(portions: Portion[], authors: Authors): string[] {
  const isTheirs = madeBy(authors);
  const isOverwritten = ({ sheet }: Portion) =>
    !sheet.isWhole &&
    sheet.slots.some((slot) => {
      const owner = ownerOf(slot);
      return owner && !isTheirs(owner) && slot.layers.some(({ mark }) => isTheirs(mark));
    });
  return portions.filter(isOverwritten).map(({ path }) => path);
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
