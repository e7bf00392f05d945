import { DAY } from '../base/format';
import { MB } from '../base/limits';
import type { TurnShare } from '../ownership/changes';
import type { Loss } from '../ownership/revise';
import type { Attribution, Mark, Share } from '../ownership/sheet';

export const JOURNAL_FORMAT = 2;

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
  path: string;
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
  planned?: PlannedVersion;
}

/**
 * What Pair itself is about to make of a file. It is stored beforehand, so that whoever records the
 * result gives it the right authors, even if the process that planned it was killed.
 */
export interface PlannedVersion
  extends Pick<Version, 'cause' | 'losses' | 'isDeliberate' | 'isWhole'> {
  mark: Mark;
  /** The id of the sheet, and that of the base which it is over. */
  sheet: string;
  base?: string;
  /** For a commit, the plan applies once this is HEAD. */
  head?: string;
  /** Otherwise it applies once the file has the bytes of this id. */
  content?: string;
}

/** The sheet that a file is given when branches or HEAD move, over the blob `oid` in HEAD. */
export interface GivenSheet extends Pick<PlannedVersion, 'sheet' | 'isWhole' | 'mark' | 'cause'> {
  path: string;
  oid?: string;
}

export interface FileSummary {
  path: string;
  /**
   * Whose work stands in it. In a generated file, that protects nothing. Empty when one author's
   * edit has taken back another's, so that the file is as in HEAD.
   */
  shares: Share[];
  /** Everyone's changes, with those that others have replaced since. */
  turns: TurnShare[];
  status: 'added' | 'modified' | 'deleted';
  isWhole?: boolean;
  isGenerated?: boolean;
  /** Its content is not recorded, so it cannot be restored. */
  isOverLimit?: boolean;
}

export interface Version extends Recorded, Omit<Mark, 'branch' | 'commit'> {
  /** Counts up from 1 for each file. */
  number: number;
  mode?: string;
  /** The branch that HEAD was on. */
  branch?: string;
  /** Against the version before. A version of format 1 counts against HEAD. */
  added: number;
  removed: number;
  cause?: 'undo' | 'restore' | 'assign' | 'head';

  /** Changes went to a branch or came from one, which takes nothing from their author. */
  isCarried?: boolean;

  /** What this version took from other authors. */
  losses?: Loss[];
  /** Its author meant to change those very lines, so it is no accident to be restored. */
  isDeliberate?: boolean;
  /** Its author threw away all of their own changes. */
  isDiscard?: boolean;
  /** Its author's host put an earlier state back. What the author lost by that was meant. */
  isRewind?: boolean;
  isOverLimit?: boolean;
}

/** A new version of a file. Without an author, the author is unknown. */
export interface RecordedChange extends Mark {
  path: string;
  /** The version that it made. The one before holds what was lost. */
  version: number;
  losses: Loss[];
  isDeliberate?: boolean;
  isRewind?: boolean;
  /** The other authors to whose lines it added. */
  extended?: string[];
}

export interface Authorship extends Attribution {
  /** The author aimed at the very lines that changed, as with an edit tool. */
  isTargeted?: boolean;
  /** The author spelled out the very content that the file now has. */
  isWritten?: boolean;
  isRewind?: boolean;
}

/** Who made the change that left these bytes. There are none for a deleted or over-limit file. */
export type Attribute = (path: string, bytes: Buffer | undefined) => Authorship | undefined;
