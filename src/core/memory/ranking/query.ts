import { type Catalog, perCatalog } from '../entries/catalog';
import { keyWordsOf, stemOf, wordsOf } from '../entries/terms';
import { damped, statisticsOf } from './statistics';

/** A guess at what was meant counts for less than a word that was typed. */
const GUESS_WEIGHT = 0.7;
const MOST_CORRECTED_WORDS = 8;
const MOST_COMPLETIONS = 20;

/** One word of a query: the terms that it may stand for, by number, each with its weight. */
export type QueryWord = Map<number, number>;

const titleWordsOf = perCatalog((catalog) => [
  ...new Set(
    wordsOf(
      statisticsOf(catalog)
        .live.map(({ title }) => title)
        .join('\n'),
    ),
  ),
]);

/** With `isTyping`, the last word may be unfinished. A word that matches nothing is left out. */
export function readQuery(catalog: Catalog, text: string, isTyping: boolean): QueryWord[] {
  const { frequencies } = statisticsOf(catalog);
  const frequencyOf = (term: string) => frequencies[catalog.vocabulary.find(term) ?? -1] ?? 0;
  const unfinished = isTyping && !/\s$/.test(text) ? wordsOf(text).at(-1) : undefined;

  const counts = new Map<string, number>();
  for (const word of keyWordsOf(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
  if (unfinished !== undefined) counts.set(unfinished, 1);

  let corrected = 0;
  const words = Array.from(counts, ([word, count]): QueryWord => {
    const stem = stemOf(word);
    const isKnown = frequencyOf(stem) > 0;
    let guesses = word === unfinished ? completionsOf(catalog, word) : [];
    if (!isKnown && guesses.length === 0 && corrected++ < MOST_CORRECTED_WORDS) {
      guesses = correctionsOf(catalog, word);
    }
    const weights = new Map(
      [...new Set(guesses)]
        .filter((term) => frequencyOf(term) > 0)
        .sort((a, b) => frequencyOf(b) - frequencyOf(a))
        .slice(0, MOST_COMPLETIONS)
        .map((term) => [term, GUESS_WEIGHT]),
    );
    if (isKnown) weights.set(stem, damped(count));
    return new Map(
      Array.from(weights, ([term, weight]) => [catalog.vocabulary.find(term) as number, weight]),
    );
  });
  return words.filter((word) => word.size > 0);
}

function completionsOf(catalog: Catalog, start: string): string[] {
  // Typing may have passed the end of the stem already, as "configurat" has passed "configur".
  const isPassed = (term: string) =>
    term.length >= Math.max(4, start.length - 3) && start.startsWith(term);
  return [
    ...catalog.table.vocabulary.filter((term) => term.startsWith(start) || isPassed(term)),
    ...titleWordsOf(catalog)
      .filter((word) => word.startsWith(start))
      .map(stemOf),
  ];
}

/** Titles are compared word for word, since a typo in an ending keeps a word from its stem. */
function correctionsOf(catalog: Catalog, word: string): string[] {
  if (word.length < 4 || /\d/.test(word)) return [];
  const stem = stemOf(word);
  for (const edits of word.length < 8 ? [1] : [1, 2]) {
    const inTitles = titleWordsOf(catalog)
      .filter((each) => isWithin(edits, word, each))
      .map(stemOf);
    if (inTitles.length > 0) return inTitles;
    const elsewhere =
      edits === 1 && stem.length > 4
        ? catalog.table.vocabulary.filter((term) => isWithin(1, stem, term))
        : [];
    if (elsewhere.length > 0) return elsewhere;
  }
  return [];
}

/** Whether so many added, dropped, changed or swapped letters turn `a` into `b`, from these places on. */
function isWithin(edits: number, a: string, b: string, inA = 0, inB = 0): boolean {
  if (Math.abs(a.length - inA - (b.length - inB)) > edits) return false;
  if (inA >= a.length || inB >= b.length) return true;
  if (a[inA] === b[inB]) return isWithin(edits, a, b, inA + 1, inB + 1);
  if (edits === 0) return false;
  const isSwap = a[inA] === b[inB + 1] && a[inA + 1] === b[inB];
  return (
    isWithin(edits - 1, a, b, inA + 1, inB + 1) ||
    isWithin(edits - 1, a, b, inA + 1, inB) ||
    isWithin(edits - 1, a, b, inA, inB + 1) ||
    (isSwap && isWithin(edits - 1, a, b, inA + 2, inB + 2))
  );
}
