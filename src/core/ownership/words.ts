// A token is a word, a run of spaces, a line ending or any one other character. The text is UTF-8
// with one byte to a character.

/** Chinese and Japanese put no spaces between words, so there each character counts as one. */
const IDEOGRAPH = '[\\xe3-\\xe9\\xef][\\x80-\\xbf]{2}';
/** Split into its parts, two changes of a version would merge into a third. */
const DOTTED_NUMBER = '\\d+(?:\\.\\d+)+';
const ANY_WORD = `${DOTTED_NUMBER}|${IDEOGRAPH}|[\\w$\\x80-\\xe2\\xea-\\xee\\xf0-\\xff]+`;

const WORD = new RegExp(ANY_WORD, 'g');
const TOKEN = new RegExp(`${ANY_WORD}|[ \\t]+|\\r?\\n|[^]`, 'g');
const VISIBLE_TOKEN = new RegExp(`${ANY_WORD}|[^ \\t\\r\\n]`, 'g');

export function toTokens(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** The tokens that are not white space. */
export function visibleTokens(text: string | undefined): string[] {
  return text?.match(VISIBLE_TOKEN) ?? [];
}

export function wordsIn(text: string | undefined): string[] {
  return text?.match(WORD) ?? [];
}

export function hasWord(text: string): boolean {
  return text.search(WORD) >= 0;
}

/** Whether `all` has every one of `some`, in their order. */
export function hasInOrder(all: readonly string[], some: readonly string[]): boolean {
  let found = 0;
  for (const token of all) if (token === some[found]) found++;
  return found === some.length;
}

/** What is left of `all` when each of `some` is taken out once. */
export function besides(all: readonly string[], some: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const token of some) counts.set(token, (counts.get(token) ?? 0) + 1);
  return all.filter((token) => {
    const left = counts.get(token) ?? 0;
    counts.set(token, left - 1);
    return left <= 0;
  });
}
