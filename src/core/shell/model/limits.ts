import { MB } from '../../base/limits';

/** Past any of these, a command or a part of it counts as of unknown effect. */
export const SHELL_LIMITS = {
  commandLength: 2 * MB,
  nesting: 64,
  /** Commands, words and folder entries looked at for one command. */
  work: 50_000,
  /** Characters that the expansions of one command may produce. */
  expandedLength: 16 * MB,
  /** Words that one pair of braces may give. */
  braceWords: 4096,
  patternLength: 1024,
  /** Of a script for sed or perl. */
  scriptLength: 8192,
  /** A larger file's new content is not worked out. */
  contentBytes: 8 * MB,
  allContentBytes: 64 * MB,
  /** Entries looked at for checkouts inside a folder that is deleted or moved. */
  checkoutSearch: 256,
  /** Files that the unknown parts of one command are taken to be after. */
  likelyTargets: 50,
  /** Git commands, aliases included, that are followed in one command. */
  gitSteps: 200,
  /** Listings that are looked up for one command. */
  questions: 20,
  /** How long a command's regular expression may take over one text. */
  matchingMs: 1000,
} as const;
