import { useEffect, useRef, useState } from 'preact/hooks';
import type { BoardEvent } from '../../core/state/board/event';
import { request } from '../connection';
import { follow, usePage } from '../hooks';
import type { Answer } from '../protocol';

const PAGE = 50;
const CATCH_UP = 200;
/** A reader who is at the end goes back to one page past this, so that a day's run stays light. */
const MOST_KEPT = 500;
/** One who has scrolled back gets no new events past this, until they return to the end. */
const MOST_WHILE_READING = 1000;

interface Feed {
  /** Oldest first. Undefined until the first page has come. */
  events?: BoardEvent[];
  /** Absent at the beginning of the board. */
  loadEarlier?(): void;
  error?: string;
}

/** The board's newest events that match the filter, followed live. */
export function useFeed(filter: string, isAtEnd: boolean): Feed {
  const { root } = usePage().session;
  const [feed, setFeed] = useState<Feed>({});
  const mayDropEarlier = useRef(isAtEnd);
  mayDropEarlier.current = isAtEnd;
  const catchUp = useRef(() => {});
  useEffect(() => {
    if (isAtEnd) catchUp.current();
  }, [isAtEnd]);

  useEffect(() => {
    let held: Answer<'board'> | undefined;
    let isStopped = false;
    const read = (query: { limit?: number; since?: string; before?: string }) =>
      request(root, 'board', { limit: PAGE, filter, ...query });

    /** One request looks through only so much of the board, and may find nothing. */
    async function readBack(before?: string): Promise<Answer<'board'>> {
      let page = await read({ before });
      while (page.earlier && page.events.length < PAGE && filter && !isStopped) {
        const { events, earlier } = await read({
          before: page.earlier,
          limit: PAGE - page.events.length,
        });
        page = { ...page, earlier, events: [...events, ...page.events] };
      }
      return page;
    }

    async function readOn(): Promise<void> {
      if (!mayDropEarlier.current && (held?.events.length ?? 0) > MOST_WHILE_READING) return;
      const page = held && (await read({ since: held.cursor, limit: CATCH_UP }));
      const isTooMany = page?.more || (held?.events.length ?? 0) > MOST_KEPT;
      if (!held || !page || page.restarted || (isTooMany && mayDropEarlier.current)) {
        held = await readBack();
        return;
      }
      held = { ...held, cursor: page.cursor, events: [...held.events, ...page.events] };
      if (page.more) await readOn();
    }

    async function readEarlier(before: string): Promise<void> {
      const { events, earlier } = await readBack(before);
      if (held?.earlier === before)
        held = { ...held, earlier, events: [...events, ...held.events] };
    }

    async function show(reading: Promise<void>, isOver: () => boolean): Promise<void> {
      const error = await reading.then(
        () => undefined,
        ({ message }: Error) => message,
      );
      if (isOver()) return;
      const before = held?.earlier;
      const loadEarlier = before ? () => void show(readEarlier(before), isOver) : undefined;
      setFeed({ events: held?.events, loadEarlier, error });
    }

    const { reload, stop } = follow(['board'], (isOver) => show(readOn(), isOver));
    catchUp.current = reload;
    return () => {
      isStopped = true;
      stop();
    };
  }, [root, filter]);

  return feed;
}
