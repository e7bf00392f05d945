import { MB } from '../core/limits';

export const HOST_LIMITS = {
  /** What a host sends to one hook. Past it, the call goes through and a fault is recorded. */
  hookPayloadBytes: 64 * MB,
  settingsFileBytes: 4 * MB,
  /** How long after its last prompt an idle session can still be woken: a week. */
  wakeWaitMs: 7 * 24 * 60 * 60 * 1000,
} as const;
