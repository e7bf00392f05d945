import { inBackground } from '../base/async';
import { PairError, toPairError } from '../base/errors';
import { clip } from '../base/format';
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
import { waitForIndex, writeIndexEntries } from '../git/staging';
import { whileCommitting } from '../journal/committing';
import { madeBy } from '../journal/queries';
import { sheetOf } from '../journal/versions';
import { type Content, contentOf } from '../ownership/sheet';
import { besides, wordsIn } from '../ownership/words';
import { recordAndTell } from '../recording/record';
import type { Caller } from '../state/model/participant';
import { requireName } from '../state/participants/identify';
import { announce } from './announce';
import { type CheckRecord, lastCheckOf } from './check-log';
import { type Pending, runHookAfter, runHooksBefore } from './commit-hooks';
import { pathsOf, type SelectedCounts, type SelectedFile, sheetsAfter } from './parts';
import { type CommitPlan, type CommitSelection, planCommit } from './plan-commit';
import { planHead } from './rewrite';
import { authorsMeant, showAuthors, stateWithCaller } from './selection';
import { indexAfterCommit, storeContents } from './shared-index';

const MOST_ATTEMPTS = 5;

export interface CommitRequest extends CommitSelection {
  message: string;
}

export interface Committed {
  commit: string;
  subject: string;
  files: SelectedCounts[];
  /** Files in which someone else has since replaced some of the committed lines. */
  overwritten: string[];
  /** Files with changes that were left out, since they are credited by timing alone. */
  unconfirmed: string[];
  /** The other authors whose changes went in by their leave. */
  allowed: { author?: string; path: string }[];
  /** The last check of these very lines, if it failed. */
  failedCheck?: CheckRecord;
}

/** Commits one author's lines on the current HEAD, and leaves all other work as it is. */
export async function commitWork(
  scope: Scope,
  caller: Caller,
  request: CommitRequest,
): Promise<Committed> {
  const state = await stateWithCaller(scope, caller);
  const [actor, authors] = [requireName(state, caller), authorsMeant(state, caller, request.by)];
  const done = await whileCommitting(scope, authors[0] ?? actor, async () => {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const result = await tryToCommit(scope, caller, request);
      if (result) return result;
    }
    throw new PairError('git', 'Nothing was committed: HEAD kept moving. Try again.');
  });
  const whose = authors[0] === actor ? '' : ` for ${showAuthors(authors)}`;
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
  request: CommitRequest,
): Promise<Committed | undefined> {
  const { repo } = scope;
  refuseDuringOperation(repo, 'Nothing was committed');
  const parent = await headAt(repo, headStamp(repo));
  // In a large repository, the plan and the index each take as long as a `git status`.
  const preparing = inBackground(
    Promise.all([planAndStore(scope, caller, request), readCommitSettings(repo)]),
  );

  return withOwnIndex(repo, parent, async (env, messageFile) => {
    const [{ entries, ...plan }, { hooks, isSigned }] = await preparing;
    const { journal, authors, parts, files, unconfirmed } = plan;
    const { message } = request;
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
      indexAfterCommit(journal, parts, pending.entries),
    ]);
    await Promise.all([waitForIndex(repo), planHead(scope, parts.flatMap(sheetsAfter), commit)]);
    refuseDuringOperation(repo, 'Nothing was committed');
    scope.signal?.throwIfAborted();
    const stage = () => writeIndexEntries(repo, staged);
    if (!(await advanceHead(repo, { parent, commit, subject }, stage))) return undefined;

    // From here on the commit stands, and the rest must be done whatever the caller wants.
    const committed = { ...scope, signal: undefined };
    const paths = [...pending.entries.keys(), ...parts.flatMap(pathsOf)];
    await recordAndTell(committed, { paths }).catch((error) =>
      scope.warn(`The journal was not told. ${toPairError(error).message}`),
    );
    await runHookAfter(committed, pending);
    const check = lastCheckOf(repo, files);
    return {
      commit,
      subject,
      files: files.map(({ summary }) => summary),
      overwritten: overwrittenIn(plan),
      unconfirmed,
      allowed: plan.allowed.map(({ author, path }) => ({ author, path })),
      failedCheck: check?.exitCode ? check : undefined,
    };
  });
}

async function planAndStore(scope: Scope, caller: Caller, request: CommitRequest) {
  const plan = await planCommit(scope, caller, request);
  const contents = plan.files.map(({ entry, with: content }) => ({ entry, content }));
  return { ...plan, entries: await storeContents(plan.journal, contents) };
}

/** The files in which the commit holds lines that others have replaced since. */
function overwrittenIn({ journal, files, authors }: CommitPlan): string[] {
  const isReplaced = ({ path, entry, without, with: committed }: SelectedFile) => {
    const { turns = [], status } = journal.summary(path) ?? {};
    if (entry.isWhole || status === 'deleted' || turns.every(madeBy(authors))) return false;
    const wordsOf = ({ lines }: Content) => wordsIn(lines.join(''));
    const written = besides(wordsOf(committed), wordsOf(without));
    return besides(written, wordsOf(contentOf(sheetOf(journal, entry)))).length > 0;
  };
  return files.filter(isReplaced).map(({ path }) => path);
}
