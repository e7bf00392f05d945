export const KINDS = ['lesson', 'rule', 'rationale', 'hub', 'fact'] as const;
export type Kind = (typeof KINDS)[number];

export const MEMORY_LIMITS = {
  entryBytes: 1024 * 1024,
  titleLength: 300,
  pathsPerEntry: 100,
  /** More would let one pattern stall every hook. */
  wildcardsPerPattern: 6,
  /** Of one key's value in front matter. The rest is not read. */
  fieldLength: 64 * 1024,
  queryLength: 10_000,
  hits: 100,
  /** In one folder of entries or of notes to import, with its subfolders. */
  files: 200_000,
} as const;
