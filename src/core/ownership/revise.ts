import { findHunks, findMatches, type Hunk } from './hunks';
import { findMoves, type LineEdit, slotsAfterMove } from './moves';
import { joinRestyled, realigned, restyle } from './restyle';
import {
  baseOf,
  type Content,
  cleanSheet,
  cleanSlot,
  hasText,
  isEmpty,
  isSameContent,
  isStyleOnly,
  type Mark,
  ownerOf,
  placesWithText,
  type Sheet,
  type Slot,
  settled,
  textOf,
  textsOf,
  withText,
} from './sheet';
import { slideHunks } from './slide';
import { isRestyled, withoutStyle, wordBytes } from './style';

/** An uncommitted change that a new version no longer holds. */
export interface LostChange {
  owner: Mark;
  /** Absent for a removal that was reverted. */
  text?: string;
  isLine: boolean;
  isReplaced: boolean;
}

export interface Revision {
  sheet: Sheet;
  taken: LostChange[];
}

/** Stands in a list of keys for a slot that must match no line. */
const NO_MATCH = '\n\n';

/** The sheet after the author of `mark` gave the file this content. */
export function revise(sheet: Sheet, content: Content, mark: Mark): Revision {
  const base = baseOf(sheet);
  if (isSameContent(base, content)) {
    return { sheet: cleanSheet(base, sheet.isWhole), taken: everythingIn(sheet) };
  }
  const reviser = new Reviser(mark);
  const mode = reviser.putWhole(sheet.mode, content.mode);
  // Changing the mode of a new file is no loss to its creator.
  if (sheet.mode.base === undefined && content.mode !== undefined) reviser.taken.length = 0;
  const slots = sheet.isWhole
    ? [reviser.putWhole(sheet.slots[0] ?? cleanSlot(undefined), content.lines[0])]
    : reviser.reviseLines(sheet.slots, content.lines);
  const kept = slots.filter((slot) => !isEmpty(slot));
  return { sheet: settled({ isWhole: sheet.isWhole, mode, slots: kept }), taken: reviser.taken };
}

/** What would be taken if all of a sheet's changes were discarded. */
export function everythingIn(sheet: Sheet): LostChange[] {
  return [sheet.mode, ...sheet.slots].flatMap((slot) => {
    const owner = ownerOf(slot);
    const isLine = slot !== sheet.mode && !sheet.isWhole;
    return owner ? [{ owner, text: textOf(slot), isLine, isReplaced: false }] : [];
  });
}

class Reviser {
  readonly taken: LostChange[] = [];
  private readonly result: Slot[] = [];
  /** By their place in the result. */
  private readonly edits = new Map<number, LineEdit>();
  private readonly mark: Mark;

  constructor(mark: Mark) {
    this.mark = mark;
  }

  putWhole(slot: Slot, text: string | undefined): Slot {
    this.noteTaken(slot, text, false);
    return withText(slot, text, this.mark);
  }

  reviseLines(slots: readonly Slot[], lines: readonly string[]): Slot[] {
    const places = placesWithText(slots);
    const live = places.map((at) => slots[at] as Slot);

    let done = 0;
    for (const hunk of this.hunksOf(live, lines)) {
      // Removed lines on either side belong to the hunk, which may bring them back.
      const start = Math.max(done, (places[hunk.oldStart - 1] ?? -1) + 1);
      this.keep(slots.slice(done, start));
      done = places[hunk.oldEnd] ?? slots.length;
      this.rewrite(slots.slice(start, done), lines.slice(hunk.newStart, hunk.newEnd));
    }
    this.keep(slots.slice(done));
    return this.followMoves();
  }

  /** A line that only moved within the file keeps its author, and is no loss. */
  private followMoves(): Slot[] {
    const edits = [...this.edits.values()];
    const moves = findMoves(edits, this.mark);
    const left = new Set(moves.values());
    for (const edit of edits) {
      const { before, text } = edit;
      // Overwriting a line that was only reformatted is no loss to whoever ran the formatter.
      const isTaken = ownerOf(before) && !left.has(edit) && !isStyleOnly(before);
      if (isTaken) this.noteTaken(before, text, true);
    }
    if (moves.size === 0) return this.result;
    return this.result.flatMap((slot, at) => {
      const edit = this.edits.get(at);
      if (!edit || !(left.has(edit) || moves.has(edit))) return slot;
      return slotsAfterMove(edit, this.mark, { hasLeft: left.has(edit), source: moves.get(edit) });
    });
  }

  private hunksOf(live: Slot[], lines: readonly string[]): Hunk[] {
    const before = textsOf(live);
    const hunks = findHunks(before, lines);
    if (!live.some(ownerOf)) return hunks;
    const passages = joinRestyled(realigned(hunks, before, lines), before, lines);
    return slideHunks(passages, live, lines, this.mark.author);
  }

  private rewrite(slots: Slot[], lines: string[]): void {
    if (!slots.some(ownerOf)) {
      this.replace(slots, lines);
      return;
    }
    const before = textsOf(slots);
    const isFormatted = before.length > 0 && lines.length > 0 && isRestyled(before, lines);
    if (isFormatted) {
      this.keep(restyle(slots, lines, this.mark));
      return;
    }

    const bases = slots.map((slot) => slot.base ?? NO_MATCH);
    const baseCount = slots.filter((slot) => slot.base !== undefined).length;
    // Finds the lines that go back to HEAD's text. A lone brace that equals a removed one is
    // chance.
    const reverts = findMatches(bases, lines).filter(
      ({ newStart, newEnd }) =>
        newEnd - newStart === baseCount || wordBytes(lines.slice(newStart, newEnd)) > 0,
    );
    alongMatches(slots, lines, reverts, {
      inMatch: (slot, line) => this.put(slot, line),
      between: (someSlots, someLines) => this.replaceKeepingRestyled(someSlots, someLines),
    });
  }

  /** A line that was only indented, amid real changes, keeps its author too. */
  private replaceKeepingRestyled(slots: Slot[], lines: string[]): void {
    if (lines.length === 0 || !slots.some(ownerOf)) {
      this.replace(slots, lines);
      return;
    }
    const keys = slots.map((slot) => withoutStyle(textOf(slot) ?? '') || NO_MATCH);
    alongMatches(slots, lines, findMatches(keys, lines.map(withoutStyle)), {
      inMatch: (slot, line) => this.result.push(withText(slot, line, ownerOf(slot) ?? this.mark)),
      between: (someSlots, someLines) => this.replace(someSlots, someLines),
    });
  }

  private replace(slots: Slot[], lines: string[]): void {
    let used = 0;
    for (const slot of slots) this.put(slot, hasText(slot) ? lines[used++] : undefined);
    for (const line of lines.slice(used)) this.put(cleanSlot(undefined), line);
  }

  private put(slot: Slot, text: string | undefined): void {
    if (text !== textOf(slot)) this.edits.set(this.result.length, { before: slot, text });
    this.result.push(withText(slot, text, this.mark));
  }

  private noteTaken(slot: Slot, text: string | undefined, isLine: boolean): void {
    const owner = ownerOf(slot);
    if (!owner || text === textOf(slot)) return;
    const isReplaced = text !== undefined && text !== slot.base;
    this.taken.push({ owner, text: textOf(slot), isLine, isReplaced });
  }

  private keep(slots: readonly Slot[]): void {
    for (const slot of slots) this.result.push(slot);
  }
}

function alongMatches(
  slots: Slot[],
  lines: string[],
  matches: Hunk[],
  visit: {
    inMatch(slot: Slot, line: string | undefined): void;
    between(slots: Slot[], lines: string[]): void;
  },
): void {
  let [slotAt, lineAt] = [0, 0];
  for (const { oldStart, oldEnd, newStart } of matches) {
    visit.between(slots.slice(slotAt, oldStart), lines.slice(lineAt, newStart));
    lineAt = newStart;
    for (const slot of slots.slice(oldStart, oldEnd)) visit.inMatch(slot, lines[lineAt++]);
    slotAt = oldEnd;
  }
  visit.between(slots.slice(slotAt), lines.slice(lineAt));
}

/** Uncommitted work of one author that a change took away. */
export interface Loss {
  /** Absent when unknown. */
  author?: string;
  /** 0 for a mode, or a file that has one owner. */
  lines: number;
  /** `replaced` only when each line has a successor. */
  kind: 'replaced' | 'discarded';
}

/** What was taken, by author. */
export function lossesIn(taken: readonly LostChange[]): Loss[] {
  const losses = new Map<string | undefined, Loss>();
  for (const { owner, isLine, isReplaced } of taken) {
    const loss = losses.get(owner.author) ?? { author: owner.author, lines: 0, kind: 'replaced' };
    losses.set(owner.author, loss);
    if (isLine) loss.lines++;
    if (!isReplaced) loss.kind = 'discarded';
  }
  return [...losses.values()];
}
