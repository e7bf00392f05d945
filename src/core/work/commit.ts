import { inBackground } from '../base/async';
import { PairError, toPairError } from '../base/errors';
import { clip, someOf } from '../base/format';
import { coveredBy } from '../base/overlap';
import type { Scope } from '../base/repo';
import {
  advanceHead,
  cleanMessage,
  createCommit,
  readCommitSettings,
  withOwnIndex,
  writeTree,
} from '../git/commit';
import { refuseDuringOperation } from '../git/folders';
import { headAt, headStamp } from '../git/head';
import { findOverlooked, waitForIndex, writeIndexEntries } from '../git/staging';
import { whileCommitting } from '../journal/committing';
import type { Journal } from '../journal/journal';
import { madeBy } from '../journal/queries';
import { baseOf, ownerOf } from '../ownership/sheet';
import { recordAndTell } from '../recording/record';
import type { Caller } from '../state/model/participant';
import { announce } from './announce';
import { type Pending, runHookAfter, runHooksBefore } from './commit-hooks';
import { checkHolds } from './holds';
import {
  type Authors,
  actingOn,
  type SelectedCounts,
  type SelectedFile,
  selectFiles,
  showAuthor,
  stateWithCaller,
} from './selection';
import { type Entries, indexAfterCommit, storeContents } from './shared-index';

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
  files: SelectedCounts[];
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
  const parent = await headAt(repo, headStamp(repo));
  // In a large repository, the plan and the index each take as long as a `git status`.
  const preparing = inBackground(
    Promise.all([planCommit(scope, caller, authors, paths), readCommitSettings(repo)]),
  );

  return withOwnIndex(repo, parent, async (env, messageFile) => {
    const [{ journal, selected, entries }, { hooks, isSigned }] = await preparing;
    if ((journal.header.head ?? '') !== parent) return undefined;
    await writeIndexEntries(repo, entries, env);
    const tree = await writeTree(repo, env);
    const pending: Pending = { journal, authors, hooks, env, messageFile, tree, entries, message };
    await runHooksBefore(scope, pending);

    const text = await cleanMessage(repo, pending.message);
    if (text === '') throw new PairError('usage', 'Nothing was committed: the message is empty.');
    const [subject = ''] = text.split('\n');
    const [commit, staged] = await Promise.all([
      createCommit(repo, { tree: pending.tree, parent, message: text, isSigned }),
      indexAfterCommit(journal, selected, pending.entries, madeBy(authors)),
    ]);
    await waitForIndex(repo);
    refuseDuringOperation(repo, 'Nothing was committed');
    scope.signal?.throwIfAborted();
    const stage = () => writeIndexEntries(repo, staged);
    if (!(await advanceHead(repo, { parent, commit, subject }, stage))) return undefined;

    // From here on the commit stands, and the rest must be done whatever the caller wants.
    const committed = { ...scope, signal: undefined };
    await recordAndTell(committed, { paths: [...pending.entries.keys()] }).catch((error) =>
      scope.warn(`The journal was not told. ${toPairError(error).message}`),
    );
    await runHookAfter(committed, pending);
    const files = selected.map(({ summary }) => summary);
    return { commit, subject, files, overwritten: overwrittenIn(selected, authors) };
  });
}

function overwrittenIn(selected: SelectedFile[], authors: Authors): string[] {
  const isTheirs = madeBy(authors);
  const isOverwritten = ({ sheet }: SelectedFile) =>
    !sheet.isWhole &&
    sheet.slots.some((slot) => {
      const owner = ownerOf(slot);
      return owner && !isTheirs(owner) && slot.layers.some(({ mark }) => isTheirs(mark));
    });
  return selected.filter(isOverwritten).map(({ path }) => path);
}

/** What a commit on the journal's HEAD will hold. */
export interface CommitPlan {
  journal: Journal;
  selected: SelectedFile[];
  entries: Entries;
}

/** Finds the authors' lines, refuses what they may not commit, and stores the rest in git. */
async function planCommit(
  scope: Scope,
  caller: Caller,
  authors: Authors,
  paths: readonly string[],
): Promise<CommitPlan> {
  const { journal, overlooked } = await recordOwnFiles(scope, authors, paths);
  const selected = selectFiles(journal, authors, paths).filter(
    ({ path }) => !overlooked.includes(path),
  );
  if (selected.length === 0) throw nothingToCommit(journal, authors, paths);
  await checkHolds(scope, { caller, authors, command: 'commit' }, selected);
  const contents = selected.map(({ path, entry, after }) => {
    return { path, entry, content: baseOf(after), isWhole: after.isWhole };
  });
  return { journal, selected, entries: await storeContents(journal, contents) };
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
