import { addTo } from '../base/lists';
import { liveness, type ProcessRef } from '../base/processes';
import { announceRelease, grant, releasePaths } from './claims/changes';
import { obstaclesTo } from './claims/obstacles';
import type { Participant } from './model/participant';
import type { Draft } from './model/state';
import { FORGET_AFTER_MS, MOST_REMEMBERED } from './participants/absent';
import { abandonedChats } from './participants/chats';
import { hasEnded, subagentsOf } from './participants/family';
import { hasDied } from './participants/presence';

const MOST_ENDED_SUBAGENTS = 20;

/** Applies what time and the death of processes have done since the state was stored. */
export function settle(draft: Draft): void {
  for (const participant of draft.participants) {
    if (participant.gone === undefined && hasDied(participant, draft.now))
      endSession(draft, participant);
  }
  for (const chat of abandonedChats(draft)) endSession(draft, chat);
  const isDead = (process: ProcessRef) => liveness(process) === 'dead';
  draft.windows = draft.windows.filter(({ process }) => !isDead(process));
  expireClaims(draft);
  forgetLongAbsent(draft);
  draft.queue = draft.queue.filter(({ process, until }) => until > draft.now && !isDead(process));
  serveQueue(draft);
}

/** Claims end with a session that Pair named. Those under a chosen name outlive it. */
export function endSession(draft: Draft, participant: Participant): void {
  participant.gone = draft.now;
  participant.activity &&= { prompt: participant.activity.prompt, turns: [], calls: [] };
  participant.advised = undefined;
  // A subagent's own subagents may outlive it.
  const below = participant.parent === undefined ? subagentsOf(draft, [participant.name]) : [];
  for (const each of below) if (each.gone === undefined) endSession(draft, each);
  draft.publishedTouches = draft.publishedTouches.filter(({ agent }) => agent !== participant.name);
  if (participant.chosen === undefined) {
    releasePaths(draft, participant.name, [''], { reason: 'gone' });
  }
}

/** Grants, in order of arrival, each waiting claim whose paths are all free. */
export function serveQueue(draft: Draft): void {
  for (const waiter of draft.queue) {
    if (obstaclesTo(draft, waiter.agent, waiter.paths).length > 0) continue;
    grant(draft, waiter.agent, waiter.paths, waiter.note);
    draft.queue = draft.queue.filter((each) => each !== waiter);
  }
}

function expireClaims(draft: Draft): void {
  const { claimTtlMs } = draft.config;
  const expired = new Map<string, string[]>();
  draft.claims = draft.claims.filter((claim) => {
    // A claim dated in the future would otherwise outlast its time to live by as much.
    if (claim.renewed - draft.now > claimTtlMs) claim.renewed = draft.now;
    if (draft.now - claim.renewed < claimTtlMs) return true;
    for (const path of claim.paths) addTo(expired, claim.agent, path);
    return false;
  });
  for (const [holder, paths] of expired) announceRelease(draft, holder, paths, 'expired');
}

/** Every call reads the participants, so their number must not grow with the checkout's age. */
function forgetLongAbsent(draft: Draft): void {
  const holders = new Set(draft.claims.map(({ agent }) => agent));
  const absent = draft.participants
    .filter(({ name, keepsName }) => !holders.has(name) && !keepsName)
    .filter(({ session, gone }) => !session?.process || gone !== undefined)
    .sort((a, b) => b.lastSeen - a.lastSeen);
  const forgotten = new Set(
    absent.filter(
      ({ lastSeen }, rank) => rank >= MOST_REMEMBERED || draft.now - lastSeen > FORGET_AFTER_MS,
    ),
  );
  const parents = new Set(draft.participants.map(({ parent }) => parent));
  const ended = absent.filter((each) => hasEnded(each) && !parents.has(each.name));
  for (const each of ended.slice(MOST_ENDED_SUBAGENTS)) forgotten.add(each);
  draft.participants = draft.participants.filter((each) => !forgotten.has(each));
}
