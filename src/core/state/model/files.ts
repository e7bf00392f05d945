import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, isString, isStringList, parseObject } from '../../base/json';
import { looksLikeRepoPath } from '../../base/paths';
import { isProcessRef } from '../../base/processes';
import type { Repo } from '../../base/repo';
import { PAIR_FOLDER } from '../../store/folders';
import type { Participant } from './participant';
import type { EditorWindow, Waiter } from './state';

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
    [value.advised, value.warned, value.stashes].every((list) => isStringList(list ?? [])) &&
    isString(value.parent ?? '') &&
    Array.isArray(value.passed ?? []) &&
    (value.allows === undefined || (Array.isArray(value.allows) && value.allows.every(hasPaths)))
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

function hasPaths(value: unknown): boolean {
  return isObject(value) && isStringList(value.paths);
}

function hasWords(value: unknown): boolean {
  return isObject(value) && isStringList(value.words);
}

function isActivity(value: unknown): boolean {
  return (
    isObject(value) &&
    isString(value.prompt ?? '') &&
    isStringList(value.elsewhere ?? []) &&
    Array.isArray(value.turns) &&
    value.turns.every(isObject) &&
    Array.isArray(value.calls) &&
    value.calls.every(hasPaths) &&
    (value.expected === undefined ||
      (Array.isArray(value.expected) && value.expected.every(hasWords)))
  );
}

function isLease(value: unknown): boolean {
  return isObject(value) && isProcessRef(value.process);
}

export const WINDOWS_FILE = 'windows.json';

/** Undefined when the file is damaged. */
export function parseWindows(text: string): EditorWindow[] | undefined {
  const windows = parseObject(text)?.windows;
  return Array.isArray(windows) && windows.every(isWindow) ? windows : undefined;
}

export function serializeWindows(windows: EditorWindow[]): string {
  return JSON.stringify({ windows });
}

function isWindow(value: unknown): value is EditorWindow {
  return (
    isObject(value) &&
    isString(value.id) &&
    isProcessRef(value.process) &&
    isStringList(value.unsaved) &&
    typeof value.unsavedUntil === 'number' &&
    (value.act === undefined || (isObject(value.act) && isStringList(value.act.paths)))
  );
}

export const QUEUE_FILE = 'queue.json';

/** Undefined when the file is damaged. */
export function parseQueue(text: string): Waiter[] | undefined {
  const queue = parseObject(text)?.queue;
  return Array.isArray(queue) && queue.every(isWaiter) ? queue : undefined;
}

export function serializeQueue(queue: Waiter[]): string {
  return JSON.stringify({ queue });
}

function isWaiter(value: unknown): value is Waiter {
  return (
    isObject(value) &&
    [value.ticket, value.agent, value.note].every(isString) &&
    Array.isArray(value.paths) &&
    value.paths.every((path) => isString(path) && looksLikeRepoPath(path)) &&
    isProcessRef(value.process) &&
    typeof value.until === 'number'
  );
}

// Sync's two files in `.pair/`. Both are caches, and neither turns anything on.

/** Who is in the other checkouts, and what they hold. */
export const REMOTE_ROSTER_FILE = 'remote.json';
/** Changes whenever the status of sync does. It is there to be watched. */
export const SYNC_STATUS_FILE = 'sync.json';

export function hasRemoteRoster(repo: Repo): boolean {
  return existsSync(join(repo.root, PAIR_FOLDER, REMOTE_ROSTER_FILE));
}
