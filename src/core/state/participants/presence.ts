import { DAY, MINUTE } from '../../base/format';
import { randomId } from '../../base/ids';
import { liveness, ownProcess } from '../../base/processes';
import {
  type CallInFlight,
  type Lease,
  type Participant,
  PERSON,
  type Turn,
} from '../model/participant';
import type { State } from '../model/state';

export type Presence = 'working' | 'idle' | 'gone';

/** How long an agent without hooks counts as working after a call. */
const UNGUARDED_LEASE_MS = 10 * MINUTE;
/** An interrupt fires no hook, so a turn with no sign of life for this long is over. */
const TURN_LEASE_MS = 5 * MINUTE;
/** A call that was interrupted or denied never gets its second hook. */
const CALL_LEASE_MS = 30 * MINUTE;
/**
 * A call counts as running for this long. An older one may have been denied or interrupted, which
 * no hook reports.
 */
export const BELIEVED_RUNNING_MS = 2 * MINUTE;
/**
 * Without a known process, a session's death cannot be seen. It counts as present for this long
 * after a hook.
 */
const GUARDED_LEASE_MS = 60 * MINUTE;

/** A process of another pid namespace, as of a container since rebuilt, is never seen to die. */
const UNSEEN_FOR_MS = DAY;

export function hasDied({ session, lastSeen }: Participant, now: number): boolean {
  const signs = [session?.process ?? [], session?.lifelines ?? []].flat().map(liveness);
  const isUnseen = signs.length > 0 && !signs.includes('alive');
  return signs.includes('dead') || (isUnseen && now - lastSeen > UNSEEN_FOR_MS);
}

export function isPresent(participant: Participant, now: number): boolean {
  const { session, gone, lastSeen, lastHook } = participant;
  if (gone !== undefined) return false;
  if (session?.process || session?.lifelines.length) return true;
  return now - lastSeen < (lastHook === undefined ? UNGUARDED_LEASE_MS : GUARDED_LEASE_MS);
}

export function callsInFlight(participant: Participant, now: number): CallInFlight[] {
  return participant.activity?.calls.filter(({ started }) => now - started < CALL_LEASE_MS) ?? [];
}

/** When the turn ended. Undefined while it still runs. */
export function endOf(participant: Participant, turn: Turn, now: number): number | undefined {
  if (turn.end !== undefined) return turn.end;
  const isAlive =
    now - participant.lastSeen < TURN_LEASE_MS || callsInFlight(participant, now).length > 0;
  return isAlive ? undefined : participant.lastSeen;
}

/** A holder that uses `pair` 0.1 has no participant record, so the times of its claims are used. */
export function presenceOf(state: State, name: string): { presence: Presence; lastSeen: number } {
  const record = state.participants.find((each) => each.name === name);
  const renewals = state.claims.filter(({ agent }) => agent === name).map((each) => each.renewed);
  const lastSeen = Math.max(record?.lastSeen ?? 0, ...renewals);
  const isGone = record ? (record.gone ?? -1) >= lastSeen : renewals.length === 0;
  if (isGone) return { presence: 'gone', lastSeen };

  if (record?.lastHook === undefined) {
    return { presence: state.now - lastSeen < UNGUARDED_LEASE_MS ? 'working' : 'idle', lastSeen };
  }
  const turn = record.activity?.turns.at(-1);
  const isInTurn = turn !== undefined && endOf(record, turn, state.now) === undefined;
  return { presence: isInTurn ? 'working' : 'idle', lastSeen };
}

/** The times at which a presence may lapse with no file changing. */
export function presenceDeadlines(state: State): number[] {
  const leases = [TURN_LEASE_MS, UNGUARDED_LEASE_MS, CALL_LEASE_MS, GUARDED_LEASE_MS];
  const present = state.participants.filter((each) => isPresent(each, state.now));
  const signs = [
    ...present.map((each) => each.lastSeen),
    ...state.claims.map((each) => each.renewed),
  ];
  return signs.flatMap((time) => leases.map((lease) => time + lease));
}

export function newLease(until: number): Lease {
  return { ticket: randomId(), process: ownProcess(), until };
}

export function isLeaseHeld(lease: Lease | undefined, now: number): boolean {
  return lease !== undefined && lease.until > now && liveness(lease.process) !== 'dead';
}

/** The other agents that are here. */
export function peersOf(state: State, agent: string): Participant[] {
  return state.participants.filter(
    (each) => each.name !== agent && each.name !== PERSON && isPresent(each, state.now),
  );
}
