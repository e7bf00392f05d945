export const LIVE_LIMITS = {
  /** Changes in folders beyond these show at the next slow poll. */
  watchedFolders: 5000,
  /** An author's other files are counted, committed and undone, but not listed. */
  listedFilesPerAuthor: 1000,
  /** A file with more runs of changed lines shows marks for the first ones. */
  markedRuns: 2000,
  /** In one multi-file diff. */
  comparedFiles: 300,
  listedVersions: 100,
} as const;
