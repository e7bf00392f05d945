import { PairError } from '../base/errors';
import { clip } from '../base/format';
import type { Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { prepareBody } from '../state/board/attachments';
import type { BoardEvent, EventDraft, MessageKind } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { readFolds } from '../state/folds/read';
import { type Caller, isRemoteName, PAIR_ITSELF, PERSON } from '../state/model/participant';
import type { State } from '../state/model/state';
import { absentNamed } from '../state/participants/absent';
import { heirOf } from '../state/participants/family';
import { knownName, participantNamed } from '../state/participants/identify';
import { join } from '../state/participants/join';
import { isLeaseHeld, presenceOf } from '../state/participants/presence';
import { namesElsewhere, placeOf } from '../state/participants/worktrees';
import { updateState } from '../state/update';
import { readConsent } from '../store/consent';
import { checkForLoop, isWakingPaused } from './loop';

export interface Message extends Pick<EventDraft, 'text' | 'refs' | 'to' | 'replyTo' | 'data'> {
  kind: MessageKind;
  /** Absolute paths of files to attach. */
  attach?: string[];
}

export interface Said extends BoardEvent {
  /** Present when the message has a recipient. */
  reach?: Reach;
  /** Who gets a message of the person's to everyone. */
  everyone?: { name: string; reach: Reach }[];
}

export async function say(scope: Scope, caller: Caller, message: Message): Promise<Said> {
  const { attach, ...fields } = message;
  if (message.text.trim() === '') throw new PairError('usage', 'The message is empty.');
  const answered = message.replyTo === undefined ? undefined : findEvent(scope, message.replyTo);
  const body = await prepareBody(scope.repo, message.text, attach);

  const said = await updateState(scope, (draft): Said => {
    const { name } = join(draft, caller);
    const otherSide = answered?.agent === name ? answered.to : answered?.agent;
    const listener = otherSide === PAIR_ITSELF ? undefined : otherSide;
    const named = message.to === undefined ? listener : knownName(draft, message.to);
    const to = named && heirOf(placeOf(draft, named), named);
    const event = draft.post({ agent: name, ...fields, ...body, to });
    if (!caller.isPerson) checkForLoop(draft);
    if (to !== undefined) return { ...event, reach: reachOf(draft, to) };
    return caller.isPerson ? { ...event, everyone: everyoneIn(draft) } : event;
  });
  if (said.everyone?.length === 0) scope.warn('No agent is here now. It stays on the board.');
  return said;
}

/** Also agents without hooks that have been silent for a while, since they may well call again. */
function everyoneIn(state: State): Said['everyone'] {
  const here = state.participants.filter(({ name, gone }) => name !== PERSON && gone === undefined);
  const names = new Set([...here.map(({ name }) => name), ...namesElsewhere(state)]);
  return [...names].map((name) => ({ name, reach: reachOf(state, name) }));
}

function findEvent(scope: Scope, id: string): BoardEvent {
  const event = readBoard(scope.repo, (board) => board.find(id));
  if (event) return event;
  throw new PairError('not-found', `The board has no event ${word(clip(id, 40))} to reply to.`);
}

const REACHES = {
  waiting: 'is waiting, and gets it now',
  working: 'is working, and gets it with its next tool call',
  unguarded: 'gets it the next time it calls Pair',
  woken: 'is idle, and is being woken',
  paused: 'is idle, and waking is paused until the person answers',
  idle: 'is idle and cannot be woken, so it gets it with its next turn',
  gone: 'is gone, and gets it only if it comes back',
  unknown: 'is not a participant so far, and gets it on joining',
  remote: 'is in another checkout, and gets it with the next sync',
  unsynced: 'is in another checkout, and will not get it: sync is off',
  editor: 'has the editor open',
  away: 'has no editor open, and will see it in pair status',
};

/** How a message gets to its recipient. */
export type Reach = keyof typeof REACHES;

export function reachOf(state: State, name: string): Reach {
  if (name === PERSON) return state.windows.length > 0 ? 'editor' : 'away';
  if (isRemoteName(name)) return readConsent(state.repo).sync ? 'remote' : 'unsynced';
  const place = placeOf(state, name);
  const participant = participantNamed(place, name);
  const { presence } = presenceOf(place, name);
  if (presence === 'gone') return (participant ?? absentNamed(place, name)) ? 'gone' : 'unknown';
  if (isLeaseHeld(participant?.waiting, state.now)) return 'waiting';
  if (participant?.lastHook === undefined) return 'unguarded';
  if (presence === 'working') return 'working';
  if (!isLeaseHeld(participant.waker, state.now)) return 'idle';
  return isWakingPaused(readFolds(place.repo)) ? 'paused' : 'woken';
}

export function describeReach(name: string, reach: Reach): string {
  return `${word(name)} ${REACHES[reach]}.`;
}
