import { stemmer } from 'stemmer';

const LONGEST_WORD = 64;
const MOST_KEPT_STEMS = 200_000;

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being between both
  but by can could did do does doing during each for from had has have having he her here him his
  how i if in into is it its itself just me more most my no nor not of on only or other our own s
  same she should so some such t than that the their them then there these they this those through
  to too us very was we were what when where which while who whom why will with would you your`.split(
    /\s+/,
  ),
);

const stems = new Map<string, string>();

/** The words of a text, in lower case. An identifier gives itself and its parts. */
export function wordsOf(text: string): string[] {
  // Patterns with Unicode classes take a millisecond to compile, and most text needs none.
  const isAscii = !/[^\0-\x7f]/.test(text);
  const words: string[] = [];
  for (const run of isAscii ? (text.match(/\w+/g) ?? []) : unicodeRuns(text)) {
    if (run.length > LONGEST_WORD) continue;
    const lower = run.toLowerCase();
    const parts = lower === run && !run.includes('_') ? [] : partsOf(run);
    if (parts.length !== 1) words.push(lower.replaceAll('_', ''));
    words.push(...parts);
  }
  return words.filter(Boolean);
}

function partsOf(identifier: string): string[] {
  const parts = identifier.split(/_|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/);
  return parts.filter(Boolean).map((part) => part.toLowerCase());
}

/** Scripts without spaces are indexed by characters and pairs of them, which needs no dictionary. */
function unicodeRuns(text: string): string[] {
  const unspaced =
    /([\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}]+)/u;
  const runs = withoutAccents(text).match(/[\p{L}\p{N}\p{M}_]+/gu) ?? [];
  return runs.flatMap((run) =>
    run.split(unspaced).flatMap((piece, index) => (index % 2 === 0 ? piece : gramsOf(piece))),
  );
}

function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize();
}

function gramsOf(run: string): string[] {
  const characters = [...run];
  return characters.flatMap((character, index) =>
    index === 0 ? character : [characters[index - 1] + character, character],
  );
}

export function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size >= MOST_KEPT_STEMS) stems.clear();
    stem = /^[a-z]+$/.test(word) ? stemmer(word) : word;
    stems.set(word, stem);
  }
  return stem;
}

/** The words that carry meaning. Text such as "To do" has only the others, and keeps them. */
export function keyWordsOf(text: string): string[] {
  const words = wordsOf(text);
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return telling.length > 0 ? telling : words;
}

export function termsOf(text: string): string[] {
  return keyWordsOf(text).map(stemOf);
}
