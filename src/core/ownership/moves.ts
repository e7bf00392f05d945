import { type Mark, ownerOf, type Slot, textOf, withStyle, withText } from './sheet';
import { indentationMatters, type Syntax } from './syntax';
import { hasWord } from './words';

/** A slot that a revision gave another text, or none. */
export interface LineEdit {
  before: Slot;
  text: string | undefined;
}

/** Moving a line may indent it, and sorting may give it a comma. */
function keyOf(text: string | undefined): string | undefined {
  return text?.trim().replace(/,$/, '');
}

/**
 * For each edit that puts down another author's line, the edit that took it from elsewhere in the
 * file. `edits` are in order.
 */
export function findMoves(
  edits: readonly LineEdit[],
  mover: Mark,
  syntax: Syntax,
): Map<LineEdit, LineEdit> {
  const moves = new Map<LineEdit, LineEdit>();
  const departures = edits.filter(({ before }) => {
    const owner = ownerOf(before);
    return owner && owner.author !== mover.author && textOf(before) !== undefined;
  });
  if (departures.length === 0) return moves;
  const arrivals = edits.filter(({ before, text }) => text !== undefined && text !== before.base);

  const waiting = new Map<string | undefined, number[]>();
  for (let at = departures.length - 1; at >= 0; at--) {
    const key = keyOf(textOf((departures[at] as LineEdit).before));
    const places = waiting.get(key);
    if (places) places.push(at);
    else if (hasWord(key ?? '')) waiting.set(key, [at]);
  }
  const used = new Set<LineEdit>();
  const pair = (arrival: LineEdit | undefined, departure: LineEdit | undefined): boolean => {
    if (!arrival || !departure || moves.has(arrival) || used.has(departure)) return false;
    if (arrival === departure && indentationMatters(syntax)) return false;
    if (keyOf(arrival.text) !== keyOf(textOf(departure.before))) return false;
    moves.set(arrival, departure);
    used.add(departure);
    return true;
  };
  for (const [to, arrival] of arrivals.entries()) {
    const places = moves.has(arrival) ? undefined : waiting.get(keyOf(arrival.text));
    let from = places?.pop();
    while (from !== undefined && !pair(arrival, departures[from])) from = places?.pop();
    if (from === undefined) continue;
    // A brace or a blank line has moved only if its neighbour has.
    for (const step of [-1, 1]) {
      for (let by = step; pair(arrivals[to + by], departures[from + by]); ) by += step;
    }
  }
  return moves;
}

/** The slots that an edit leaves, when its old line has moved away or its new one has moved here. */
export function slotsAfterMove(
  { before, text }: LineEdit,
  mover: Mark,
  { hasLeft, source }: { hasLeft: boolean; source?: LineEdit },
): Slot[] {
  const emptied = withText(before, undefined, (hasLeft && ownerOf(before)) || mover);
  if (text === undefined || text === before.base) return [withText(emptied, text, mover)];
  return [emptied, withStyle({ layers: source?.before.layers ?? [] }, text, mover)];
}
