import * as z from 'zod/mini';
import { inBackground } from '../core/background';
import { readRecent } from '../core/board/recent';
import { openDecisions } from '../core/decisions/open';
import { readFolds } from '../core/folds/read';
import { operationInProgress } from '../core/git/operation';
import { type GitStatus, readGitStatus } from '../core/git/status';
import { pausedUntil } from '../core/guard/overrule';
import { readJournal } from '../core/journal/journal';
import { nameOf } from '../core/participants/identify';
import { rosterOf } from '../core/participants/roster';
import { findProblems } from '../core/state/problems';
import type { State } from '../core/state/state';
import { observeState } from '../core/state/update';
import { readConsent } from '../core/store/consent';
import { isOpen } from '../core/tasks/task';
import { clip } from '../core/text/format';
import { type Context, defineOperation } from './operation';
import { renderStatus, type Status } from './status-text';

const RECENT_MESSAGES = 3;
const PREVIEW_LENGTH = 200;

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
    const state = await observeState(context, context.caller);
    // This may find a loss, which the rest then shows.
    const authors = await readAuthors(context, state, git);
    const pair = await readPairStatus(context, state);
    return { root: context.repo.root, ...(await git), authors, ...pair };
  },

  render: (result, context) => renderStatus(result, context.now()),
});

async function readAuthors(context: Context, state: State, git: Promise<GitStatus>) {
  const journal = readJournal(context.repo);
  const mayHaveAuthors =
    journal.changedPaths().length > 0 ||
    (state.claims.length > 0 && (await git).changes.length > 0);
  if (!mayHaveAuthors) return [];
  return (await import('./status-authors')).authorsOfChanges(context, state, journal, git);
}

async function readPairStatus(context: Context, state: State) {
  const folds = readFolds(context.repo);
  const { messages, lost } = readRecent(context.repo, RECENT_MESSAGES, state.now);
  return {
    operation: operationInProgress(context.repo),
    you: nameOf(state, context.caller),
    ...rosterOf(state),
    messages: messages.map((message) => ({ ...message, text: clip(message.text, PREVIEW_LENGTH) })),
    lost,
    openTasks: folds.tasks.filter(isOpen).length,
    openDecisions: openDecisions(folds, state.now).filter(({ needsYou }) => needsYou).length,
    pausedUntil: pausedUntil(context),
    problems: [...findProblems(state), ...(await syncProblems(context))],
  };
}

async function syncProblems(context: Context): Promise<string[]> {
  if (!readConsent(context.repo).sync) return [];
  const { problem } = (await import('../core/sync/status')).syncStatus(context);
  return problem ? [`Sync: ${problem.message}`] : [];
}
