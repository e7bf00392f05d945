import { withoutStyle } from './style';

export type Evidence = 'observed' | 'inferred';

/** Who made a change, and how Pair knows. */
export interface Attribution {
  author: string;
  evidence: Evidence;
}

/** Without an author, the author is unknown. */
export interface Mark extends Partial<Attribution> {
  time: number;
}

export interface Layer {
  /** Absent when the author removed the line. */
  text?: string;
  mark: Mark;
}

/**
 * One place in a file: what HEAD has there, and what each author then made of it. The top layer is
 * what the file holds now. Its author owns the slot, and with it the removal of all that is beneath.
 */
export interface Slot {
  base?: string;
  layers: readonly Layer[];
}

export type MarkTest = (mark: Mark) => boolean;

const NO_LAYERS: readonly Layer[] = [];

export function cleanSlot(base: string | undefined): Slot {
  return { base, layers: NO_LAYERS };
}

export function textOf({ base, layers }: Slot): string | undefined {
  return layers.length === 0 ? base : layers[layers.length - 1]?.text;
}

/** Undefined when the slot holds what HEAD does. */
export function ownerOf(slot: Slot): Mark | undefined {
  return textOf(slot) === slot.base ? undefined : slot.layers.at(-1)?.mark;
}

export function isOwnedBy(slot: Slot, test: MarkTest): boolean {
  const owner = ownerOf(slot);
  return owner !== undefined && test(owner);
}

export function isLive(slot: Slot): boolean {
  return textOf(slot) !== undefined;
}

/** Where the slots that hold a line are. */
export function livePlaces(slots: readonly Slot[]): number[] {
  const places: number[] = [];
  for (let at = 0; at < slots.length; at++) if (isLive(slots[at] as Slot)) places.push(at);
  return places;
}

export function textsOf(slots: readonly Slot[]): string[] {
  const texts: string[] = [];
  for (const slot of slots) {
    const text = textOf(slot);
    if (text !== undefined) texts.push(text);
  }
  return texts;
}

/** An author's earlier layer is dropped: neither a commit nor an undo could bring it to the top. */
export function withText(slot: Slot, text: string | undefined, mark: Mark): Slot {
  if (text === textOf(slot)) return slot;
  const others = slot.layers.filter((layer) => layer.mark.author !== mark.author);
  if (others.length === 0 && text === slot.base) return cleanSlot(slot.base);
  return { base: slot.base, layers: [...others, { text, mark }] };
}

export function isEmpty(slot: Slot): boolean {
  return slot.base === undefined && slot.layers.length === 0;
}

/** Whether the slot differs from HEAD only as a formatter would make it. */
export function isStyleOnly(slot: Slot): boolean {
  return withoutStyle(textOf(slot) ?? '') === withoutStyle(slot.base ?? '');
}
