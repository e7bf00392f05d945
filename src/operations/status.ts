import * as z from 'zod/mini';
import { inBackground } from '../core/base/async';
import { clip } from '../core/base/format';
import { coveredBy } from '../core/base/overlap';
import { operationInProgress } from '../core/git/folders';
import { type GitStatus, readGitStatus } from '../core/git/status';
import { openDecisions } from '../core/guard/decisions';
import { pausedUntil } from '../core/guard/overrule';
import { branchOf } from '../core/journal/branches';
import { totalsByAuthor } from '../core/journal/by-author';
import { type Journal, readJournal } from '../core/journal/journal';
import { currentJournal } from '../core/recording/record';
import { LOSS_SHOWN_MS, readRecent } from '../core/state/board/queries';
import { readFolds } from '../core/state/folds/read';
import { isOpen } from '../core/state/folds/task';
import { findProblems } from '../core/state/load';
import { indexClaims } from '../core/state/model/claim';
import type { State } from '../core/state/model/state';
import { withAncestors } from '../core/state/participants/family';
import { nameOf, namesOfSession } from '../core/state/participants/identify';
import { rosterOf } from '../core/state/participants/roster';
import { observeState } from '../core/state/update';
import { readConsent } from '../core/store/consent';
import { followGit } from '../core/work/branches/follow-git';
import { type Context, defineOperation } from './operation';
import { renderStatus, type Status } from './status-text';

const RECENT_MESSAGES = 3;
const PREVIEW_LENGTH = 200;
const MOST_LOSSES_SHOWN = 100;

export const status = defineOperation({
  summary: 'Show who holds what, who changed what, and the latest messages.',
  input: z.strictObject({}),
  help: {},
  effect: 'read',
  cli: {},
  tool: {},

  async run(_input, context): Promise<Status> {
    const untracked = context.surface === 'ui' ? 'all' : 'normal';
    // Git starts first, and works while Pair's own files are read.
    const git = inBackground(readGitStatus(context.repo, { untracked, signal: context.signal }));
    await followGit(context);
    const state = await observeState(context, context.caller);
    // This may find a loss, which the rest then shows.
    const work = await readAuthors(context, state, git);
    const pair = await readPairStatus(context, state);
    const ownBranch = branchOf(
      context.repo,
      withAncestors(state, namesOfSession(state, context.caller)),
    )?.name;
    return { root: context.repo.root, ...(await git), ...work, ownBranch, ...pair };
  },

  render: (result, context) => renderStatus(result, context.now()),
});

async function readAuthors(context: Context, state: State, git: Promise<GitStatus>) {
  const journal = readJournal(context.repo);
  const mayHaveAuthors =
    journal.changedPaths().length > 0 ||
    (state.claims.length > 0 && (await git).changes.length > 0);
  if (!mayHaveAuthors) return { authors: [], onBranches: 0 };
  return authorsOfChanges(context, state, journal, git);
}

async function readPairStatus(context: Context, state: State) {
  const folds = readFolds(context.repo);
  const { messages, lost } = readRecent(context.repo, RECENT_MESSAGES, state.now);
  return {
    operation: operationInProgress(context.repo),
    you: nameOf(state, context.caller),
    ...rosterOf(state),
    messages: messages.map((message) => ({ ...message, text: clip(message.text, PREVIEW_LENGTH) })),
    lost: lost.length > 0 ? await stillLost(context, lost) : [],
    openTasks: folds.tasks.filter(isOpen).length,
    openDecisions: openDecisions(folds, state).filter(({ needsYou }) => needsYou).length,
    pausedUntil: pausedUntil(context),
    problems: [...findProblems(state), ...(await syncProblems(context))],
  };
}

/** A loss is no longer shown once the work is back, or its lines were edited, or HEAD left the branch. */
async function stillLost(context: Context, reported: string[]): Promise<string[]> {
  const { hasRecentLoss } = await import('../core/journal/lost-work');
  const paths = reported.slice(-MOST_LOSSES_SHOWN);
  const journal = await currentJournal(context, paths);
  return paths.filter((path) => hasRecentLoss(journal, path, context.now() - LOSS_SHOWN_MS));
}

async function syncProblems(context: Context): Promise<string[]> {
  if (!readConsent(context.repo).sync) return [];
  const { problem } = (await import('../core/sync/status')).syncStatus(context);
  return problem ? [`Sync: ${problem.message}`] : [];
}

/**
 * Each author's totals, without a second `git status`. Hooks and the editor keep the journal
 * current, so only claimed files can have an author that it does not know yet.
 */
async function authorsOfChanges(
  context: Context,
  state: State,
  recorded: Journal,
  git: Promise<GitStatus>,
): Promise<Pick<Status, 'authors' | 'onBranches'>> {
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
  const files = journal.summaries().filter(({ path }) => isChanged(path));
  const onBranches = files.filter(({ turns }) => turns.some(({ branch }) => branch)).length;
  return { authors: totalsByAuthor(files), onBranches };
}
