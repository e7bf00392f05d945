import { readFolds } from '../folds/read';
import { participantNamed } from '../participants/identify';
import { isRemoteName, PERSON } from '../participants/participant';
import { isLive, presenceOf } from '../participants/presence';
import type { State } from '../state/state';
import { readConsent } from '../store/consent';
import { word } from '../text/safe';
import { isWakingPaused } from './loop';

const REACHES = {
  waiting: 'is waiting, and gets it now',
  working: 'is working, and gets it with its next tool call',
  unguarded: 'gets it the next time it calls Pair',
  woken: 'is idle, and is being woken',
  paused: 'is idle, and waking is paused until the person answers',
  idle: 'is idle and cannot be woken, so it gets it with its next turn',
  gone: 'is gone, and gets it only if it comes back',
  unknown: 'is not a participant so far, and gets it on joining',
  remote: 'is in another checkout, and gets it with the next sync',
  unsynced: 'is in another checkout, and will not get it: sync is off',
  editor: 'has the editor open',
  away: 'has no editor open, and will see it in pair status',
};

/** How a message gets to its recipient. */
export type Reach = keyof typeof REACHES;

export function reachOf(state: State, name: string): Reach {
  if (name === PERSON) return state.windows.length > 0 ? 'editor' : 'away';
  if (isRemoteName(name)) return readConsent(state.repo).sync ? 'remote' : 'unsynced';
  const participant = participantNamed(state, name);
  const { presence } = presenceOf(state, name);
  if (presence === 'gone') return participant ? 'gone' : 'unknown';
  if (isLive(participant?.waiting, state.now)) return 'waiting';
  if (participant?.lastHook === undefined) return 'unguarded';
  if (presence === 'working') return 'working';
  if (!isLive(participant.waker, state.now)) return 'idle';
  return isWakingPaused(readFolds(state.repo)) ? 'paused' : 'woken';
}

export function describeReach(name: string, reach: Reach): string {
  return `${word(name)} ${REACHES[reach]}.`;
}
