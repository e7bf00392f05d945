import { isAbsolute, posix } from 'node:path';
import { relativeToRepo } from '../../base/paths';
import type { Repo } from '../../base/repo';
import { locationOf } from '../model/places';
import { OverLimit } from '../model/shell';
import { hasWildcard, pathWildcard, wildcard } from '../model/wildcard';

interface Pattern {
  /** A repo path, when the pattern has no wildcard and no magic that loosens it. */
  literal?: string;
  isExcluding: boolean;
  matches(path: string): boolean;
}

export interface Pathspec {
  isEmpty: boolean;
  /** It only excludes, and so starts from the whole tree. */
  includesAll: boolean;
  literals: string[];
  matches(path: string): boolean;
}

const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)/;
const KNOWN_MAGIC = ['top', 'exclude', 'glob', 'literal', 'icase'];

/** `prefix` is the repo path of git's folder. Undefined when git would reject a pattern. */
export function readPathspec(
  repo: Repo,
  prefix: string,
  typed: string[],
  isLiteral: boolean,
): Pathspec | undefined {
  const all = typed.map((text) => readPattern(repo, prefix, text, isLiteral));
  const patterns = all.filter((pattern) => pattern !== undefined);
  if (patterns.length < all.length) return undefined;
  const excluding = patterns.filter((pattern) => pattern.isExcluding);
  const including = patterns.filter((pattern) => !pattern.isExcluding);
  const isIncluded = (path: string) =>
    including.length === 0 || including.some((pattern) => pattern.matches(path));
  return {
    isEmpty: patterns.length === 0,
    includesAll: including.length === 0,
    literals: including.flatMap((pattern) => pattern.literal ?? []),
    matches: (path) => isIncluded(path) && !excluding.some((pattern) => pattern.matches(path)),
  };
}

export function liesIn(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

function readPattern(
  repo: Repo,
  prefix: string,
  typed: string,
  isLiteral: boolean,
): Pattern | undefined {
  const [lead = '', long = '', short = ''] = (isLiteral ? undefined : MAGIC.exec(typed)) ?? [];
  const magic = long.split(',').filter(Boolean);
  // Attributes are not looked up here, so the command's effect is unknown.
  if (!magic.every((word) => KNOWN_MAGIC.includes(word))) throw new OverLimit();
  const text = typed.slice(lead.length);
  const base = magic.includes('top') || short.includes('/') ? '' : prefix;
  const path = isAbsolute(text) ? relativeToRepo(repo, locationOf(text)) : below(base, text);
  if (typed === '' || path === undefined) return undefined;

  const fold = (name: string) => (magic.includes('icase') ? name.toLowerCase() : name);
  const isPattern = !isLiteral && !magic.includes('literal') && hasWildcard(text);
  const compile = magic.includes('glob') ? pathWildcard : wildcard;
  const isMatch = isPattern ? compile(fold(path)) : () => false;
  return {
    literal: isPattern || magic.includes('icase') ? undefined : path,
    isExcluding: magic.includes('exclude') || /[!^]/.test(short),
    matches: (name) => liesIn(fold(name), fold(path)) || isMatch(fold(name)),
  };
}

function below(base: string, text: string): string | undefined {
  const path = posix.join(base, text).replace(/\/$/, '');
  if (path === '..' || path.startsWith('../')) return undefined;
  return path === '.' ? '' : path;
}
