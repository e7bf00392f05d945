export const MEMORY_LIMITS = {
  entryBytes: 1024 * 1024,
  titleLength: 300,
  pathsPerEntry: 100,
  queryLength: 10_000,
  hits: 100,
  /** In one folder of entries or of notes to import, with its subfolders. */
  files: 200_000,
} as const;
