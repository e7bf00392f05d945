import { SHELL_LIMITS } from './limits';
import { OverLimit } from './shell';

// Shell globs, `find -name` and git's pathspecs share this syntax. Glob libraries compile it to a
// regular expression, which takes exponential time on `*a*a*a*a*b`.

const STAR = Symbol('star');
const TOKEN = /\\[\s\S]|\[[!^]?(?:\[:\w+:\]|[\s\S])(?:\[:\w+:\]|[^\]])*\]|[\s\S]/gu;
export const CLASSES: Record<string, string> = {
  blank: ' \\t',
  alpha: 'a-zA-Z',
  alnum: 'a-zA-Z0-9',
  digit: '0-9',
  lower: 'a-z',
  upper: 'A-Z',
  space: '\\s',
  xdigit: '0-9a-fA-F',
};

type Test = (item: string) => boolean;
type Token = Test | typeof STAR;

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern.replace(/\\[\s\S]/g, ''));
}

export function escapeWildcards(text: string): string {
  return text.replace(/[*?[\]\\]/g, '\\$&');
}

export function unescapeWildcards(pattern: string): string {
  return pattern.replace(/\\([\s\S])/g, '$1');
}

/** A test in which `*` also matches slashes. */
export function wildcard(pattern: string): Test {
  // Each `[:` doubles the ways to read a bracket that is never closed.
  if (pattern.length > SHELL_LIMITS.patternLength || pattern.split('[:').length > 9) {
    throw new OverLimit();
  }
  const tokens = (pattern.match(TOKEN) ?? []).map(toToken);
  return (text) => matches(tokens, [...text]);
}

/** A test in which only `**` matches across slashes. */
export function pathWildcard(pattern: string): Test {
  const tokens = pattern.split('/').map((name): Token => (name === '**' ? STAR : wildcard(name)));
  return (path) => matches(tokens, path.split('/'));
}

function toToken(text: string): Token {
  if (text === '*') return STAR;
  if (text === '?') return () => true;
  if (text.length > 2 && text.startsWith('[')) return bracket(text.slice(1, -1));
  const literal = unescapeWildcards(text);
  return (character) => character === literal;
}

function bracket(inside: string): Test {
  const members = inside
    .replace(/^!/, '^')
    .replace(/\[:(\w+):\]|\]/g, (_, name?: string) => (name ? (CLASSES[name] ?? '') : '\\]'));
  try {
    const expression = new RegExp(`[${members}]`);
    return (character) => expression.test(character);
  } catch {
    // A range that runs backwards matches nothing.
    return () => false;
  }
}

/** Only the latest star ever needs to take more, which bounds the work by the two lengths. */
function matches(tokens: Token[], items: string[]): boolean {
  let token = 0;
  let item = 0;
  let retry: { token: number; item: number } | undefined;
  while (item < items.length) {
    const test = tokens[token];
    if (test === STAR) {
      retry = { token: ++token, item };
    } else if (test?.(items[item] ?? '')) {
      token++;
      item++;
    } else if (retry) {
      token = retry.token;
      item = ++retry.item;
    } else {
      return false;
    }
  }
  return tokens.slice(token).every((rest) => rest === STAR);
}
