import type { Repo } from '../repo/find';
import { type BoardEvent, isMessage } from './event';
import { readBoard } from './reader';

/** A long run of automatic events must not make the search for messages long too. */
const MOST_EVENTS_READ = 50;

/** The last few messages, oldest first. */
export function recentMessages(repo: Repo, count: number): BoardEvent[] {
  return readBoard(repo, (board) => {
    const messages: BoardEvent[] = [];
    let read = 0;
    for (const { event } of board.backwards()) {
      if (isMessage(event)) messages.unshift(event);
      if (messages.length === count || ++read === MOST_EVENTS_READ) break;
    }
    return messages;
  });
}
