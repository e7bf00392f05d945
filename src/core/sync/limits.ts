import { MB } from '../base/limits';

export const SYNC_LIMITS = {
  checkouts: 200,
  personLength: 24,
  /** Events, or memory entries, in one commit. */
  itemsPerBatch: 1000,
  batchBytes: 32 * MB,
  /** Fits a full batch and one more message with every attachment at its limit. */
  fileBytesPerBatch: 200 * MB,
  textLength: 64 * 1024,
  participantsPerCheckout: 100,
  /** The paths and notes of one checkout's claims. Every claim here reads those of all. */
  claimsLength: 128 * 1024,
} as const;
