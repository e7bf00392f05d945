import { MINUTE, SECOND } from '../text/format';

const LIVE_MS = 2 * MINUTE;
const WARM_MS = 15 * MINUTE;
const FIRST_RETRY_MS = 2 * SECOND;
const LONGEST_RETRY_MS = 5 * MINUTE;

export interface Situation {
  /** Since this checkout last took part in a conversation. */
  silenceMs: number;
  /** An agent here is blocked in `wait`. */
  isAnyoneWaiting: boolean;
  /** Exchanges that have failed in a row. */
  failures: number;
}

/** The time from one poll to the next. */
export function pollInterval({ silenceMs, isAnyoneWaiting, failures }: Situation): number {
  if (failures > 0) return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
  if (silenceMs < LIVE_MS) return SECOND;
  if (isAnyoneWaiting) return 5 * SECOND;
  return silenceMs < WARM_MS ? 15 * SECOND : MINUTE;
}
