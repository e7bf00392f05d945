import { clustersOf, isInsertion, isRemoval, isSameEdit, overlap, slideApart } from './clashes';
import { applyEdits, editsBetween } from './hunks';
import type { Edit } from './sheet';
import { hasWord, toTokens } from './words';

/** Longer passages that both sides rewrote have words in common only by chance. */
const MOST_BYTES = 60_000;
const LEADING_SEPARATOR = /^[ \t]*[,;|\r\n]/;
const TRAILING_SEPARATOR = /[,;|\n][ \t]*$/;

/**
 * Takes the change from `before` to `after` out of `now`, word by word. Undefined when a later
 * edit changes those words or is attached to them.
 */
export function mergeWords(before: string, after: string, now: string): string | undefined {
  if (before.length + after.length + now.length > MOST_BYTES) return undefined;
  const [old, tokens, latest] = [toTokens(before), toTokens(after), toTokens(now)];
  const meets = (back: Edit, forward: Edit) =>
    overlap(back, forward) || !standApart(tokens, back, forward);
  const later = editsBetween(tokens, latest);
  const earlier = joinedOverSymbols(tokens, editsBetween(tokens, old));
  const filled = earlier.map((edit) => withinPadding(tokens, edit, later));
  const { back, forward } = slideApart(tokens, filled, later, meets);

  if (back.some((one) => forward.some((other) => repeatsWord(tokens, one, other))))
    return undefined;

  const edits: Edit[] = [];
  for (const cluster of clustersOf(back, forward, meets)) {
    const [first, ...rest] = [...cluster.back, ...cluster.forward];
    if (!first || !rest.every((other) => isSameEdit(first, other))) return undefined;
    edits.push(first);
  }
  return applyEdits(tokens, withoutLoneCommas(tokens, edits)).join('');
}

/** Whether a later edit puts back, right there, a word that the earlier change had taken out. */
function repeatsWord(tokens: string[], back: Edit, forward: Edit): boolean {
  const [from, to] = [Math.min(back.end, forward.end), Math.max(back.start, forward.start)];
  if (to - from > 2 || tokens.slice(from, to).some(hasWord) || isSameEdit(back, forward))
    return false;
  return forward.lines.some((token) => hasWord(token) && back.lines.includes(token));
}

/** A diff pairs up stray spaces and brackets, which would cut one phrase into several edits. */
function joinedOverSymbols(tokens: string[], edits: Edit[]): Edit[] {
  const joined: Edit[] = [];
  for (const edit of edits) {
    const last = joined.at(-1);
    const gap = tokens.slice(last?.end, edit.start);
    if (!last || gap.some(hasWord) || gap.some((token) => /[,;\n]/.test(token))) joined.push(edit);
    else {
      const lines = [...last.lines, ...gap, ...edit.lines];
      joined[joined.length - 1] = { start: last.start, end: edit.end, lines };
    }
  }
  return joined;
}

/** Whether two edits that touch are separate items, and not parts of one expression. */
function standApart(tokens: string[], back: Edit, forward: Edit): boolean {
  if (isSameEdit(back, forward)) return false;
  const itemOf = (edit: Edit) => {
    if (isInsertion(edit)) return edit.lines.join('');
    return isRemoval(edit) ? tokens.slice(edit.start, edit.end).join('') : '';
  };
  const isBackFirst = back.end <= forward.start;
  const [left = '', right = ''] = (isBackFirst ? [back, forward] : [forward, back]).map(itemOf);
  if (TRAILING_SEPARATOR.test(left) || LEADING_SEPARATOR.test(right)) return true;
  // Items of any other list are joined on in the same way, as in ` && a` and ` && b`.
  return [/^\W+(?=\w)/, /(?<=\w)\W+$/].some((joint) => {
    const found = joint.exec(left)?.[0];
    return found !== undefined && found === joint.exec(right)?.[0];
  });
}

function fillsBrackets(tokens: string[], edit: Edit): boolean {
  const beside = (from: number, step: number): string =>
    tokens[from]?.trim() === '' ? beside(from + step, step) : (tokens[from] ?? '');
  return (
    isRemoval(edit) && /^(\(\)|\[\]|\{\})$/.test(beside(edit.start - 1, -1) + beside(edit.end, 1))
  );
}

/** The first item in empty brackets brought white space with it, which a second one needs too. */
function withinPadding(tokens: string[], edit: Edit, later: Edit[]): Edit {
  if (!fillsBrackets(tokens, edit)) return edit;
  let { start, end } = edit;
  while (start < end && tokens[start]?.trim() === '') start++;
  while (start < end && tokens[end - 1]?.trim() === '') end--;
  const hasNeighbour = later.some(
    (other) => isInsertion(other) && [start, end].includes(other.start),
  );
  return hasNeighbour ? { start, end, lines: [] } : edit;
}

/** An item that is left alone in its brackets loses the comma that joined it to the other. */
function withoutLoneCommas(tokens: string[], edits: Edit[]): Edit[] {
  return edits.map((edit, at) => {
    if (!isInsertion(edit)) return edit;
    const [above, below] = [edits[at - 1], edits[at + 1]];
    let text = edit.lines.join('');
    if (above?.end === edit.start && fillsBrackets(tokens, above)) text = text.replace(/^,\s*/, '');
    if (below?.start === edit.end && fillsBrackets(tokens, below)) text = text.replace(/,\s*$/, '');
    return { ...edit, lines: [text] };
  });
}
