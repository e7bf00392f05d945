import { holdsNoWork, type Layer, type Mark, type Slot, textOf, textsOf } from './sheet';
import type { Syntax } from './syntax';
import { indentationMatters, indentOf, LONGEST_LINE } from './syntax';
import { besides, hasInOrder, visibleTokens, wordsIn } from './words';

// Several authors can share a line, as when each adds a name to one import. Nobody loses anything
// as long as the line keeps the words of each.

function stringsIn(line: string): string[] {
  return line.match(/"[^"\n]*"|'[^'\n]*'/g) ?? [];
}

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
  // A stale copy also "adds": it brings back the words or strings that were taken out.
  const bringsBack = (partsOf: (line: string) => string[]) => {
    const takenOut = besides(partsOf(slot.base ?? ''), partsOf(old));
    return besides(partsOf(text), partsOf(old)).some((part) => takenOut.includes(part));
  };
  if (bringsBack(wordsIn) || bringsBack(stringsIn)) return false;

  const words = wordsIn(text);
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

/** Neighbouring lines as if they were one, with a layer for each author. */
export function joinedSlots(slots: readonly Slot[]): Slot {
  const text = textsOf(slots).join('');
  const layers = new Map<string | undefined, Layer>();
  for (const slot of slots) {
    for (const layer of slot.layers) {
      const { mark } = layer;
      const words = [...(layers.get(mark.author)?.words ?? []), ...wordsOf(slot, layer)];
      layers.set(mark.author, { text, mark, words });
    }
  }
  return { base: slots.map(({ base }) => base ?? '').join(''), layers: [...layers.values()] };
}
