import { DAY } from '../base/format';
import { MB } from '../base/limits';
import type { Loss } from '../ownership/revise';
import type { Attribution, Share } from '../ownership/sheet';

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

/** A file as HEAD has it, and how the working file compares with that. */
export interface Basis {
  /** Git's mode and object id. Absent when HEAD has no such file. */
  mode?: string;
  oid?: string;
  /** The id of its bytes. Absent when it is too large to read, or is kept by Git LFS. */
  id?: string;
  /** The size of the journal's copy. A binary is not copied, since git has it. */
  size?: number;
  /** It cannot be compared by lines: it is binary, a link or too large. */
  hasNoLines?: boolean;
  /**
   * With `crlf`, git turns CRLF into LF, and so does the journal. With `filtered`, the journal works
   * on the checked-out form and leaves the conversion to git.
   */
  form?: 'crlf' | 'filtered';
  isGenerated?: boolean;
  isIgnored?: boolean;
}

/** A recorded state of a file. */
export interface Recorded {
  basis: Basis;
  isWhole?: boolean;
  /** The id of the working file's bytes. Absent when there is no file. */
  content?: string;
  /** Only where not everyone may read the file. One that was deleted keeps those that it had. */
  permissions?: number;
  /** The id of its sheet. Absent when the file is as in HEAD. */
  sheet?: string;
}

/** What the journal last saw of a file. */
export interface JournalEntry extends Recorded {
  /**
   * The journal's epoch when `basis` was looked up. If that has moved on, `basis` may be outdated.
   */
  epoch?: number;
  stat: string;
  /**
   * The file was read so soon after a write that a second write could have left the same `stat`.
   */
  isRacy?: boolean;
}

export interface FileSummary {
  path: string;
  /** Never empty. For a generated file they only say who wrote it last, and protect nothing. */
  shares: Share[];
  status: 'added' | 'modified' | 'deleted';
  isWhole?: boolean;
  isGenerated?: boolean;
  /** Its content is not recorded, so it cannot be restored. */
  isOverLimit?: boolean;
}

export interface Version extends Recorded, Partial<Attribution> {
  path: string;
  /** Counts up from 1 for each file. */
  number: number;
  time: number;
  mode?: string;
  added: number;
  removed: number;
  cause?: 'undo' | 'restore' | 'assign' | 'head';
  /** The number of the version that this one brought work back from. */
  restores?: number;
  /** What this version took from other authors. */
  losses?: Loss[];
  /** Its author threw away all of their own changes. */
  isDiscard?: boolean;
  isOverLimit?: boolean;
}

/** A new version of a file. Without an author, the author is unknown. */
export interface Change extends Partial<Attribution> {
  path: string;
  time: number;
  /** The version that it made. The one before holds what was lost. */
  version: number;
  losses: Loss[];
}

/** Who made the change that left these bytes. There are none for a deleted or over-limit file. */
export type Attribute = (path: string, bytes: Buffer | undefined) => Attribution | undefined;
