// Every edit adds one word that occurs nowhere else, as a line or at the end of one. So the words in a
// commit or a file tell exactly whose changes it has, however the lines were merged.

const WORD = /\bw\d+\b/g;
const BASE_LINES = Array.from({ length: 6 }, (_, at) => `base ${at}`);

export const PATHS = ['one.txt', 'two.txt', 'three.txt'];
export const FILES = Object.fromEntries(PATHS.map((path) => [path, `${BASE_LINES.join('\n')}\n`]));

let serial = 0;

export const newWord = () => `w${++serial}`;
const wordsIn = (text) => text.match(WORD) ?? [];
export const without = (words, others) => words.filter((word) => !others.includes(word));

/** How two lists of words differ. Empty when they do not. A word that is there twice is too many. */
export function difference(found, expected) {
  const extra = found.filter((word, at) => !expected.includes(word) || found.indexOf(word) < at);
  const missing = without(expected, found);
  return [extra.length > 0 && `too many: ${extra}`, missing.length > 0 && `missing: ${missing}`]
    .filter(Boolean)
    .join(', ');
}

/** Whether a file has its first lines in their order, and besides them only whole words. */
export function isWhole(text) {
  const rest = text.split('\n').map((line) => line.replace(WORD, '').trim());
  return rest.filter(Boolean).join() === BASE_LINES.join() && text.endsWith('\n');
}

function textAt(scratch, revision) {
  return scratch.git('show', ...PATHS.map((path) => `${revision}:${path}`));
}

export function wordsAt(scratch, revision) {
  return wordsIn(textAt(scratch, revision));
}

export function workingWords(scratch) {
  return PATHS.flatMap((path) => wordsIn(scratch.read(path)));
}
