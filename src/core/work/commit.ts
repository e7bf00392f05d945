import { PairError, toPairError } from '../base/errors';
import type { Repo, Scope } from '../base/repo';
import {
  advanceHead,
  type CommitData,
  cleanMessage,
  createCommit,
  readCommit,
  readCommitSettings,
  reflogEntry,
  type StoredCommit,
  subjectOf,
} from '../git/commit';
import { refuseDuringOperation } from '../git/folders';
import { headAt, headStamp } from '../git/head';
import { withObjects } from '../git/objects';
import { isAncestor } from '../git/refs';
import { emptyTree, objectNamed } from '../git/revisions';
import { waitForIndex, writeIndexEntries } from '../git/staging';
import { ObjectWriter } from '../git/trees';
import { UNKNOWN } from '../journal/by-author';
import { madeBy } from '../journal/queries';
import { sheetOf } from '../journal/versions';
import { type Content, contentOf } from '../ownership/sheet';
import { besides, wordsIn } from '../ownership/words';
import { exclusively, recordAndTell } from '../recording/record';
import type { Caller } from '../state/model/participant';
import { recentCommits } from '../state/participants/commits';
import { readState } from '../state/update';
import { type CheckRecord, lastCheckOf } from './check-log';
import { type Pending, runHookAfter, runHooksBefore } from './commit-hooks';
import { pathsOf, type SelectedCounts, type SelectedFile, sheetsAfter } from './parts';
import { type CommitPlan, type CommitSelection, NOT_COMMITTED, planCommit } from './plan-commit';
import { planHead } from './rewrite';
import { type Authors, showAuthor } from './selection';
import { indexAfterCommit, storeContents } from './shared-index';

const MOST_ATTEMPTS = 5;

export interface CommitRequest extends CommitSelection {
  /** An amended commit may keep the one that it has. */
  message?: string;
}

export interface Committed {
  commit: string;
  subject: string;
  /** The commit that it replaces. */
  amends?: string;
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
export function commitToHead(
  scope: Scope,
  caller: Caller,
  request: CommitRequest,
  authors: Authors,
) {
  return exclusively(scope, authors[0] ?? UNKNOWN, async () => {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const result = await withObjects(scope.repo, () =>
        tryToCommit(scope, caller, request, authors),
      );
      if (result) return result;
    }
    throw new PairError('git', `${NOT_COMMITTED}: HEAD kept moving. Try again.`);
  });
}

/** Undefined when another commit landed first. */
async function tryToCommit(
  scope: Scope,
  caller: Caller,
  request: CommitRequest,
  meant: Authors,
): Promise<Committed | undefined> {
  const { repo } = scope;
  refuseDuringOperation(repo, NOT_COMMITTED);
  const head = await headAt(repo, headStamp(repo));
  const amended = request.amend ? await amendableHead(scope, caller, meant, head) : undefined;
  const [plan, { hooks, isSigned }] = await Promise.all([
    planCommit(scope, caller, request),
    readCommitSettings(repo),
  ]);
  const { journal, authors, parts } = plan;
  if ((journal.header.head ?? '') !== head) return undefined;
  const message = request.message ?? amended?.message ?? '';
  const pending: Pending = { journal, authors, hooks, message, ...(await storeTree(plan, head)) };
  await runHooksBefore(scope, pending);

  const data = await commitData(repo, pending, head, amended);
  const [commit, staged] = await Promise.all([
    createCommit(repo, data, isSigned),
    // While hooks ran, anyone may have staged something.
    plan.hasStaged || hooks.size > 0
      ? indexAfterCommit(journal, parts, pending.entries)
      : pending.entries,
  ]);
  await Promise.all([waitForIndex(repo), planHead(scope, parts.flatMap(sheetsAfter), commit)]);
  refuseDuringOperation(repo, NOT_COMMITTED);
  scope.signal?.throwIfAborted();
  const move = { from: head, to: commit, reason: reflogEntry(data, request.amend) };
  if (!(await advanceHead(repo, move, () => writeIndexEntries(repo, staged)))) return undefined;

  // From here on the commit stands, and the rest must be done whatever the caller wants.
  const committed = { ...scope, signal: undefined };
  const paths = [...pending.entries.keys(), ...parts.flatMap(pathsOf)];
  await recordAndTell(committed, { paths }).catch((error) =>
    scope.warn(`The journal was not told. ${toPairError(error).message}`),
  );
  await runHookAfter(committed, pending);
  return { commit, subject: subjectOf(data.message), amends: amended?.id, ...factsOf(plan) };
}

/** The commit that follows `tip`, or that takes the place of `amended`. */
export async function commitData(
  repo: Repo,
  { tree, message: typed }: { tree: string; message: string },
  tip: string,
  amended?: StoredCommit,
): Promise<CommitData> {
  const message = await cleanMessage(repo, typed);
  if (message === '') throw new PairError('usage', `${NOT_COMMITTED}: the message is empty.`);
  const parents = amended?.parents ?? (tip === '' ? [] : [tip]);
  return { tree, message, parents, author: amended?.author };
}

/** Only those who made a commit may amend it. One that no agent is known to have made is the person's. */
export function requireOwnCommit(caller: Caller, authors: Authors, commit: string, maker?: string) {
  if (maker === undefined ? caller.isPerson : authors.includes(maker)) return;
  const whose = maker === undefined ? 'not known to be yours' : `by ${showAuthor(maker)}`;
  throw new PairError(
    'refused',
    `${NOT_COMMITTED}: the last commit, ${commit.slice(0, 7)}, is ${whose}. Leave out --amend.`,
  );
}

async function amendableHead(scope: Scope, caller: Caller, authors: Authors, head: string) {
  const { repo } = scope;
  if (head === '') throw new PairError('not-found', `${NOT_COMMITTED}: there is none to amend.`);
  requireOwnCommit(caller, authors, head, recentCommits(readState(scope)).get(head)?.agent);
  const upstream = await objectNamed(repo, '@{upstream}', 'commit');
  if (!upstream || !(await isAncestor(repo, head, upstream))) return readCommit(repo, head);
  throw new PairError(
    'refused',
    `${NOT_COMMITTED}: ${head.slice(0, 7)} is pushed, and everyone here builds on it. Leave out --amend.`,
  );
}

/** What the caller hears of a commit that was made by this plan. */
export function factsOf(plan: CommitPlan): Omit<Committed, 'commit' | 'subject'> {
  const check = lastCheckOf(plan.journal.repo, plan.files);
  return {
    files: plan.files.map(({ summary }) => summary),
    overwritten: overwrittenIn(plan),
    unconfirmed: plan.unconfirmed,
    allowed: plan.allowed.map(({ author, path }) => ({ author, path })),
    failedCheck: check?.exitCode ? check : undefined,
  };
}

/** Stores the commit's files and its tree. */
function storeTree({ journal, files }: CommitPlan, head: string) {
  const { repo } = journal;
  return withObjects(repo, async (reader) => {
    const writer = new ObjectWriter(repo, reader, head || (await emptyTree(repo)));
    const contents = files.map(({ entry, with: content }) => ({ entry, content }));
    const entries = await storeContents(journal, contents, writer);
    const tree = await writer.tree(head, entries);
    await writer.store();
    return { tree, entries };
  });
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
