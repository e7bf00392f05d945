import { DAY } from '../../base/format';
import { readJournal } from '../../journal/journal';
import { pairFileReader } from '../../store/folders';
import { readSnapshots } from '../../store/snapshots';
import type { Transaction } from '../../store/transaction';
import { parseParticipants, serializeParticipants } from '../model/files';
import { type Participant, PERSON } from '../model/participant';
import type { Draft, State } from '../model/state';
import { isPresent } from './presence';

// Every call reads the participants, so their number must not grow with the checkout's age. Those
// who left nothing behind move to a file that is read only for a name that is not among the others.

export const FORGET_AFTER_MS = 30 * DAY;
export const MOST_REMEMBERED = 200;

const ABSENT_FILE = 'absent.json';
const MOST_AT_HAND = 8;

/** A damaged file only makes them newcomers, should they return. */
function readAbsent({ repo, now }: State): Participant[] {
  const stored = parseParticipants(pairFileReader(repo)(ABSENT_FILE) ?? '') ?? [];
  return stored.filter(({ lastSeen }) => now - lastSeen <= FORGET_AFTER_MS);
}

/** The record that was set aside under this name. One in the state is newer. */
export function absentNamed(state: State, name: string): Participant | undefined {
  return readAbsent(state).find((each) => each.name === name);
}

/** Sets aside all but the latest few of those who are absent and hold nothing. */
export function setAsideAbsent(draft: Draft, transaction: Transaction): void {
  const { participants, claims, now } = draft;
  if (participants.length <= MOST_AT_HAND) return;
  const needed = new Set([
    PERSON,
    ...claims.map(({ agent }) => agent),
    ...participants.map(({ parent }) => parent),
  ]);
  const surplus = participants
    .filter(({ name, parent, keepsName }) => !needed.has(name) && !parent && !keepsName)
    .filter((each) => !isPresent(each, now) && !each.allows?.some(({ until }) => until > now))
    .sort((a, b) => b.lastSeen - a.lastSeen)
    .slice(MOST_AT_HAND);
  if (surplus.length === 0) return;

  // An agent that never said that it had gone keeps its touches, also those that are yet to be recorded.
  const isAllRecorded = readSnapshots(draft.repo).length === 0;
  const journal = readJournal(draft.repo);
  for (const each of surplus) if (journal.hasAuthor(each.name)) each.keepsName = true;
  const moved = surplus.filter(
    ({ keepsName, gone }) => !keepsName && (isAllRecorded || gone !== undefined),
  );
  if (moved.length === 0) return;

  const names = new Set(participants.map(({ name }) => name));
  const absent = [...moved, ...readAbsent(draft).filter(({ name }) => !names.has(name))];
  transaction.write(ABSENT_FILE, serializeParticipants(absent.slice(0, MOST_REMEMBERED)));
  draft.participants = participants.filter((each) => !moved.includes(each));
}
