import { MB } from '../limits';
import { DAY } from '../text/format';

export const JOURNAL_LIMITS = {
  /** A larger file has an owner, but its content is not recorded. */
  fileBytes: 8 * MB,
  /** A file with more lines has one owner, as a binary file has. */
  fileLines: 500_000,
  changedFiles: 50_000,
  /** So many newly changed files are recorded also past that limit. */
  alwaysRecorded: 1000,
  indexBytes: 256 * MB,
  keepMs: 30 * DAY,
  storeBytes: 1024 * MB,
  /** The copies of claimed files that may wait for a recording. */
  snapshots: { files: 200, bytes: 64 * MB },
} as const;
