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
import { headAt, headStamp } from '../git/head';
import { refuseDuringOperation } from '../git/operation';
import { waitForIndex, writeIndexEntries } from '../git/staging';
import { recordAndTell } from '../guard/record';
import { whileCommitting } from '../journal/committing';
import { madeBy } from '../journal/queries';
import { ownerOf } from '../journal/slot';
import type { Caller } from '../participants/participant';
import type { Scope } from '../scope';
import { clip } from '../text/format';
import { announce } from './announce';
import { type Authors, actingOn, showAuthor, stateWithCaller } from './authors';
import { type Pending, runHookAfter, runHooksBefore } from './commit-hooks';
import { planCommit } from './commit-plan';
import type { Portion, PortionSummary } from './portions';
import { indexAfterCommit } from './shared-index';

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
  const parent = await headAt(repo, headStamp(repo));
  // In a large repository, the plan and the index each take as long as a `git status`.
  const preparing = inBackground(
    Promise.all([planCommit(scope, caller, authors, paths), readCommitSettings(repo)]),
  );

  return withOwnIndex(repo, parent, async (env, messageFile) => {
    const [{ journal, portions, entries }, { hooks, isSigned }] = await preparing;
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
      indexAfterCommit(journal, portions, pending.entries, madeBy(authors)),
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
    const files = portions.map(({ summary }) => summary);
    return { commit, subject, files, overwritten: overwrittenIn(portions, authors) };
  });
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
