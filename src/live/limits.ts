import { DAY } from '../core/base/format';

export const LIVE_LIMITS = {
  /** Changes in folders beyond these show at the next slow poll. */
  watchedFolders: 5000,
  /** An author's other files are counted, committed and undone, but not listed. */
  listedFilesPerAuthor: 1000,
  /** Older uncommitted turns are only counted. */
  listedTurnsPerAuthor: 20,
  listedFilesPerTurn: 50,
  /** Turns that were committed or taken back. They stay for the length of a weekend. */
  finishedTurns: { perAuthor: 3, inAll: 10, forMs: 3 * DAY },
  /** In each list that is shown before a commit or an undo. */
  previewedFiles: 1000,
  /** A file with more runs of changed lines shows marks for the first ones. */
  markedRuns: 2000,
  /** In one multi-file diff. */
  comparedFiles: 300,
  listedVersions: 100,
} as const;
