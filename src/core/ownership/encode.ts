import { parseObject } from '../base/json';
import { cleanSlot, type Layer, type Mark, type Sheet, type Slot } from './sheet';

type StoredLayer = [mark: number, text?: string];
/** A number stands for so many unchanged lines of the base. */
type StoredSlot = number | [takesBaseLine: 0 | 1, ...layers: StoredLayer[]];

interface StoredSheet {
  marks: Mark[];
  mode: StoredLayer[];
  slots: StoredSlot[];
}

/** Holds only what differs from the base, so that a version costs the size of its changes. */
export function encodeSheet(sheet: Sheet): Buffer {
  const marks = new Map<Mark, number>();
  const encodeLayer = ({ mark, text }: Layer): StoredLayer => {
    const rank = marks.get(mark) ?? marks.size;
    marks.set(mark, rank);
    return text === undefined ? [rank] : [rank, text];
  };
  const slots: StoredSlot[] = [];
  for (const { base, layers } of sheet.slots) {
    const last = slots[slots.length - 1];
    if (layers.length > 0) slots.push([base === undefined ? 0 : 1, ...layers.map(encodeLayer)]);
    else if (typeof last === 'number') slots[slots.length - 1] = last + 1;
    else slots.push(1);
  }
  const mode = sheet.mode.layers.map(encodeLayer);
  const stored: StoredSheet = { marks: [...marks.keys()], mode, slots };
  return Buffer.from(JSON.stringify(stored));
}

/** `clean` is the sheet of the base that the stored one was made over. */
export function decodeSheet(bytes: Buffer, clean: Sheet): Sheet | undefined {
  const stored = parseObject(bytes.toString()) as StoredSheet | undefined;
  if (!stored) return undefined;
  const decodeLayer = ([rank, text]: StoredLayer) => ({ text, mark: stored.marks[rank] as Mark });
  const slots: Slot[] = [];
  let at = 0;
  const nextOfBase = () => clean.slots[at++] ?? cleanSlot(undefined);
  for (const slot of stored.slots) {
    if (typeof slot === 'number') {
      for (let left = slot; left > 0; left--) slots.push(nextOfBase());
      continue;
    }
    const [takesBaseLine, ...layers] = slot;
    const base = takesBaseLine ? nextOfBase().base : undefined;
    slots.push({ base, layers: layers.map(decodeLayer) });
  }
  const mode = { base: clean.mode.base, layers: stored.mode.map(decodeLayer) };
  return { isWhole: clean.isWhole, mode, slots };
}
