import { holdsNoWork, type Layer, type Mark, type Slot, textOf } from './sheet';
import type { Syntax } from './syntax';
import { indentationMatters, indentOf, LONGEST_LINE } from './syntax';
import { besides, hasInOrder, visibleTokens, wordsIn } from './words';

// Several authors can share a line, as when each adds a name to one import. Nobody loses anything
// as long as the line keeps the words of each.

/** What an author put into a line. */
function wordsOf({ base }: Slot, { text, words }: Layer): readonly string[] {
  return words ?? besides(wordsIn(text), wordsIn(base));
}

/** Whether `text` in place of the slot's line keeps all that others than `mark`'s author did there. */
export function keepsOthers(slot: Slot, text: string, mark: Mark, syntax: Syntax): boolean {
  const old = textOf(slot);
  const others = slot.layers.filter((layer) => layer.mark.author !== mark.author);
  if (old === undefined || others.length === 0 || text === slot.base) return false;
  if (text.length > LONGEST_LINE || holdsNoWork(slot, syntax)) return false;
  const [oldWords, words] = [wordsIn(old), wordsIn(text)];
  // A stale copy also "adds": it brings back the words that were taken out.
  const takenOut = besides(wordsIn(slot.base), oldWords);
  if (besides(words, oldWords).some((word) => takenOut.includes(word))) return false;

  const [oldTokens, tokens] = [visibleTokens(old), visibleTokens(text)];
  const onlyAdds =
    oldTokens.length > 0 && tokens.length > oldTokens.length && hasInOrder(tokens, oldTokens);
  const editsOwnPart =
    others.length < slot.layers.length &&
    others.every((layer) => hasInOrder(words, wordsOf(slot, layer)));
  const keepsIndent = !indentationMatters(syntax) || indentOf(old) === indentOf(text);
  return (onlyAdds || editsOwnPart) && keepsIndent;
}

/** The slot with `text`, shared by `mark`'s author and those others who have a word in that text. */
export function withAddition(slot: Slot, text: string, mark: Mark, isPart = false): Slot {
  const words = wordsIn(text);
  const others = slot.layers
    .filter((layer) => layer.mark.author !== mark.author)
    .map((layer) => ({
      ...layer,
      words: wordsOf(slot, layer).filter((word) => words.includes(word)),
    }))
    .filter((layer) => !isPart || layer.words.length > 0);
  const theirs = [...wordsIn(slot.base), ...others.flatMap((layer) => layer.words)];
  return { base: slot.base, layers: [...others, { text, mark, words: besides(words, theirs) }] };
}
