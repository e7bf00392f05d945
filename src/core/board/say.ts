import { checkForLoop } from '../delivery/loop';
import { type Reach, reachOf } from '../delivery/reach';
import { PairError } from '../errors';
import { knownName } from '../participants/identify';
import { join } from '../participants/join';
import type { Caller } from '../participants/participant';
import type { Scope } from '../scope';
import { updateState } from '../state/update';
import { clip } from '../text/format';
import { word } from '../text/safe';
import { prepareBody } from './body';
import type { BoardEvent, EventDraft, MessageKind } from './event';
import { readBoard } from './reader';

export interface Message extends Pick<EventDraft, 'text' | 'refs' | 'to' | 'replyTo' | 'data'> {
  kind: MessageKind;
  /** Absolute paths of files to attach. */
  attach?: string[];
}

export interface Said extends BoardEvent {
  /** Present when the message has a recipient. */
  reach?: Reach;
}

export async function say(scope: Scope, caller: Caller, message: Message): Promise<Said> {
  const { attach, ...fields } = message;
  if (message.text.trim() === '') throw new PairError('usage', 'The message is empty.');
  const answered = message.replyTo === undefined ? undefined : findEvent(scope, message.replyTo);
  const body = await prepareBody(scope.repo, message.text, attach);

  return updateState(scope, (draft) => {
    const { name } = join(draft, caller);
    const otherSide = answered?.agent === name ? answered.to : answered?.agent;
    const to = message.to === undefined ? otherSide : knownName(draft, message.to);
    const event = draft.post({ agent: name, ...fields, ...body, to });
    if (!caller.isPerson) checkForLoop(draft);
    return { ...event, reach: to === undefined ? undefined : reachOf(draft, to) };
  });
}

function findEvent(scope: Scope, id: string): BoardEvent {
  const event = readBoard(scope.repo, (board) => board.find(id));
  if (event) return event;
  throw new PairError('not-found', `The board has no event ${word(clip(id, 40))} to reply to.`);
}
