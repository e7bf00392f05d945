import { isObject, isString, parseObject } from '../json';
import { isProcessRef } from '../processes';
import type { Participant } from './participant';

export const PARTICIPANTS_FILE = 'participants.json';

/** Undefined when the file is damaged. */
export function parseParticipants(text: string): Participant[] | undefined {
  const participants = parseObject(text)?.participants;
  return Array.isArray(participants) && participants.every(isParticipant)
    ? participants
    : undefined;
}

export function serializeParticipants(participants: Participant[]): string {
  return JSON.stringify({ participants });
}

function isParticipant(value: unknown): value is Participant {
  return (
    isObject(value) &&
    isString(value.name) &&
    isString(value.inbox) &&
    typeof value.joined === 'number' &&
    typeof value.lastSeen === 'number' &&
    (value.session === undefined || isSession(value.session))
  );
}

function isSession(value: unknown): boolean {
  return (
    isObject(value) &&
    isString(value.host) &&
    Array.isArray(value.ids) &&
    Array.isArray(value.lifelines) &&
    value.lifelines.every(isProcessRef) &&
    (value.process === undefined || isProcessRef(value.process))
  );
}
