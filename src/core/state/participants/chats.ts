import { HOUR } from '../../base/format';
import { isSameProcess } from '../../base/processes';
import type { Participant } from '../model/participant';
import type { State } from '../model/state';
import { subagentsOf } from './family';
import { endOf } from './presence';

// In an editor, people start a chat for each task and close none. A chat that had finished when they
// started another in the same window counts as left for that one, until it is prompted again.

const ABANDONED_AFTER_MS = HOUR;

/** When its last turn ended. Undefined while it, a subagent of it or a background command works. */
function finishedAt(state: State, chat: Participant): number | undefined {
  const { isChat, chosen, parent, gone, activity, name } = chat;
  // Under a chosen name, a chat has a role and may be waiting for its turn in it.
  if (chosen !== undefined) return undefined;
  if (!isChat || parent !== undefined || gone !== undefined || !activity) return undefined;
  const isBusy =
    (activity.backgroundUntil ?? 0) > state.now ||
    subagentsOf(state, [name]).some((each) => each.gone === undefined);
  const turn = activity.turns.at(-1);
  if (isBusy) return undefined;
  return turn ? endOf(chat, turn, state.now) : chat.lastSeen;
}

function shareWindow({ session: a }: Participant, { session: b }: Participant): boolean {
  if (!a || !b || a.host !== b.host) return false;
  const isUnknown = a.lifelines.length === 0 || b.lifelines.length === 0;
  return (
    isUnknown || a.lifelines.some((one) => b.lifelines.some((other) => isSameProcess(one, other)))
  );
}

/** The finished chats that the person left for this one. */
export function chatsLeftFor(state: State, chat: Participant): Participant[] {
  if (!chat.isChat || chat.parent !== undefined) return [];

  return state.participants.filter(
    (each) =>
      each !== chat &&
      (finishedAt(state, each) ?? Infinity) <= chat.joined &&
      shareWindow(each, chat),
  );
}

/** Those that were left long ago. */
export function abandonedChats(state: State): Participant[] {
  const isStale = (chat: Participant) =>
    state.now - (finishedAt(state, chat) ?? state.now) > ABANDONED_AFTER_MS;
  if (!state.participants.some(isStale)) return [];
  return [...new Set(state.participants.flatMap((chat) => chatsLeftFor(state, chat)))].filter(
    isStale,
  );
}
