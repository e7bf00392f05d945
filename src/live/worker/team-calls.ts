import { KINDS } from '../../core/memory/entries/format';
import { reachOf } from '../../core/messages/say';
import { readFolds } from '../../core/state/folds/read';
import { rosterOf } from '../../core/state/participants/roster';
import { readState } from '../../core/state/update';
import { syncInBackground } from '../../core/sync/background';
import { wholeDecisions } from '../../core/team/decisions';
import { findTask, withTimeline } from '../../core/team/task-steps';
import { listTasks } from '../../core/team/task-views';
import type { Context } from '../../operations/operation';

/** Of each kind, and of one entry's backlinks. Search finds the rest. */
const MOST_LISTED = 200;

const memory = () => import('../../core/memory/read');
const syncers = new Map<string, () => void>();

/** What the editor asks of a worker for tasks, decisions, memory and sync. */
export const TEAM_CALLS = {
  agenda: (context: Context) => ({
    decisions: wholeDecisions(context),
    tasks: readFolds(context.repo).tasks,
  }),
  reaches(context: Context) {
    const state = readState(context);
    return rosterOf(state).participants.map(({ name }) => [name, reachOf(state, name)] as const);
  },
  listTasks: (context: Context) => listTasks(context, { withArchived: true }),
  readTask: ({ repo }: Context, id: string) => withTimeline(repo, findTask(repo, id)),

  resolveLinks: async (context: Context, links: string[], fromFile: string) =>
    (await memory()).resolveLinks(context, links, fromFile),

  async countProposals(context: Context) {
    const { openProposals } = await import('../../core/memory/tidy');
    return (await openProposals(context)).length;
  },

  /** The entries by kind, and the superseded ones. */
  async shelves(context: Context) {
    const entries = await (await memory()).listEntries(context);
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    return [...KINDS, 'superseded' as const].flatMap((name) => {
      const own = entries.filter((each) => (each.supersededBy ? 'superseded' : each.kind) === name);
      const first = own
        .sort((a, b) => compare(a.title, b.title))
        .slice(0, MOST_LISTED)
        .map(({ links: _links, backlinks, ...entry }) => {
          return { ...entry, backlinks: backlinks.slice(0, MOST_LISTED) };
        });
      return own.length > 0 ? [{ name, count: own.length, first }] : [];
    });
  },

  /** Lasts until `stopSyncing`, or until the window closes. */
  keepSyncing({ repo }: Context) {
    const syncing = syncInBackground(repo);
    return new Promise<void>((resolve) => {
      const stop = () => {
        process.off('disconnect', stop);
        syncers.delete(repo.root);
        resolve(syncing.close());
      };
      process.on('disconnect', stop);
      syncers.set(repo.root, stop);
    });
  },

  stopSyncing: ({ repo }: Context) => syncers.get(repo.root)?.(),
};
