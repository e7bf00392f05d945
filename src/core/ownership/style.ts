import {
  bareCode,
  depthGain,
  indentationMatters,
  indentOf,
  isBlank,
  LONGEST_LINE,
  type Syntax,
} from './syntax';

// What formatters change: white space, wrapping, quotes, semicolons, trailing commas and Markdown's
// markers. White space is no style inside a string, or where indentation has a meaning.

const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const LONE_PARAMETER = /\(\s*(\w+),?\s*\)(?=\s*=>)/g;
const JSX_SPACE = /\{["'] ["']\}/g;
/** A single quote inside a word is an apostrophe. */
const COMMENT_OR_STRING =
  /\/\/.*|(?<!\S)#.*|"(?:\\.|[^"\\\n])*"|(?<=(?<!\w)[rbfu]{0,2})'(?:\\.|[^'\\\n])*'|`[^`\n]*`/g;
const QUOTE = /\\?["']/g;
const QUOTED_KEY = /'(\w+)'(?=:)/g;
const SPACING = /[ \t\r\n;]+/g;
const SPACE_BESIDE_SYMBOL = /(?<![\w\x80-\xff]) | (?![\w\x80-\xff])/g;
/** Also one beside a comment, which formatters move across it. */
const TRAILING_COMMA = /,(?=[)\]}>]|\/[*/]|$)|(?<=\*\/),/g;
/** Wrapping puts parentheses around an expression, and a bar before a union's first member. */
const WRAPPING_MARK = /[()]|\|(?<=[=:(<[]\s{0,200}\|)/g;
const BULLET = /^([ \t]*)[*+-](?= )/gm;
const LIST_ITEM = /^[ \t]*([*+-]|\d+[.)]) /;
const ANY_STYLE = /^\xef\xbb\xbf|[ \t\r\n;,()|'"\\*_+-]+/g;

/** Equal for two texts that differ only in style, or in indentation. */
function withoutStyle(text: string, syntax: Syntax): string {
  const plain = text.replace(BYTE_ORDER_MARK, '').replace(JSX_SPACE, ' ');
  return (syntax === 'markdown' ? withPlainMarkers(plain) : withStringsFixed(plain, syntax))
    .replace(LONE_PARAMETER, ' $1')
    .replace(QUOTE, "'")
    .replace(QUOTED_KEY, '$1')
    .replace(SPACING, ' ')
    .replace(SPACE_BESIDE_SYMBOL, '')
    .replace(TRAILING_COMMA, '');
}

function withPlainMarkers(text: string): string {
  return text.replace(BULLET, '$1-').replaceAll('_', '*').replace(/-{3,}/g, '---');
}

/** Spells out the characters in strings that would be style anywhere else. */
function withStringsFixed(text: string, syntax: Syntax): string {
  if (syntax === 'prose') return text;
  const spelledOut = (character: string) => `%${character.charCodeAt(0)}`;
  return text.replace(COMMENT_OR_STRING, (found) =>
    /^["'`]/.test(found) ? found.replace(/[ \t;,]/g, spelledOut) : found,
  );
}

/** By which a line is known again in another style. */
export function keyOfLine(line: string, syntax: Syntax): string {
  return line.length > LONGEST_LINE ? line.trim() : withoutStyle(line, syntax);
}

/** For two states of one line. */
export function isOnlyStyle(before: string, after: string, syntax: Syntax): boolean {
  if (substanceOf(before) !== substanceOf(after)) return false;
  const isSameText = withoutStyle(before, syntax) === withoutStyle(after, syntax);
  return isSameText && keepsIndents([before], [after], syntax);
}

export function isRestyled(
  before: readonly string[],
  after: readonly string[],
  syntax: Syntax,
): boolean {
  const [old, now] = [before.join(''), after.join('')];
  if (substanceOf(old) !== substanceOf(now) || !keepsIndents(before, after, syntax)) return false;
  if (withoutStyle(old, syntax) === withoutStyle(now, syntax)) return true;
  // Formatters add parentheses only when they rewrap. With the same number of lines, they are a
  // real change.
  const unwrapped = (text: string) =>
    withoutStyle(text.replace(/,(?=\s*\))/g, '').replace(WRAPPING_MARK, ' '), syntax);
  return before.length !== after.length && unwrapped(old) === unwrapped(now);
}

/** Whether all indentation that has a meaning is the same. */
export function keepsIndents(
  before: readonly string[],
  after: readonly string[],
  syntax: Syntax,
): boolean {
  if (!indentationMatters(syntax)) return true;
  if (syntax !== 'markdown') {
    const [old = [], now = []] = [before, after].map(statementIndents);
    // A rewrapped paragraph has more lines or fewer, all at the same depth.
    const depthsOf = (indents: string[]) =>
      old.length === now.length ? indents : indents.filter((each, at) => each !== indents[at - 1]);
    return JSON.stringify(depthsOf(old)) === JSON.stringify(depthsOf(now));
  }
  // A formatter that changes a list's bullets sets its indentation too.
  const [old = [], now = []] = [before, after].map((lines) =>
    lines.flatMap((line) => LIST_ITEM.exec(line)?.[0] ?? []),
  );
  return old.every((start, at) => start === now[at] || start.trim() !== now[at]?.trim());
}

/** The indentation of the lines that do not continue another inside brackets. */
function statementIndents(lines: readonly string[]): string[] {
  const indents: string[] = [];
  let depth = 0;
  for (const line of lines) {
    const code = bareCode(line, 'python');
    const gain = depthGain(code);
    const isListItem = gain <= 0 && code.trimEnd().endsWith(',');
    if (depth === 0 && gain >= 0 && !isListItem && !isBlank(code)) indents.push(indentOf(line));
    depth = Math.max(0, depth + gain);
  }
  return indents;
}

/** The number of characters that no formatter would change. Rewrapping leaves the total the same. */
export function substanceOf(text: string): number {
  return text.replace(JSX_SPACE, '').replace(ANY_STYLE, '').length;
}
