import { PairError } from '../errors';
import { LIMITS } from '../limits';
import { join } from '../participants/join';
import { type Caller, PERSON } from '../participants/participant';
import type { Scope } from '../scope';
import type { Draft } from '../state/state';
import { updateState } from '../state/update';
import { clip } from '../text/format';
import { word } from '../text/safe';
import type { BoardEvent, MessageKind } from './event';
import { readBoard } from './reader';

export interface Message {
  text: string;
  kind: MessageKind;
  refs: string[];
  to?: string;
  replyTo?: string;
}

export async function say(scope: Scope, caller: Caller, message: Message): Promise<BoardEvent> {
  checkText(message.text);
  const answered = message.replyTo === undefined ? undefined : findEvent(scope, message.replyTo);

  const { event, isKnown } = await updateState(scope, (draft) => {
    const { name } = join(draft, caller);
    const known = message.to === undefined ? undefined : knownName(draft, message.to);
    const otherSide = answered?.agent === name ? answered.to : answered?.agent;
    return {
      event: draft.post({ agent: name, ...message, to: known ?? message.to ?? otherSide }),
      isKnown: message.to === undefined || known !== undefined,
    };
  });
  if (!isKnown) scope.warn(`No participant is called ${word(event.to ?? '')} so far.`);
  return event;
}

function checkText(text: string): void {
  if (text.trim() === '') throw new PairError('usage', 'The message is empty.');
  const bytes = Buffer.byteLength(text);
  if (bytes <= LIMITS.messageBytes) return;
  throw new PairError(
    'limit',
    `The message has ${bytes} bytes and the limit is ${LIMITS.messageBytes}. Put it in a file and refer to that.`,
  );
}

function findEvent(scope: Scope, id: string): BoardEvent {
  const event = readBoard(scope.repo, (board) => board.find(id));
  if (event) return event;
  throw new PairError('not-found', `The board has no event ${word(clip(id, 40))} to reply to.`);
}

function knownName(draft: Draft, typed: string): string | undefined {
  const names = [
    PERSON,
    ...draft.participants.map(({ name }) => name),
    ...draft.claims.map(({ agent }) => agent),
  ];
  if (names.includes(typed)) return typed;
  return names.find((name) => name.toLowerCase() === typed.toLowerCase());
}
