import type { Participant } from '../participants/participant';
import type { Repo } from '../repo/find';
import { type BoardEvent, isMessage } from './event';
import { readBoard } from './reader';

const MOST_PER_DELIVERY = 20;
const DELIVERY_BYTES = 8000;
/** How far back a newcomer looks for messages that were sent to its name before it came. */
const LOOK_BACK_BYTES = 64 * 1024;
const KINDS_FOR_EVERYONE = ['question', 'blocker', 'done'];

export interface Delivery {
  messages: BoardEvent[];
  /** The inbox cursor after these messages. */
  cursor: string;
  more: boolean;
}

/** `pair` 0.1 cannot address a message, so a mention counts too. */
function isAddressedTo(name: string, event: BoardEvent): boolean {
  if (event.agent === name) return false;
  if (event.to !== undefined) return event.to === name;
  if (!isMessage(event) || !event.text.includes(`@${name}`)) return false;
  const mentions = event.text.match(/(?<!\w)@[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*/gu);
  return mentions?.includes(`@${name}`) ?? false;
}

function isFor(participant: Participant, event: BoardEvent): boolean {
  if (isAddressedTo(participant.name, event)) return true;
  const isForEveryone = event.to === undefined && KINDS_FOR_EVERYONE.includes(event.kind);
  const isFromOther = event.agent !== participant.name;
  return isForEveryone && isFromOther && Date.parse(event.ts) >= participant.joined;
}

/** Where the inbox of a participant that joins now begins. */
export function newInbox(repo: Repo): string {
  return readBoard(repo, (board) => board.cursorAt(board.offsetBack(LOOK_BACK_BYTES)));
}

/** The messages for a participant after `cursor`. It marks nothing as read. */
export function readInbox(repo: Repo, participant: Participant, cursor: string): Delivery {
  return readBoard(repo, (board) => {
    const messages: BoardEvent[] = [];
    let bytes = 0;
    for (const { event, start, end } of board.forwards(board.offsetOf(cursor) ?? 0)) {
      if (!isFor(participant, event)) continue;
      bytes += end - start;
      const isFull = messages.length === MOST_PER_DELIVERY || bytes > DELIVERY_BYTES;
      if (isFull && messages.length > 0) {
        return { messages, cursor: board.cursorAt(start), more: true };
      }
      messages.push(event);
    }
    return { messages, cursor: board.cursorAt(board.end), more: false };
  });
}
