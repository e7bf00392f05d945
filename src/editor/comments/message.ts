import { clip } from '../../core/base/format';
import { isObject, isString } from '../../core/base/json';
import type { Message } from '../../core/messages/say';
import type { BoardEvent } from '../../core/state/board/event';
import { PERSON } from '../../core/state/model/participant';

const MOST_QUOTED_LINES = 12;
const QUOTED_LINE_LENGTH = 160;
const MOST_SHOWN = 16_000;

/** Where a comment belongs. Lines are the working file's, and count from 1. */
export interface Anchor {
  /** The same on each message of one thread's start, when it goes to several authors. */
  thread: string;
  path: string;
  first: number;
  last: number;
}

/** The lines that the person selected. */
interface Selected {
  lines: string[];
  /** They are from a side of a diff, and the working file has others in their place. */
  isOutdated: boolean;
}

/** A comment as its recipient reads it: the place, a bounded quote, and the person's words. */
export function commentMessage(
  anchor: Anchor,
  { lines, isOutdated }: Selected,
  words: string,
): Message {
  const { path, first, last } = anchor;
  const quote = lines.slice(0, MOST_QUOTED_LINES).map((line) => clip(line, QUOTED_LINE_LENGTH));
  if (lines.length > quote.length) quote.push(`… ${lines.length - quote.length} more lines`);
  const place = `${isOutdated ? 'what used to be at ' : ''}${path}:${first}${last > first ? `-${last}` : ''}`;
  // Indented, so that no quoted line can end the block as it could a fence.
  const block = quote.map((line) => `    ${line}`).join('\n');
  const text = `Comment on ${place}\n\n${block}\n\n${words}`;
  return { kind: 'question', text, refs: [path], data: { comment: { ...anchor } } };
}

export function anchorOf({ agent, data }: BoardEvent): Anchor | undefined {
  const { thread, path, first, last } = isObject(data?.comment)
    ? data.comment
    : ({} as Record<string, unknown>);
  const isValid = agent === PERSON && isString(thread) && isString(path);
  return isValid && isLine(first) && isLine(last) ? { thread, path, first, last } : undefined;
}

function isLine(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) > 0;
}

/** What a thread shows of a message's whole text: all but the place and the quote. */
export function wordsOf(event: BoardEvent, text: string): string {
  const words = anchorOf(event) ? text.split('\n\n').slice(2).join('\n\n') : text;
  return clip(words, MOST_SHOWN);
}
