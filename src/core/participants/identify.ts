import type { State } from '../state/state';
import { MINUTE } from '../text/format';
import { firstFreeName } from './names';
import { type Caller, type Participant, PERSON, type SessionEvidence } from './participant';
import { sharesId, sharesProcess } from './session';

/** How long a participant counts as present after a call, when no process vouches for it. */
export const PRESENCE_LEASE_MS = 10 * MINUTE;

export function isPresent(participant: Participant, now: number): boolean {
  if (participant.gone !== undefined) return false;
  const { session } = participant;
  const isVouchedFor = session?.process !== undefined || (session?.lifelines.length ?? 0) > 0;
  return isVouchedFor || now - participant.lastSeen < PRESENCE_LEASE_MS;
}

/** The participants that this session has acted as, under whatever names. */
export function participantsOfSession(state: State, evidence: SessionEvidence): Participant[] {
  const byProcess = state.participants.filter(({ session }) => sharesProcess(session, evidence));
  const byId = state.participants.filter(
    ({ session, gone }) =>
      sharesId(session, evidence) &&
      // One conversation resumed in a second terminal, while the first still runs, is two sessions.
      (gone !== undefined || !session?.process || !evidence.process),
  );
  return [...new Set([...byProcess, ...byId])];
}

/** The caller's name, or the one that it would get. Undefined when it has no claim to any. */
export function nameOf(state: State, caller: Caller): string | undefined {
  if (caller.isPerson) return PERSON;
  const { name: chosen, session: evidence } = caller;
  if (!evidence) return chosen;

  const known = participantsOfSession(state, evidence).find((each) => each.chosen === chosen);
  if (known) return known.name;
  return chosen === undefined
    ? firstFreeName(evidence.host, (name) => isInUse(state, name))
    : firstFreeName(chosen, (name) => belongsToOtherSession(state, name, evidence));
}

/** A name that Pair hands out must not inherit anyone's claims. */
function isInUse(state: State, name: string): boolean {
  return (
    state.claims.some(({ agent }) => agent === name) ||
    state.participants.some((each) => each.name === name && isPresent(each, state.now))
  );
}

function belongsToOtherSession(state: State, name: string, evidence: SessionEvidence): boolean {
  const holder = state.participants.find((each) => each.name === name);
  if (!holder?.session || !isPresent(holder, state.now)) return false;
  if (participantsOfSession(state, evidence).includes(holder)) return false;
  // A shell and a bare connection with one name may well be one agent. Nothing says otherwise.
  return Boolean(holder.session.isBareConnection) === Boolean(evidence.isBareConnection);
}
