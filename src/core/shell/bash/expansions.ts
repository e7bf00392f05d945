import { listFolder, statsOf } from '../model/disk';
import { SHELL_LIMITS } from '../model/limits';
import { isResolved, UNRESOLVED } from '../model/reading';
import { absolute, type Shell } from '../model/shell';
import { hasWildcard, unescapeWildcards, wildcard } from '../model/wildcard';

const RANGE = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i;
const QUOTED_OR_MARK = /\\[\s\S]|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|[{},]/g;

/** The alternatives of `{a,b}` or `{1..3}`, still as shell text. Undefined past the limit. */
export function alternativesOf(braces: string): string[] | undefined {
  const inside = braces.slice(1, -1);
  const range = RANGE.exec(inside);
  if (range) return sequence(range[1] ?? '', range[2] ?? '', Number(range[3]) || 1);

  const alternatives: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: mark, index } of inside.matchAll(QUOTED_OR_MARK)) {
    if (mark === '{') depth++;
    if (mark === '}') depth--;
    if (mark !== ',' || depth > 0) continue;
    alternatives.push(inside.slice(start, index));
    start = index + 1;
  }
  return start === 0 ? [`\\{${inside}\\}`] : [...alternatives, inside.slice(start)];
}

function sequence(first: string, last: string, step: number): string[] | undefined {
  const isLetters = /[a-z]/i.test(first);
  const [from = 0, to = 0] = [first, last].map((end) => (isLetters ? end.charCodeAt(0) : +end));
  const length = Math.floor(Math.abs(to - from) / step) + 1;
  if (!(length <= SHELL_LIMITS.braceWords)) return undefined;

  const isPadded = /^0\d/.test(first) || /^0\d/.test(last);
  const width = isPadded ? Math.max(first.length, last.length) : 0;
  return Array.from({ length }, (_, index) => {
    const value = from + Math.sign(to - from) * step * index;
    return isLetters ? `\\${String.fromCharCode(value)}` : String(value).padStart(width, '0');
  });
}

const MAKERS = /^(write|touch|copy|move)$/;

/** The paths that match, as bash gives them by default: with no match, the pattern itself. */
export function expandGlob(shell: Shell, pattern: string): string[] {
  if (!isResolved(absolute(shell.cwd, pattern))) return [UNRESOLVED];
  const names = pattern.split('/');
  let paths = [''];
  for (const [index, name] of names.entries()) {
    const slash = index < names.length - 1 ? '/' : '';
    paths = paths.flatMap((folder) =>
      namesIn(shell, folder, name).map((match) => `${folder}${match}${slash}`),
    );
  }
  const found = paths.filter((path) => statsOf(absolute(shell.cwd, path)));
  if (found.length > 0) return found.sort();
  // An earlier step may make what the pattern is meant to match.
  const mayMatchLater =
    /\*/.test(pattern) && shell.findings.steps.some(({ kind }) => MAKERS.test(kind));
  return [mayMatchLater ? UNRESOLVED : unescapeWildcards(pattern)];
}

function namesIn(shell: Shell, folder: string, pattern: string): string[] {
  shell.budget.spend(1);
  if (!hasWildcard(pattern)) return [unescapeWildcards(pattern)];
  const entries = listFolder(absolute(shell.cwd, folder || '.'));
  shell.budget.spend(entries.length);
  const isMatch = wildcard(pattern);
  return entries
    .map((entry) => entry.name)
    .filter((name) => (pattern.startsWith('.') || !name.startsWith('.')) && isMatch(name));
}

// An array is encoded as a string, so that it shares the table of variables and any assignment to
// its name replaces it.

const START = `${UNRESOLVED}array`;

export function arrayValue(items: readonly string[]): string {
  return items.every(isResolved) ? [START, ...items].join(UNRESOLVED) : UNRESOLVED;
}

/** Undefined for a value that is no array, or not a known one. */
export function itemsOf(value: string | undefined): string[] | undefined {
  return value?.startsWith(START)
    ? value.slice(START.length).split(UNRESOLVED).slice(1)
    : undefined;
}
