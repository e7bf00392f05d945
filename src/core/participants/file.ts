import { isObject, isString, isStringList, parseObject } from '../json';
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
    (value.session === undefined || isSession(value.session)) &&
    (value.activity === undefined || isActivity(value.activity)) &&
    [value.loan, value.waiting, value.waker].every((lease) => !lease || isLease(lease)) &&
    isStringList(value.advised ?? [])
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

function isActivity(value: unknown): boolean {
  const isCall = (call: unknown) => isObject(call) && isStringList(call.paths);
  return (
    isObject(value) &&
    isString(value.prompt ?? '') &&
    isStringList(value.elsewhere ?? []) &&
    Array.isArray(value.turns) &&
    value.turns.every(isObject) &&
    Array.isArray(value.calls) &&
    value.calls.every(isCall)
  );
}

function isLease(value: unknown): boolean {
  return isObject(value) && isProcessRef(value.process);
}
