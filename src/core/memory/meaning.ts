// Search weighs words without their order, and drops "not". That finds entries on one subject, but
// cannot tell whether they agree. These checks err towards keeping both.
import type { Entry } from './entries/catalog';
import { splitNote } from './entries/front-matter';
import { stemOf, termsOf, wordsOf } from './entries/terms';
import { readEntryText } from './read';

/** Words that turn round, narrow or rank what follows them. `t` is the end of "don't". */
const TURNING_WORDS = new Set(
  `never not no nor t cannot without avoid forbid forbidden disable skip stop off false only except
  unless instead over than before after 不 别 勿 禁 无 没 非`
    .split(/\s+/)
    .map(stemOf),
);
const PLACEHOLDER = /^(untitled|new|note|draft|copy|todo|tbd|wip|\d+)$/;

/** Whether `kept` can replace `entry`, given that the two have mostly the same words. */
export function mayStandFor(entry: Entry, kept: Entry): boolean {
  const [title, keptTitle] = [termsOf(entry.title), termsOf(kept.title)];
  const isOneSubject = isWithin(title, keptTitle) || isWithin(keptTitle, title);
  return isOneSubject && turnsIn(entry) === turnsIn(kept);
}

/** Whether `whole` has all of these words, in this order. */
function isWithin(words: string[], whole: string[]): boolean {
  let found = 0;
  for (const word of whole) if (word === words[found]) found++;
  return found === words.length;
}

/** Each number, and each turning word with the one after it. */
function turnsIn(entry: Entry): string {
  const words = wordsOf(`${entry.title}\n${splitNote(readEntryText(entry)).body}`).map(stemOf);
  const turns = words.flatMap((word, at) => {
    if (TURNING_WORDS.has(word)) return `${word} ${words[at + 1]}`;
    return /\d/.test(word) ? word : [];
  });
  return [...new Set(turns)].join();
}

/** One word is a subject and no statement, and neither is "Untitled 2" or a date. */
export function saysNothing(title: string): boolean {
  const words = wordsOf(title);
  return words.length <= 1 || words.every((word) => PLACEHOLDER.test(word));
}
