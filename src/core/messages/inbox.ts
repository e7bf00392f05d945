import type { Repo } from '../base/repo';
import { operationInProgress } from '../git/folders';
import { type BoardEvent, isMessage, isSpeech } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { type Participant, PERSON } from '../state/model/participant';

const MOST_PER_DELIVERY = 12;
/** Hosts pass on about 10,000 characters of a hook's answer. */
const DELIVERY_BYTES = 6000;

const KINDS_FOR_EVERYONE = ['question', 'blocker', 'done'];

const MAY_BE_FOR_SOMEONE = /"(to|question|blocker|done|human)"|@/;

export interface Inbox {
  messages: BoardEvent[];
  /** The cursor after these messages. */
  cursor: string;
  more: boolean;
  /** How much of the board had to be read. */
  bytesRead: number;
}

/** `pair` 0.1 cannot address a message, so a mention counts too. */
function isAddressedTo(name: string, event: BoardEvent): boolean {
  if (event.to !== undefined) return event.to === name;
  if (!isMessage(event) || !event.text.includes(`@${name}`)) return false;
  const mentions = event.text.match(/(?<!\w)@[\p{L}\p{N}_-]+([.@][\p{L}\p{N}_-]+)*/gu);
  return mentions?.includes(`@${name}`) ?? false;
}

function isPersonToEveryone(event: BoardEvent): boolean {
  return event.agent === PERSON && event.to === undefined && isMessage(event);
}

function isFor(participant: Participant, event: BoardEvent): boolean {
  if (event.agent === participant.name) return false;
  const isNewBearer = participant.chosen === undefined && Date.parse(event.ts) < participant.joined;
  if (event.isForBearer && isNewBearer) return false;
  if (isAddressedTo(participant.name, event)) return true;
  const isForEveryone =
    isPersonToEveryone(event) ||
    (event.to === undefined && KINDS_FOR_EVERYONE.includes(event.kind));
  return isForEveryone && Date.parse(event.ts) >= participant.joined;
}

/** A notice about a merge or rebase that has ended would only mislead. */
function isOutdated(repo: Repo, { data }: BoardEvent): boolean {
  return data?.during !== undefined && data.during !== operationInProgress(repo);
}

/** A wake costs a turn. Notices, and agents' news for everyone, wait for the next one. */
export function isWorthWaking(name: string, event: BoardEvent): boolean {
  if (event.kind === 'question' && event.to === undefined) return true;
  return isPersonToEveryone(event) || (isSpeech(event) && isAddressedTo(name, event));
}

/** The messages for a participant after `cursor`. It marks nothing as read. */
export function readInbox(repo: Repo, participant: Participant, cursor = participant.inbox): Inbox {
  return readBoard(repo, (board) => {
    const from = board.offsetOf(cursor) ?? 0;
    const messages: BoardEvent[] = [];
    const upTo = (offset: number): Inbox => ({
      messages,
      cursor: board.cursorAt(offset),
      more: offset < board.end,
      bytesRead: offset - from,
    });

    let bytes = 0;
    for (const { event, start, end } of board.forwards(from, MAY_BE_FOR_SOMEONE)) {
      if (!isFor(participant, event) || isOutdated(repo, event)) continue;
      bytes += end - start;
      const isFull = messages.length === MOST_PER_DELIVERY || bytes > DELIVERY_BYTES;
      if (isFull && messages.length > 0) return upTo(start);
      messages.push(event);
    }
    return upTo(board.end);
  });
}
