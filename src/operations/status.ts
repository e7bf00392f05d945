import * as z from 'zod/mini';
import { readRecent } from '../core/board/recent';
import { openDecisions } from '../core/decisions/open';
import { readFolds } from '../core/folds/read';
import { readGitStatus } from '../core/git/status';
import { pausedUntil } from '../core/guard/overrule';
import { nameOf } from '../core/participants/identify';
import { rosterOf } from '../core/participants/roster';
import { findProblems } from '../core/state/problems';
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
    const [git, { state, ...pair }] = await Promise.all([
      readGitStatus(context.repo, { untracked, signal: context.signal }),
      readPairStatus(context),
    ]);
    const mayHaveAuthors =
      git.changes.length > 0 && state.participants.length + state.claims.length > 0;
    const authors = mayHaveAuthors
      ? await (await import('./status-authors')).authorsOfChanges(context, state, git.changes)
      : [];
    return { root: context.repo.root, ...git, authors, ...pair };
  },

  render: (result, context) => renderStatus(result, context.now()),
});

async function readPairStatus(context: Context) {
  const state = await observeState(context, context.caller);
  const folds = readFolds(context.repo);
  const { messages, lost } = readRecent(context.repo, RECENT_MESSAGES, state.now);
  return {
    state,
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
