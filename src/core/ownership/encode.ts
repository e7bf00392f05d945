import { parseObject } from '../base/json';
import { revisionsByLine } from './changes';
import { sheetOfHistory } from './revise';
import {
  baseOf,
  type Change,
  cleanSlot,
  type Layer,
  type Mark,
  type Sheet,
  type Slot,
} from './sheet';

type StoredLayer = [mark: number, text?: string, words?: readonly string[]];
/** A number stands for so many unchanged lines of the base. */
type StoredSlot = number | [takesBaseLine: 0 | 1, ...layers: StoredLayer[]];
/** Each line is a number when the layer of that rank has the same text. */
type StoredEdit = [start: number, end: number, lines: (string | number)[]];
type StoredChange = [mark: number, mode: string | null, edits: StoredEdit[]];

interface StoredSheet {
  marks: Mark[];
  mode: StoredLayer[];
  slots: StoredSlot[];
  /** Absent in format 1, where a slot's layers were all that was kept of the past. */
  changes?: StoredChange[];
}

/** Holds only what differs from the base, so that a version costs the size of its changes. */
export function encodeSheet(sheet: Sheet): Buffer {
  const marks = new Map<Mark, number>();
  const rankOf = (mark: Mark) => {
    if (!marks.has(mark)) marks.set(mark, marks.size);
    return marks.get(mark) as number;
  };
  const encodeLayer = ({ mark, text, words }: Layer): StoredLayer => {
    if (text === undefined) return [rankOf(mark)];
    return words ? [rankOf(mark), text, words] : [rankOf(mark), text];
  };
  const slots: StoredSlot[] = [];
  for (const { base, layers } of sheet.slots) {
    const last = slots[slots.length - 1];
    if (layers.length > 0) slots.push([base === undefined ? 0 : 1, ...layers.map(encodeLayer)]);
    else if (typeof last === 'number') slots[slots.length - 1] = last + 1;
    else slots.push(1);
  }
  const texts = new Map(textsIn(slots).map((text, rank) => [text, rank]));
  const changes = sheet.changes.map(({ mark, mode, edits }): StoredChange => {
    const stored = edits.map(({ start, end, lines }): StoredEdit => {
      return [start, end, lines.map((line) => texts.get(line) ?? line)];
    });
    return [rankOf(mark), mode ?? null, stored];
  });
  const mode = sheet.mode.layers.map(encodeLayer);
  const stored: StoredSheet = { marks: [...marks.keys()], mode, slots, changes };
  return Buffer.from(JSON.stringify(stored));
}

function textsIn(slots: StoredSlot[]): (string | undefined)[] {
  const texts: (string | undefined)[] = [];
  for (const slot of slots) {
    if (typeof slot !== 'number') texts.push((slot.at(-1) as StoredLayer)[1]);
  }
  return texts;
}

function changesIn({ marks, slots, changes = [] }: StoredSheet): Change[] {
  const texts = textsIn(slots);
  const decodeLine = (line: string | number) =>
    (typeof line === 'number' ? texts[line] : line) ?? '';
  return changes.map(([rank, mode, edits]) => ({
    mark: marks[rank] as Mark,
    mode: mode ?? undefined,
    edits: edits.map(([start, end, lines]) => ({ start, end, lines: lines.map(decodeLine) })),
  }));
}

/** The changes alone, which need no copy of the base. */
export function decodeChanges(bytes: Buffer): Change[] {
  const stored = parseObject(bytes.toString()) as StoredSheet | undefined;
  return stored ? changesIn(stored) : [];
}

/** `clean` is the sheet of the base that the stored one was made over. */
export function decodeSheet(bytes: Buffer, clean: Sheet): Sheet | undefined {
  const stored = parseObject(bytes.toString()) as StoredSheet | undefined;
  if (!stored) return undefined;
  const decodeLayer = ([rank, text, words]: StoredLayer): Layer => {
    return { text, mark: stored.marks[rank] as Mark, words };
  };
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
  const sheet = { ...clean, changes: changesIn(stored), mode, slots };
  return stored.changes ? sheet : fromFormat1(sheet, stored.marks);
}

function fromFormat1(sheet: Sheet, marks: Mark[]): Sheet {
  // That format did not say which inferences rested on timing alone.
  for (const mark of marks) if (mark.evidence === 'inferred') mark.evidence = 'timing';
  return sheetOfHistory({ form: sheet, base: baseOf(sheet), revisions: revisionsByLine(sheet) });
}
