import { KINDS } from '../../../core/memory/kinds';
import { listEntries, resolveLinks } from '../../../core/memory/read';
import { openProposals } from '../../../core/memory/tidy-decisions';
import { syncInBackground } from '../../../core/sync/background';
import type { Context } from '../../../operations/operation';
import { perform } from '../../../operations/perform';
import type { OperationName } from '../../../operations/table';
import { TEAM_LIMITS } from '../limits';

const syncers = new Map<string, () => void>();

/** What may take long, and so never runs on the extension host's thread. */
export const JOBS = {
  perform: (context: Context, name: OperationName, input: unknown): Promise<unknown> =>
    perform(name, input as never, context),

  resolveLinks,

  countProposals: async (context: Context) => (await openProposals(context)).length,

  /** The entries by kind, and the superseded ones. Only the start of a long list is sent back. */
  async shelves(context: Context) {
    const entries = await listEntries(context);
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    return [...KINDS, 'superseded' as const].flatMap((name) => {
      const own = entries.filter((each) => (each.supersededBy ? 'superseded' : each.kind) === name);
      const first = own
        .sort((a, b) => compare(a.title, b.title))
        .slice(0, TEAM_LIMITS.entriesListed)
        .map(({ links: _links, backlinks, ...entry }) => {
          return { ...entry, backlinks: backlinks.slice(0, TEAM_LIMITS.entriesListed) };
        });
      return own.length > 0 ? [{ name, count: own.length, first }] : [];
    });
  },

  /** Lasts until `stopSyncing`, and so keeps its thread alive. */
  keepSyncing({ repo }: Context) {
    const syncing = syncInBackground(repo);
    return new Promise<void>((resolve) => syncers.set(repo.root, () => resolve(syncing.close())));
  },

  stopSyncing({ repo }: Context) {
    syncers.get(repo.root)?.();
    syncers.delete(repo.root);
  },

  /** The hosts whose hooks are in place, and have been seen to fire. */
  async hookedHosts(context: Context) {
    const { hosts } = await (await import('../../../hosts/setup/setup')).diagnose(context);
    return hosts.flatMap(({ name, isWired, lastHook }) => (isWired && lastHook ? [name] : []));
  },
};
