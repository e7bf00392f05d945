const KB = 1024;
export const MB = 1024 * KB;

/** Limits on what callers give. A module keeps its own beside it, and docs/limits.md lists all. */
export const LIMITS = {
  /** A longer message is stored as an attachment. */
  inlineMessageBytes: 4 * KB,
  messageBytes: 1 * MB,
  attachmentBytes: 16 * MB,
  attachmentsPerMessage: 10,
  titleLength: 200,
  issuesPerReview: 50,
  pauseMinutes: 8 * 60,
  noteLength: 500,
  nameLength: 40,
  pathLength: 4096,
  pathsPerCall: 5000,
  refsPerMessage: 100,
  eventsPerPage: 1000,
  waitSeconds: 24 * 60 * 60,
  diffBytes: 256 * MB,
  /** A diff only names a larger file. */
  diffedFileBytes: 64 * MB,
  stateFileBytes: 32 * MB,
  boardLineBytes: 16 * MB,
  rulesFileBytes: 4 * MB,
} as const;
