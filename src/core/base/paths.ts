import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { hasErrno, PairError } from './errors';
import { mention } from './format';
import { LIMITS } from './limits';
import type { Repo } from './repo';
import { word } from './safe-text';

// A repo path is relative to the root, has forward slashes, and no `.`, `..` or symbolic link.
// The root itself is the empty string.

const MOST_LINKS = 40;
/** `a.md.` and `a.md::$DATA` both open `a.md`. */
const WINDOWS_ALIAS = /:|[. ](\/|$)/;
const EMPTY_OR_DOT_NAME = /(^|\/)\.{0,2}(\/|$)/;
const DRIVE = /^[a-z]:\//i;

/** Where a path really leads, though its end may not exist yet. */
export function realPath(absolute: string, linksFollowed = 0): string {
  try {
    return realpathSync.native(absolute);
  } catch (error) {
    if (!hasErrno(error, 'ENOENT', 'ENOTDIR', 'ELOOP')) throw error;
  }
  if (linksFollowed > MOST_LINKS) {
    throw new PairError('bad-path', `${word(absolute)} is a loop of symbolic links.`);
  }
  if (dirname(absolute) === absolute) return absolute;

  const parent = realPath(dirname(absolute), linksFollowed);
  const asTyped = join(parent, basename(absolute));
  if (isLink(asTyped)) return realPath(from(parent, readlinkSync(asTyped)), linksFollowed + 1);
  return existsSync(asTyped) ? asTyped : join(parent, basename(absolute).normalize('NFC'));
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Unlike `path.resolve`, leaves `link/..` for the file system to interpret. */
function from(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}${sep}${path}`;
}

/** The repo path of an absolute, real path. Undefined when it lies outside. */
export function relativeToRepo(repo: Repo, real: string): string | undefined {
  const path = relative(repo.root, real).replaceAll(sep, '/');
  const isOutside = path === '..' || path.startsWith('../') || isAbsolute(path);
  return isOutside ? undefined : path;
}

/** The one spelling of a path that someone typed in the folder `cwd`. */
export function toRepoPath(repo: Repo, cwd: string, typed: string): string {
  const shown = mention(typed);
  if (typed === '') throw new PairError('bad-path', 'A path is empty.');
  if (typed.includes('\0')) throw new PairError('bad-path', `${shown} holds a NUL character.`);
  if (typed.length > LIMITS.pathLength) {
    throw new PairError('limit', `A path is longer than ${LIMITS.pathLength} characters.`);
  }

  const slashed = typed.replaceAll('\\', '/');
  const isOtherSystem = DRIVE.test(slashed) && !isAbsolute(slashed);
  const path = isOtherSystem ? undefined : relativeToRepo(repo, realPath(from(cwd, slashed)));
  if (process.platform === 'win32' && WINDOWS_ALIAS.test(path ?? '')) {
    throw new PairError(
      'bad-path',
      `${shown} has a colon, or a name that ends in a dot or a space. Windows takes it for another file.`,
    );
  }
  if (path !== undefined) return path;
  throw new PairError('bad-path', `${shown} leads outside the repository ${word(repo.root)}.`);
}

/** Whether stored text is already a repo path below the root, judged without the disk. */
export function looksLikeRepoPath(text: string): boolean {
  return !EMPTY_OR_DOT_NAME.test(text) && !/[\\\0]/.test(text) && !DRIVE.test(text);
}

/** Whether the path is git's or Pair's own, in any letter case. */
export function isInternal(path: string): boolean {
  return /(^|\/)\.(git|pair)(\/|$)/i.test(path);
}
