import { cleanSlot, isLive, type Mark, ownerOf, type Slot, textOf, withText } from './slot';
import { substanceOf } from './style';

/**
 * Lays a formatter's lines over the slots that they were made from. A line keeps its author. Only
 * what was as in HEAD becomes the change of whoever ran the formatter.
 */
export function restyle(slots: readonly Slot[], lines: readonly string[], mark: Mark): Slot[] {
  const result: Slot[] = [];
  let slotAt = 0;
  let lineAt = 0;
  while (slotAt < slots.length || lineAt < lines.length) {
    const [slotEnd, lineEnd] = groupEnd(slots, lines, slotAt, lineAt);
    const group = slots.slice(slotAt, slotEnd);
    const owner = group.length > 0 ? firstOwner(group) : sharedOwner(result.at(-1), slots[slotAt]);
    for (const slot of group) {
      const text = isLive(slot) && lineAt < lineEnd ? lines[lineAt++] : undefined;
      result.push(withText(slot, text, owner ?? mark));
    }
    while (lineAt < lineEnd) {
      result.push(withText(cleanSlot(undefined), lines[lineAt++], owner ?? mark));
    }
    slotAt = slotEnd;
  }
  return result;
}

/** The end of the fewest slots and lines, from these on, that say the same. */
function groupEnd(
  slots: readonly Slot[],
  lines: readonly string[],
  slotAt: number,
  lineAt: number,
): [number, number] {
  const slot = slots[slotAt];
  const line = lines[lineAt];
  if (!slot) return [slotAt, lineAt + 1];
  const text = textOf(slot);
  if (text === undefined || line === undefined) return [slotAt + 1, lineAt];
  if (text === line) return [slotAt + 1, lineAt + 1];

  const [oldSize, newSize] = [substanceOf(text), substanceOf(line)];
  if (oldSize === 0 && newSize > 0) return [slotAt + 1, lineAt];
  if (newSize === 0 && oldSize > 0) return [slotAt, lineAt + 1];
  let [slotEnd, lineEnd] = [slotAt + 1, lineAt + 1];
  for (let lead = oldSize - newSize; lead !== 0; ) {
    const next = lead > 0 ? lines[lineEnd] : slots[slotEnd];
    if (next === undefined) break;
    if (typeof next === 'string') [lead, lineEnd] = [lead - substanceOf(next), lineEnd + 1];
    else [lead, slotEnd] = [lead + substanceOf(textOf(next) ?? ''), slotEnd + 1];
  }
  return [slotEnd, lineEnd];
}

function firstOwner(slots: Slot[]): Mark | undefined {
  return slots.filter(isLive).map(ownerOf).find(Boolean);
}

/** A blank line inside one author's block belongs to the block. */
function sharedOwner(above: Slot | undefined, below: Slot | undefined): Mark | undefined {
  const [first, second] = [above && ownerOf(above), below && ownerOf(below)];
  return first && second && first.author === second.author ? first : undefined;
}
