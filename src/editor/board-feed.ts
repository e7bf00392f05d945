import { MINUTE } from '../core/base/format';
import type { BoardEvent } from '../core/state/board/event';
import { readPage } from '../core/state/board/queries';
import { coalesced } from '../live/coalesced';
import type { Pair } from './pair';
import type { Repository } from './repository';

const MOST_AT_ONCE = 200;

interface Feed {
  matches(event: BoardEvent): boolean;
  /** Events this close together are handed over together. */
  burstMs: number;
  /** Gets at least one. The feed does not wait for it, and a failure is shown. */
  onEvents(repository: Repository, events: BoardEvent[]): unknown;
}

/** Hands over the events that arrive on any repository's board while the window is open. */
export function followBoards(pair: Pair, { matches, burstMs, onEvents }: Feed): void {
  const { repositories } = pair;
  const readers = new WeakMap<Repository, () => Promise<void>>();

  function follow(repository: Repository): void {
    const oldest = Date.now() - MINUTE;
    let since = readPage(repository.context, { limit: 1 }).cursor;
    const readNew = async () => {
      const page = readPage(repository.context, {
        since,
        limit: MOST_AT_ONCE,
        // A board that was replaced is read from its start.
        matches: (event) => Date.parse(event.ts) >= oldest && matches(event),
      });
      since = page.cursor;
      if (page.more) readOn(repository);
      if (page.events.length > 0) void pair.attempt(() => onEvents(repository, page.events));
    };
    readers.set(repository, coalesced(readNew, burstMs));
  }

  const readOn = (repository: Repository) =>
    pair.inBackground(() => (readers.get(repository) ?? (() => follow(repository)))());
  pair.own(
    repositories.onDidChangeList(() => repositories.all.forEach(readOn)),
    repositories.onDidChange(({ repository, topic }) => topic === 'board' && readOn(repository)),
  );
}

/** Those of the events that no other window of this editor announces. */
export async function toAnnounce(pair: Pair, { repo }: Repository, events: BoardEvent[]) {
  const { takeForThisWindow } = await import('./once');
  // A message is on the board of each worktree, and has its first stamp on all of them.
  const keyOf = ({ id, ts, source, stamp }: BoardEvent) => {
    const { origin = repo.root, seq = id } = source ?? stamp ?? {};
    return JSON.stringify([origin, seq, ts]);
  };
  return takeForThisWindow(pair, events, keyOf);
}
