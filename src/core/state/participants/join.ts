import type { Repo } from '../../base/repo';
import { readBoard } from '../board/reader';
import { renewalInterval } from '../model/config';
import type { Caller, Participant } from '../model/participant';
import type { Draft } from '../model/state';
import { absentNamed } from './absent';
import {
  participantNamed,
  participantsOfSession,
  recordElsewhere,
  requireName,
  starterOf,
  withEvidence,
  withoutInheritedName,
} from './identify';

/** Records a call: finds or adds the caller's participant, and renews its claims. */
export function join(draft: Draft, given: Caller): Participant {
  const parent = joinParent(draft, given);
  const caller = withoutInheritedName(draft, given);
  const participant = recordFor(draft, caller, requireName(draft, caller));
  if (parent) participant.parent ??= parent.name;
  if (caller.isPerson) draft.isByPerson = true;

  if (participant.gone !== undefined) {
    participant.gone = undefined;
    // A resumed session keeps its ids, but its processes are new.
    participant.session &&= { ...participant.session, process: undefined, lifelines: [] };
    participant.lastSeen = draft.now;
  }
  attachSession(draft, participant, caller);
  renew(draft, participant);
  return participant;
}

/** A subagent may be the first of its session to call in a checkout. */
function joinParent(draft: Draft, caller: Caller): Participant | undefined {
  if (caller.session?.subagent === undefined) return undefined;
  const known = starterOf(draft, caller.session);
  if (known && (known.parent !== undefined || known.gone === undefined)) return known;
  return join(draft, { ...caller, session: { ...caller.session, subagent: undefined } });
}

function recordFor(draft: Draft, caller: Caller, name: string): Participant {
  const namesake = participantNamed(draft, name) ?? recall(draft, name);
  const isReturning =
    !caller.session ||
    caller.name !== undefined ||
    (namesake && participantsOfSession(draft, caller.session).includes(namesake));
  if (namesake && isReturning) return namesake;

  const newcomer: Participant = {
    name,
    chosen: caller.name,
    joined:
      (caller.session && recordElsewhere(draft, caller.session, caller.name))?.joined ?? draft.now,
    lastSeen: draft.now,
    // Starting where the name's last user stopped keeps that one's old messages from the newcomer.
    inbox: caller.session?.subagent
      ? emptyInbox(draft.repo)
      : (namesake?.inbox ?? newInbox(draft.repo)),
  };
  draft.participants = [...draft.participants.filter((each) => each !== namesake), newcomer];
  return newcomer;
}

function recall(draft: Draft, name: string): Participant | undefined {
  const record = absentNamed(draft, name);
  if (record) draft.participants = [...draft.participants, record];
  return record;
}

function attachSession(draft: Draft, participant: Participant, caller: Caller): void {
  if (!caller.session) return;
  if (participantsOfSession(draft, caller.session).includes(participant)) {
    participant.session = withEvidence(participant.session, caller.session);
    return;
  }
  // When a shell uses the name of an MCP connection, the connection stays on record. A second
  // connection with that name can then be recognised as someone else.
  const connection = participant.session?.isBareConnection && participant.session.process;
  if (connection && !caller.session.isBareConnection) return;
  participant.session = withEvidence(undefined, caller.session);
  participant.chosen = caller.name;
  participant.lastHook = undefined;
  participant.activity = undefined;
}

/** Skips what was renewed a moment ago, so that a burst of calls rewrites no file. */
export function renew(draft: Draft, participant: Participant): void {
  const isDue = (time: number) => Math.abs(draft.now - time) >= renewalInterval(draft.config);
  if (isDue(participant.lastSeen)) participant.lastSeen = draft.now;
  for (const claim of draft.claims) {
    if (claim.agent === participant.name && isDue(claim.renewed)) claim.renewed = draft.now;
  }
}

/** How far back a newcomer looks for messages that were sent to its name before it came. */
const LOOK_BACK_BYTES = 64 * 1024;

/** Where the inbox of a participant that joins now begins. */
export function newInbox(repo: Repo): string {
  return readBoard(repo, (board) => board.cursorAt(board.offsetBack(LOOK_BACK_BYTES)));
}

/** Nobody can have written to a subagent before it had a name. */
function emptyInbox(repo: Repo): string {
  return readBoard(repo, (board) => board.cursorAt(board.end));
}
