import { MINUTE, SECOND } from '../text/format';

const LIVE_MS = 2 * MINUTE;
const WARM_MS = 15 * MINUTE;
const FIRST_RETRY_MS = 2 * SECOND;
const LONGEST_RETRY_MS = 5 * MINUTE;

export interface Situation {
  /** Since this checkout last took part in a conversation. */
  sinceTalkMs: number;
  /** Since it last sent or received any event. */
  sinceNewsMs: number;
  /** An agent here is blocked in `wait`. */
  isAnyoneWaiting: boolean;
  /** Exchanges that have failed in a row. */
  failures: number;
}

/** The time from one poll to the next. */
export function pollInterval(situation: Situation): number {
  const { sinceTalkMs, sinceNewsMs, isAnyoneWaiting, failures } = situation;
  if (failures > 0) return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
  if (sinceTalkMs < LIVE_MS) return SECOND;
  if (isAnyoneWaiting) return (sinceNewsMs < LIVE_MS ? 2 : 5) * SECOND;
  return sinceNewsMs < WARM_MS ? 15 * SECOND : MINUTE;
}
