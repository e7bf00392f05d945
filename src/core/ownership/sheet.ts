import { FILE_MODE } from '../base/modes';
import { terminated } from './lines';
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

/** A file as ownership sees it. */
export interface Content {
  /** Git's mode. Absent when there is no file. */
  mode?: string;
  /** The lines of a text file. A file that has one owner has one "line": the id of its bytes. */
  lines: readonly string[];
}

/** One file's uncommitted changes, and who owns each. */
export interface Sheet {
  /** Binary, generated, over the limit or a link: its content has one owner. */
  isWhole: boolean;
  /** Whether the file exists, and its mode. */
  mode: Slot;
  slots: readonly Slot[];
}

/** One author's part in a file. Both counts are 0 for a mode, or a file that has one owner. */
export interface Share {
  /** Absent when unknown. */
  author?: string;
  added: number;
  removed: number;
  /** How many of the changes are only inferred to be the author's. */
  inferred: number;
  /** When the author last wrote one of them. */
  time: number;
}

export function cleanSheet(base: Content, isWhole: boolean): Sheet {
  return { isWhole, mode: cleanSlot(base.mode), slots: base.lines.map(cleanSlot) };
}

export function contentOf(sheet: Sheet): Content {
  return { mode: textOf(sheet.mode), lines: textsOf(sheet.slots) };
}

export function baseOf({ mode, slots }: Sheet): Content {
  const lines: string[] = [];
  for (const { base } of slots) if (base !== undefined) lines.push(base);
  return { mode: mode.base, lines };
}

export function isSameContent(a: Content, b: Content): boolean {
  const hasSameLength = a.lines.length === b.lines.length;
  return a.mode === b.mode && hasSameLength && a.lines.every((line, at) => line === b.lines[at]);
}

export function sharesOf(sheet: Sheet): Share[] {
  const shares = new Map<string | undefined, Share>();
  const add = (slot: Slot, isLine: boolean) => {
    const owner = ownerOf(slot);
    if (!owner) return;
    const { author, time, evidence } = owner;
    const share = shares.get(author) ?? { author, added: 0, removed: 0, inferred: 0, time };
    shares.set(author, share);
    share.time = Math.max(share.time, time);
    if (evidence === 'inferred') share.inferred++;
    if (isLine && hasText(slot)) share.added++;
    if (isLine && slot.base !== undefined) share.removed++;
  };
  add(sheet.mode, false);
  for (const slot of sheet.slots) add(slot, !sheet.isWhole);
  return [...shares.values()];
}

export function mapSlots(sheet: Sheet, change: (slot: Slot) => Slot): Sheet {
  const slots = sheet.slots.map(change).filter((slot) => !isEmpty(slot));
  return { isWhole: sheet.isWhole, mode: change(sheet.mode), slots };
}

/** The sheet once these authors' changes are committed. Its base is what the commit holds. */
export function committed(sheet: Sheet, isTaken: MarkTest): Sheet {
  const next = mapSlots(sheet, (slot) =>
    isOwnedBy(slot, isTaken) ? cleanSlot(textOf(slot)) : slot,
  );
  const { lines } = baseOf(next);
  // Lines need a file to be in, whoever created or deleted it.
  const base = next.mode.base ?? (lines.length > 0 ? anyMode(sheet) : undefined);
  const firstOwner = next.slots.find(ownerOf);
  const mode = rebasedOn(next.mode, base, firstOwner && ownerOf(firstOwner));
  const isEnded = lines.every((line, at) => line.endsWith('\n') || at === lines.length - 1);
  if (sheet.isWhole || isEnded) return { ...next, mode };

  const ended = terminated(lines).values();
  const last = next.slots.findLast((slot) => slot.base !== undefined);
  const slots = next.slots.map((slot) =>
    slot.base === undefined ? slot : rebasedOn(slot, ended.next().value, last && ownerOf(last)),
  );
  return { ...next, mode, slots };
}

/**
 * The slot with the same text over another base. If it was unchanged and now differs, `heir`
 * becomes the author of that difference.
 */
function rebasedOn(slot: Slot, base: string | undefined, heir: Mark = { time: 0 }): Slot {
  if (base === slot.base) return slot;
  const text = textOf(slot);
  if (text === base) return cleanSlot(base);
  return { base, layers: ownerOf(slot) ? slot.layers : [{ text, mark: heir }] };
}

/** Tidies a sheet, so that no author is left with an empty commit or with just an empty file. */
export function settled(sheet: Sheet): Sheet {
  return withLivingCreator(withoutPutBack(sheet));
}

/** A new file whose creator has no line left in it passes to the author of its first. */
function withLivingCreator(sheet: Sheet): Sheet {
  const { mode, slots } = sheet;
  const creator = mode.base === undefined ? ownerOf(mode) : undefined;
  const first = creator && slots.find(hasText);
  const heir = first && ownerOf(first);
  if (!heir || slots.some((slot) => isOwnedBy(slot, ({ author }) => author === creator?.author))) {
    return sheet;
  }
  const beneath = mode.layers.filter(({ mark }) => mark.author !== heir.author);
  return { ...sheet, mode: { layers: [...beneath, { text: textOf(mode), mark: heir }] } };
}

/** Lines that their author removed and put back nearby are no change. */
function withoutPutBack(sheet: Sheet): Sheet {
  const balances = new Map<string | undefined, number>();
  for (const slot of sheet.slots) {
    const owner = ownerOf(slot);
    if (!owner) continue;
    const balance = weightOf(textOf(slot)) - weightOf(slot.base);
    balances.set(owner.author, (balances.get(owner.author) ?? 0) + balance);
  }
  let result = sheet;
  for (const [author, balance] of balances) {
    const next = balance === 0 && committed(result, (mark) => mark.author === author);
    if (next && isSameContent(baseOf(next), baseOf(sheet))) result = next;
  }
  return result;
}

/**
 * A cheap checksum of a line without its ending. Only an author whose removed and added lines have
 * the same sum can have put them back, so most edits skip the full comparison.
 */
function weightOf(line: string | undefined): number {
  if (line === undefined) return 0;
  const text = line.trimEnd();
  let weight = 1;
  for (let at = 0; at < text.length; at++) weight = (weight * 31 + text.charCodeAt(at)) & 0xffffff;
  return weight;
}

/** The sheet without these authors' changes. What they had replaced comes back. */
export function undone(sheet: Sheet, isTaken: MarkTest): Sheet {
  const next = mapSlots(sheet, (slot) => {
    if (!slot.layers.some(({ mark }) => isTaken(mark))) return slot;
    return { base: slot.base, layers: slot.layers.filter(({ mark }) => !isTaken(mark)) };
  });
  const survivor = next.slots.find(hasText);
  if (hasText(next.mode) || !survivor) return next;
  // Another author's lines keep the file in being.
  const mark: Mark = ownerOf(survivor) ?? { time: 0 };
  return { ...next, mode: { base: next.mode.base, layers: [{ text: anyMode(sheet), mark }] } };
}

function anyMode({ mode }: Sheet): string {
  return textOf(mode) ?? mode.base ?? FILE_MODE;
}
