import { joinedSlots, keepsOthers, withAddition } from './additions';
import { type History, historyOfSheet, type Revision, withChange } from './changes';
import { findHunks, findMatches, type Hunk } from './hunks';
import { findMoves, type LineEdit, slotsAfterMove } from './moves';
import { joinRestyled, realigned, restyle } from './restyle';
import {
  baseOf,
  cleanSheet,
  cleanSlot,
  contentOf,
  hasText,
  holdsNoWork,
  isEmpty,
  isOwnedBy,
  isSameContent,
  type Mark,
  ownerOf,
  placesWithText,
  type Sheet,
  type Slot,
  textOf,
  textsOf,
  withStyle,
  withText,
} from './sheet';
import { slideHunks } from './slide';
import { isRestyled, keepsIndents, keyOfLine } from './style';
import { indentOf, type Syntax } from './syntax';
import { hasWord, visibleTokens } from './words';

/** An author's line, removal or mode that a new version no longer holds. */
export interface LostChange {
  owner: Mark;
  /** Absent for a removal that was reverted. */
  text?: string;
  isLine: boolean;
  isReplaced: boolean;
}

export interface Revised {
  sheet: Sheet;
  taken: LostChange[];
  /** The other authors to whose lines something was added. */
  extended: string[];
  /** From the content before to the content now. */
  hunks: Hunk[];
}

/** Stands in a list of keys for a slot that must match no line. */
const NO_MATCH = '\n\n';
/** How far apart in a hunk a line and its longer form are looked for. */
const FARTHEST_ADDITION = 50;

/** The sheet after one more revision of the file. */
export function revise(sheet: Sheet, revision: Revision): Revised {
  const { content, mark } = revision;
  const before = contentOf(sheet);
  if (isSameContent(before, content)) return { sheet, taken: [], extended: [], hunks: [] };
  const hunks = findHunks(before.lines, content.lines);
  const base = baseOf(sheet);
  if (isSameContent(base, content)) {
    // Taking back another's change, or one that a branch has, is a change that can be committed too.
    const isOnTop = sheet.changes.some(
      ({ mark: { author, branch } }) => author !== mark.author || branch !== undefined,
    );
    const changes = isOnTop ? withChange(sheet, revision, hunks) : [];
    return {
      sheet: { ...cleanSheet(base, sheet), changes },
      taken: everythingIn(sheet),
      extended: [],
      hunks,
    };
  }

  const reviser = new Reviser(mark, sheet.syntax);
  const mode = reviser.putWhole(sheet.mode, content.mode);
  // Changing the mode of a new file is no loss to its creator.
  if (sheet.mode.base === undefined && content.mode !== undefined) reviser.taken.length = 0;
  const slots = sheet.isWhole
    ? [reviser.putWhole(sheet.slots[0] ?? cleanSlot(undefined), content.lines[0])]
    : reviser.reviseLines(sheet.slots, content.lines, hunks);
  const changes = withChange(sheet, revision, hunks);
  const next = { ...sheet, changes, mode, slots: slots.filter((slot) => !isEmpty(slot)) };
  // When an author takes back its whole change, the lines return to whoever had them before.
  const isTakenBack = changes.length < sheet.changes.length;
  return {
    sheet: isTakenBack ? sheetOfHistory(historyOfSheet(next)) : withLivingCreator(next),
    taken: reviser.taken,
    extended: [...reviser.extended],
    hunks,
  };
}

export function withRevisions(sheet: Sheet, revisions: readonly Revision[]): Sheet {
  return revisions.reduce((latest, revision) => revise(latest, revision).sheet, sheet);
}

export function sheetOfHistory({ form, base, revisions }: History): Sheet {
  return withRevisions(cleanSheet(base, form), revisions);
}

/** A new file whose creator has no line left in it is held by the author of its first. */
function withLivingCreator(sheet: Sheet): Sheet {
  const { mode, slots } = sheet;
  const creator = mode.base === undefined ? ownerOf(mode) : undefined;
  const first = creator && slots.find(hasText);
  const heir = first && ownerOf(first);
  const isCreator = ({ author }: Mark) => author === creator?.author;
  if (!heir || slots.some((slot) => isOwnedBy(slot, isCreator))) return sheet;
  return { ...sheet, mode: { layers: [{ text: textOf(mode), mark: heir }] } };
}

/** What would be taken if all of a sheet's changes were discarded. */
export function everythingIn(sheet: Sheet): LostChange[] {
  return [sheet.mode, ...sheet.slots].flatMap((slot) => {
    const isLine = slot !== sheet.mode && !sheet.isWhole;
    return slot.layers.map(({ mark }) => {
      return { owner: mark, text: textOf(slot), isLine, isReplaced: false };
    });
  });
}

/** Works out whose each line is after a revision, and whose work that removed. */
class Reviser {
  readonly taken: LostChange[] = [];
  readonly extended = new Set<string>();
  private readonly result: Slot[] = [];
  /** By their place in the result. */
  private readonly edits = new Map<number, LineEdit>();
  private readonly mark: Mark;
  private readonly syntax: Syntax;

  constructor(mark: Mark, syntax: Syntax) {
    this.mark = mark;
    this.syntax = syntax;
  }

  putWhole(slot: Slot, text: string | undefined): Slot {
    this.noteTaken(slot, text, false);
    return withText(slot, text, this.mark);
  }

  reviseLines(slots: readonly Slot[], lines: readonly string[], hunks: Hunk[]): Slot[] {
    const places = placesWithText(slots);
    const live = places.map((at) => slots[at] as Slot);

    let done = 0;
    for (const hunk of this.passagesOf(live, lines, hunks)) {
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
    const moves = findMoves(edits, this.mark, this.syntax);
    const left = new Set(moves.values());
    for (const edit of edits) {
      const { before, text } = edit;
      // Overwriting a line is no loss to whoever only reformatted it, or renamed its file.
      const isTaken = ownerOf(before) && !left.has(edit) && !holdsNoWork(before, this.syntax);
      if (isTaken) this.noteTaken(before, text, true);
    }
    if (moves.size === 0) return this.result;
    return this.result.flatMap((slot, at) => {
      const edit = this.edits.get(at);
      if (!edit || !(left.has(edit) || moves.has(edit))) return slot;
      return slotsAfterMove(edit, this.mark, { hasLeft: left.has(edit), source: moves.get(edit) });
    });
  }

  private passagesOf(live: Slot[], lines: readonly string[], hunks: Hunk[]): Hunk[] {
    if (!live.some(ownerOf)) return hunks;
    const before = textsOf(live);
    const aligned = realigned(hunks, before, lines, this.syntax);
    const passages = joinRestyled(aligned, before, lines, this.syntax);
    return slideHunks(passages, live, [before, lines], this.mark.author);
  }

  private rewrite(slots: Slot[], lines: string[]): void {
    if (!slots.some(ownerOf)) {
      this.replace(slots, lines);
      return;
    }
    const before = textsOf(slots);
    const isFormatted =
      before.length > 0 && lines.length > 0 && isRestyled(before, lines, this.syntax);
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
        newEnd - newStart === baseCount || lines.slice(newStart, newEnd).some(hasWord),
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
    const keyOf = (line = '') => keyOfLine(line, this.syntax);
    const keys = slots.map((slot) => keyOf(textOf(slot)) || NO_MATCH);
    const addsLines = lines.length > textsOf(slots).length;
    alongMatches(slots, lines, findMatches(keys, lines.map(keyOf)), {
      inMatch: (slot, line = '') => {
        const old = textOf(slot) ?? '';
        const isWrapped = addsLines && indentOf(line).length > indentOf(old).length;
        const isHarmless = isWrapped || keepsIndents([old], [line], this.syntax);
        if (isHarmless) this.result.push(withStyle(slot, line, this.mark));
        else this.put(slot, line);
      },
      between: (someSlots, someLines) => this.replaceKeepingExtended(someSlots, someLines),
    });
  }

  /** A line that was only added to keeps its author, beside the new one. */
  private replaceKeepingExtended(slots: Slot[], lines: string[]): void {
    const matches: Hunk[] = [];
    for (const [oldStart, slot] of slots.entries()) {
      const from = matches.at(-1)?.newEnd ?? 0;
      const candidates = ownerOf(slot) ? lines.slice(from, from + FARTHEST_ADDITION) : [];
      const found = candidates.findIndex((line) => keepsOthers(slot, line, this.mark, this.syntax));
      const newStart = from + found;
      if (found >= 0)
        matches.push({ oldStart, oldEnd: oldStart + 1, newStart, newEnd: newStart + 1 });
    }
    const isLineByLine =
      matches.length === slots.filter((slot) => hasText(slot) && ownerOf(slot)).length;
    if (!isLineByLine && this.extendPassage(slots, lines)) return;
    alongMatches(slots, lines, matches, {
      inMatch: (slot, line = '') => {
        this.noteExtended(slot);
        this.result.push(withAddition(slot, line, this.mark));
      },
      between: (someSlots, someLines) => {
        if (!this.extendPassage(someSlots, someLines)) this.replace(someSlots, someLines);
      },
    });
  }

  /** Takes the lines for the passage, grown and wrapped anew, if that is what they are. */
  private extendPassage(slots: Slot[], lines: string[]): boolean {
    const isShort = lines.length <= FARTHEST_ADDITION && slots.length <= FARTHEST_ADDITION;
    if (lines.length < 2 || !isShort || !slots.every(hasText)) return false;
    const passage = joinedSlots(slots);
    const [old, now] = [visibleTokens(textOf(passage)), visibleTokens(lines.join(''))];
    const hasSameEnds = old[0] === now[0] && old.at(-1) === now.at(-1);
    if (!hasSameEnds || !keepsOthers(passage, lines.join(''), this.mark, this.syntax)) return false;

    this.noteExtended(passage);
    for (const [at, line] of lines.entries()) {
      const base = slots[at]?.base;
      const { layers } = withAddition(passage, line, this.mark, true);
      this.result.push(line === base ? cleanSlot(base) : { base, layers });
    }
    this.keep(slots.slice(lines.length).map((slot) => withStyle(slot, undefined, this.mark)));
    return true;
  }

  private noteExtended({ layers }: Slot): void {
    for (const { mark } of layers) {
      if (mark.author && mark.author !== this.mark.author) this.extended.add(mark.author);
    }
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
    if (text === textOf(slot)) return;
    const isReplaced = text !== undefined && text !== slot.base;
    for (const { mark } of slot.layers) {
      this.taken.push({ owner: mark, text: textOf(slot), isLine, isReplaced });
    }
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
