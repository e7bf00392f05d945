import { isOnlyStyle } from './style';
import type { Syntax } from './syntax';

/**
 * `observed`: the author's tool call wrote it. `inferred`: the author's command named the file, or
 * its claim covered it. `timing`: it only appeared while the author's command ran.
 */
export type Evidence = 'observed' | 'inferred' | 'timing';

/** Who made a change, and how Pair knows. */
export interface Attribution {
  author: string;
  evidence: Evidence;
}

/** Without an author, the author is unknown. */
export interface Mark extends Partial<Attribution> {
  time: number;
  turn?: number;
  /** For a change that was made in several edits: the time of the first. */
  since?: number;
  /** For a change that was committed to a branch, and that stays in the working tree until HEAD has it. */
  branch?: string;
  commit?: string;
}

export type MarkTest = (mark: Mark) => boolean;

/** A file as ownership sees it. */
export interface Content {
  /** Git's mode. Absent when there is no file. */
  mode?: string;
  /** The lines of a text file. A file that is taken whole has one "line": the id of its bytes. */
  lines: readonly string[];
  /** Only in the history of a renamed file: the name that it has at that point. */
  path?: string;
}

/** The items from `start` up to `end` give way to `lines`. */
export interface Edit {
  start: number;
  end: number;
  lines: readonly string[];
}

/** What one author did to the file, as edits to what the change before it left. */
export interface Change {
  mark: Mark;
  /** The file's mode afterwards. Absent when it was deleted. */
  mode?: string;
  edits: readonly Edit[];
}

/** How a file is compared. */
export interface Form {
  /** Binary, over the limit or a link: it cannot be split into lines. */
  isWhole: boolean;
  syntax: Syntax;
}

export interface Layer {
  /** Absent when the author removed the line. */
  text?: string;
  mark: Mark;
  /** The words that the author added, where that is not all that differs from the base. */
  words?: readonly string[];
}

/**
 * One place in a file: what HEAD has there, and whose work stands there now. It has several layers
 * when authors added to each other's line. The top one has the text that the file holds.
 */
export interface Slot {
  base?: string;
  layers: readonly Layer[];
}

/**
 * One file's uncommitted work. `changes` alone decide what a commit or an undo gives. `mode` and
 * `slots` say whose work each line holds now, which decides who is shown, told and refused.
 */
export interface Sheet extends Form {
  changes: readonly Change[];
  /** Whether the file exists, and its mode. */
  mode: Slot;
  slots: readonly Slot[];
}

/** The work of one author that stands in a file. The counts are 0 for a mode or a whole file. */
export interface Share {
  /** Absent when unknown. */
  author?: string;
  added: number;
  removed: number;
  /** How many of the lines were not observed to be the author's. */
  inferred: number;
  /** When the author last wrote one of them. */
  time: number;
}

const NO_LAYERS: readonly Layer[] = [];

export function cleanSlot(base: string | undefined): Slot {
  return { base, layers: NO_LAYERS };
}

export function textOf({ base, layers }: Slot): string | undefined {
  return layers.length === 0 ? base : layers[layers.length - 1]?.text;
}

/** Who wrote there last. Undefined when the slot holds what HEAD does. */
export function ownerOf({ layers }: Slot): Mark | undefined {
  return layers[layers.length - 1]?.mark;
}

export function isOwnedBy(slot: Slot, test: MarkTest): boolean {
  return slot.layers.some(({ mark }) => test(mark));
}

export function hasText(slot: Slot): boolean {
  return textOf(slot) !== undefined;
}

/** Where the slots that hold a line are. */
export function placesWithText(slots: readonly Slot[]): number[] {
  const places: number[] = [];
  for (let at = 0; at < slots.length; at++) if (hasText(slots[at] as Slot)) places.push(at);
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

/** The slot once the author of `mark` has replaced what it held. */
export function withText(slot: Slot, text: string | undefined, mark: Mark): Slot {
  if (text === textOf(slot)) return slot;
  return text === slot.base ? cleanSlot(text) : { base: slot.base, layers: [{ text, mark }] };
}

/** The slot with its text in another style, and the same authors. `mark` is for one without any. */
export function withStyle(slot: Slot, text: string | undefined, mark: Mark): Slot {
  const top = slot.layers.at(-1);
  if (!top || text === slot.base) return withText(slot, text, mark);
  return { base: slot.base, layers: slot.layers.with(-1, { ...top, text }) };
}

export function isEmpty(slot: Slot): boolean {
  return slot.base === undefined && slot.layers.length === 0;
}

/** Whether the slot's line was only restyled, or only came along when its file was renamed. */
export function holdsNoWork(slot: Slot, syntax: Syntax): boolean {
  if (slot.layers.length === 1 && slot.layers[0]?.words?.length === 0) return true;
  return isOnlyStyle(slot.base ?? '', textOf(slot) ?? '', syntax);
}

export function cleanSheet(base: Content, { isWhole, syntax }: Form): Sheet {
  const slots = base.lines.map(cleanSlot);
  return { isWhole, syntax, changes: [], mode: cleanSlot(base.mode), slots };
}

export function contentOf(sheet: Sheet): Content {
  return { mode: textOf(sheet.mode), lines: textsOf(sheet.slots) };
}

export function baseOf({ mode, slots }: Sheet): Content {
  const lines: string[] = [];
  for (const { base } of slots) if (base !== undefined) lines.push(base);
  return { mode: mode.base, lines };
}

export function isAsBase({ mode, slots }: Sheet): boolean {
  return !ownerOf(mode) && !slots.some(ownerOf);
}

export function isSameLines(a: readonly string[], b: readonly string[]): boolean {
  return a === b || (a.length === b.length && a.every((line, at) => line === b[at]));
}

export function isSameContent(a: Content, b: Content): boolean {
  return a.mode === b.mode && a.path === b.path && isSameLines(a.lines, b.lines);
}

export function sharesOf(sheet: Sheet): Share[] {
  const shares = new Map<string | undefined, Share>();
  const add = (slot: Slot, isLine: boolean) => {
    for (const { mark } of slot.layers) {
      const { author, time, evidence = 'observed' } = mark;
      const share = shares.get(author) ?? { author, added: 0, removed: 0, inferred: 0, time };
      shares.set(author, share);
      share.time = Math.max(share.time, time);
      if (evidence !== 'observed') share.inferred++;
      if (isLine && hasText(slot)) share.added++;
      if (isLine && slot.base !== undefined) share.removed++;
    }
  };
  add(sheet.mode, false);
  for (const slot of sheet.slots) if (slot.layers.length > 0) add(slot, !sheet.isWhole);
  return [...shares.values()];
}

/** The same work under other marks, as when it passes to another author. */
export function withMarks(sheet: Sheet, replace: (mark: Mark) => Mark): Sheet {
  // Lines of one change share one mark, which keeps the stored sheet small.
  const replaced = new Map<Mark, Mark>();
  const marked = <Item extends { mark: Mark }>(item: Item): Item => {
    const mark = replaced.get(item.mark) ?? replace(item.mark);
    replaced.set(item.mark, mark);
    return { ...item, mark };
  };
  const inSlot = (slot: Slot): Slot => ({ base: slot.base, layers: slot.layers.map(marked) });
  const { changes, mode, slots } = sheet;
  return { ...sheet, changes: changes.map(marked), mode: inSlot(mode), slots: slots.map(inSlot) };
}
