import { isObject } from '../json';
import type { Repo } from '../repo/find';
import { HOUR } from '../text/format';
import { type BoardEvent, isMessage } from './event';
import { readBoard } from './reader';

/** A long run of automatic events must not make the search for messages long too. */
const MOST_EVENTS_READ = 50;

export interface Recent {
  /** The last few, oldest first. */
  messages: BoardEvent[];
  /** The paths in which work was overwritten within the hour, and not restored since. */
  lost: string[];
}

export function readRecent(repo: Repo, count: number, now: number): Recent {
  const events = readBoard(repo, (board) => board.latest(MOST_EVENTS_READ)).reverse();
  const lost = new Set<string>();
  for (const event of events) {
    const isNews = isLossForPerson(event) && now - Date.parse(event.ts) < HOUR;
    for (const path of event.refs) {
      if (isNews) lost.add(path);
      if (event.kind === 'restore') lost.delete(path);
    }
  }
  return { messages: events.filter(isMessage).slice(-count), lost: [...lost] };
}

/** A loss that nobody plainly meant. */
export function isLossForPerson({ kind, data }: BoardEvent): boolean {
  return kind === 'loss' && isObject(data?.loss) && data.loss.forPerson === true;
}
