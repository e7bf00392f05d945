const KB = 1024;
const MB = 1024 * KB;

/** Every limit on input. docs/limits.md lists them for users. */
export const LIMITS = {
  messageBytes: 16 * KB,
  noteLength: 500,
  nameLength: 40,
  pathLength: 4096,
  pathsPerCall: 5000,
  refsPerMessage: 100,
  eventsPerPage: 1000,
  waitSeconds: 24 * 60 * 60,
  diffBytes: 256 * MB,
  stateFileBytes: 32 * MB,
  boardLineBytes: 16 * MB,
  rulesFileBytes: 4 * MB,
} as const;
