// What formatters change: white space, wrapping, quotes, semicolons and trailing commas.

const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const LONE_PARAMETER = /\(\s*(\w+),?\s*\)(?=\s*=>)/g;
const JSX_SPACE = /\{["'] ["']\}/g;
const QUOTE = /\\?["']/g;
const QUOTED_KEY = /'(\w+)'(?=:)/g;
const SPACING = /[ \t\r\n;]+/g;
const SPACE_BESIDE_SYMBOL = /(?<![\w\x80-\xff]) | (?![\w\x80-\xff])/g;
/** Also one beside a comment, which formatters move across it. */
const TRAILING_COMMA = /,(?=[)\]}>]|\/[*/]|$)|(?<=\*\/),/g;
/** Wrapping puts parentheses around an expression, and a bar before a union's first member. */
const WRAPPING_MARK = /[()]|\|(?<=[=:(<[]\s{0,200}\|)/g;
const ANY_STYLE = /^\xef\xbb\xbf|[ \t\r\n;,()|'"\\]+/g;

/** Equal for two texts that differ only in style. */
export function withoutStyle(text: string): string {
  return text
    .replace(BYTE_ORDER_MARK, '')
    .replace(LONE_PARAMETER, ' $1')
    .replace(JSX_SPACE, ' ')
    .replace(QUOTE, "'")
    .replace(QUOTED_KEY, '$1')
    .replace(SPACING, ' ')
    .replace(SPACE_BESIDE_SYMBOL, '')
    .replace(TRAILING_COMMA, '');
}

export function isRestyled(before: readonly string[], after: readonly string[]): boolean {
  const [old, now] = [before.join(''), after.join('')];
  if (substanceOf(old) !== substanceOf(now)) return false;
  if (withoutStyle(old) === withoutStyle(now)) return true;
  // Formatters add parentheses only when they rewrap. With the same number of lines, they are a
  // real change.
  const unwrapped = (text: string) =>
    withoutStyle(text.replace(/,(?=\s*\))/g, '').replace(WRAPPING_MARK, ' '));
  return before.length !== after.length && unwrapped(old) === unwrapped(now);
}

/**
 * The number of characters that no formatter would change. Rewrapping leaves the total the same.
 */
export function substanceOf(text: string): number {
  return text.replace(JSX_SPACE, '').replace(ANY_STYLE, '').length;
}

export function wordBytes(lines: readonly string[]): number {
  return lines.join('').replace(/[^\w\x80-\xff]+|^\xef\xbb\xbf/g, '').length;
}
