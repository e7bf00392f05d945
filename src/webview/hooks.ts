import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { PairError } from '../core/base/errors';
import { MINUTE } from '../core/base/format';
import type { BoardEvent } from '../core/state/board/event';
import { coalesced } from '../live/coalesced';
import { listen, request } from './connection';
import type { Look } from './looks';
import type { Answer, Input, RequestName, Session, Topic } from './protocol';

/** What every panel can reach. */
export interface Page {
  session: Session;
  looks: Map<string, Look>;
  /** Moves on twice a minute, for ages. */
  now: number;
  /** Opens the file in the editor, or its changes in a browser. */
  open(path: string, line?: number): void;
  /** The last call of `compose`. */
  composing?: { event?: BoardEvent };
  /** Puts the cursor in the composer, to answer `event` if there is one. */
  compose(event?: BoardEvent): void;
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  const page = useContext(PageContext);
  if (!page) throw new Error('A panel was rendered outside the app.');
  return page;
}

/** Runs `load` now and after each change of the topics, never twice at once. */
export function follow(topics: Topic[], load: (isOver: () => boolean) => Promise<void>) {
  let isOver = false;
  const reload = coalesced(async () => (isOver ? undefined : load(() => isOver)));
  const stopListening = listen((message) => {
    if (message.type === 'changed' && topics.includes(message.topic)) void reload();
  });
  void reload();
  const stop = () => {
    isOver = true;
    stopListening();
  };
  return { reload, stop };
}

/** An operation's result, kept current. */
export function useAnswer<Name extends RequestName>(
  name: Name,
  input: Input<Name>,
  topics: Topic[],
  /** Asks again when this changes, for a result that time alone can change. */
  tick?: number,
): { answer?: Answer<Name>; error?: string } {
  const { root } = usePage().session;
  const [outcome, setOutcome] = useState<{
    answer?: Answer<Name>;
    error?: string;
    question?: string;
  }>({});
  const question = JSON.stringify([root, name, input]);
  useEffect(
    () =>
      follow(topics, async (isOver) => {
        try {
          const answer = await request(root, name, input);
          if (!isOver()) setOutcome({ answer, question });
        } catch (failure) {
          const { code, message: error } = failure as PairError;
          // While the line is down the last answer stays, and so does what was typed into its forms.
          const isKept = (last: typeof outcome) => code === 'timeout' && last.question === question;
          if (!isOver()) setOutcome((last) => (isKept(last) ? { ...last, error } : { error }));
        }
      }).stop,
    [question, topics.join(), tick],
  );
  return outcome;
}

export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE / 2);
    return () => clearInterval(timer);
  }, []);
  return now;
}

const TYPING_PAUSE_MS = 150;

/** The text without outer space, once the typing has paused. */
export function useSettled(typed: string): string {
  const [settled, setSettled] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return settled;
}
