import { SHELL_LIMITS } from '../model/limits';
import { isResolved, UNRESOLVED } from '../model/reading';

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
