// What formatters change: white space, wrapping, quotes, semicolons and trailing commas.

const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const SPACING = /[ \t\r\n;]+/g;
const SPACE_BESIDE_SYMBOL = /(?<![\w\x80-\xff]) | (?![\w\x80-\xff])/g;
const TRAILING_COMMA = /,(?=[)\]}>]|$)/g;
const LONE_PARAMETER = /\((\w+)\)(?==>)/g;

/** Equal for two texts that differ only in style. */
export function withoutStyle(text: string): string {
  return text
    .replace(BYTE_ORDER_MARK, '')
    .replace(SPACING, ' ')
    .replace(SPACE_BESIDE_SYMBOL, '')
    .replace(TRAILING_COMMA, '')
    .replace(LONE_PARAMETER, '$1')
    .replaceAll('"', "'");
}

export function isRestyled(before: readonly string[], after: readonly string[]): boolean {
  return withoutStyle(before.join('')) === withoutStyle(after.join(''));
}

/** How much of a line is not style. Wrapping a text in another way keeps the sum over its lines. */
export function substanceOf(line: string): number {
  return withoutStyle(line).replace(/[ ,]/g, '').length;
}
