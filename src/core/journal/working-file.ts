import { lstatSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasErrno } from '../base/errors';
import { EXECUTABLE_MODE, FILE_MODE, LINK_MODE } from '../base/modes';
import { pathKey } from '../base/overlap';
import type { Repo } from '../base/repo';
import { JOURNAL_LIMITS } from './records';

/**
 * File times advance in steps: of a few milliseconds on most file systems, and of seconds on some.
 */
const TICK_MS = 25;
const COARSE_TICK_MS = 2000;
const MOST_READS = 3;

export interface WorkingFile {
  /** Absent when there is no file. */
  mode?: string;
  /** A link's are its target. Absent when there is no file, or it is over the limit. */
  bytes?: Buffer;
  /** Only where not everyone may read it. */
  permissions?: number;
  /** Differs once the file has changed, unless `isRacy`. */
  stat: string;
  isRacy?: boolean;
  /** When it last changed. */
  changed: number;
}

export function statAt(repo: Repo, path: string): Stats | undefined {
  try {
    return lstatSync(`${repo.root}/${path}`, { throwIfNoEntry: false });
  } catch (error) {
    if (hasErrno(error, 'ENOTDIR', 'ELOOP', 'EACCES', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}

export function describeStat(stats: Stats | undefined): string {
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return '';
  return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;
}

export function mayHaveChangedSince(repo: Repo, path: string, time: number): boolean {
  return isWithinTick(statAt(repo, path)?.ctimeMs ?? 0, time);
}

function isWithinTick(changed: number, time: number): boolean {
  return time - changed < (changed % 1000 === 0 ? COARSE_TICK_MS : TICK_MS);
}

/** The file as git sees it: what lies behind a linked folder is not there. */
export function readWorkingFile(repo: Repo, path: string, isLinked = linkTest(repo)): WorkingFile {
  // The file may change between its stat and its read. The new bytes would then get the old time,
  // and with it the wrong claim's holder as their author.
  for (let attempt = 1; ; attempt++) {
    const file = readOnce(repo, path, isLinked);
    if (attempt === MOST_READS || file.stat === describeStat(statAt(repo, path))) return file;
  }
}

export function readWorkingFiles(repo: Repo, paths: readonly string[]): Map<string, WorkingFile> {
  const isLinked = linkTest(repo);
  return new Map(paths.map((path) => [path, readWorkingFile(repo, path, isLinked)]));
}

function readOnce(repo: Repo, path: string, isLinked: LinkTest): WorkingFile {
  const absolute = join(repo.root, path);
  const stats = statAt(repo, path);
  const stat = describeStat(stats);
  try {
    if (!stats || stat === '' || isLinked(dirname(absolute))) return missing(repo, path, stat);
    const changed = stats.ctimeMs;
    const isRacy = isWithinTick(changed, Date.now());
    const seen = { stat, changed, isRacy: isRacy || undefined };
    if (stats.isSymbolicLink()) {
      return { ...seen, mode: LINK_MODE, bytes: readlinkSync(absolute, 'buffer') };
    }
    const mode = stats.mode & 0o100 ? EXECUTABLE_MODE : FILE_MODE;
    const permissions = stats.mode & 0o004 ? undefined : stats.mode & 0o666;
    return { ...seen, mode, permissions, bytes: readWithinLimit(absolute, stats.size) };
  } catch (error) {
    if (hasErrno(error, 'ENOENT')) return missing(repo, path, '');
    throw error;
  }
}

/** A file that may not be read is treated as one over the limit: it has an owner but no content. */
function readWithinLimit(absolute: string, size: number): Buffer | undefined {
  try {
    return size > JOURNAL_LIMITS.fileBytes ? undefined : readFileSync(absolute);
  } catch (error) {
    if (hasErrno(error, 'EACCES', 'EPERM', 'EBUSY')) return undefined;
    throw error;
  }
}

type LinkTest = (folder: string) => boolean;

/** A test for "the way to this folder leads through a link". It remembers the last answer. */
function linkTest(repo: Repo): LinkTest {
  let last: { folder: string; isLinked: boolean } | undefined;
  return (folder) => {
    if (last?.folder !== folder) {
      const real = realpathSync.native(folder);
      last = { folder, isLinked: real !== folder && pathKey(repo, real) !== pathKey(repo, folder) };
    }
    return last.isLinked;
  };
}

/** A deletion is dated by the nearest folder that is left. */
function missing(repo: Repo, path: string, stat: string): WorkingFile {
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    const stats = statAt(repo, folder);
    if (stats || folder === '.') return { stat, changed: stats?.mtimeMs ?? Date.now() };
  }
}
