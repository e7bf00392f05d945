import { FILE_MODE } from '../base/modes';
import { applyEdits, editsBetween, type Hunk, toEdits, trimmed } from './hunks';
import { terminated } from './lines';
import {
  baseOf,
  type Change,
  type Content,
  contentOf,
  type Edit,
  type Form,
  isSameContent,
  type Mark,
  type Sheet,
  type Slot,
  textOf,
} from './sheet';

/** The file as one change left it. */
export interface Revision {
  mark: Mark;
  content: Content;
}

/** A file's changes, each spelled out as the content that it left. */
export interface History {
  form: Form;
  base: Content;
  revisions: readonly Revision[];
}

export interface Counts {
  added: number;
  removed: number;
}

/** What one author did to a file in one turn, whether or not it still stands. */
export interface TurnShare extends Mark, Counts {}

export function historyOfSheet(sheet: Sheet): History {
  const base = baseOf(sheet);
  let content = base;
  const revisions = sheet.changes.map((change) => {
    content = afterChange(content, change);
    return { mark: change.mark, content };
  });
  return { form: { isWhole: sheet.isWhole, syntax: sheet.syntax }, base, revisions };
}

function afterChange({ lines }: Content, { mode, edits }: Change): Content {
  return { mode, lines: applyEdits(lines, edits) };
}

/** The file after the first `count` revisions, or after all. */
export function contentAfter({ base, revisions }: History, count = revisions.length): Content {
  return revisions[count - 1]?.content ?? base;
}

/** No selection can tell such changes apart, so they are kept as one. */
function belongTogether(a: Mark, b: Mark): boolean {
  return (['author', 'turn', 'evidence', 'commit'] as const).every((key) => a[key] === b[key]);
}

/** The sheet's changes and one more. `hunks` lead from the sheet's content to the revision's. */
export function withChange(sheet: Sheet, { mark, content }: Revision, hunks: Hunk[]): Change[] {
  const { mode, lines } = content;
  const last = sheet.changes.at(-1);
  if (!last || !belongTogether(last.mark, mark)) {
    return [...sheet.changes, { mark, mode, edits: toEdits(hunks, lines) }];
  }
  const earlier = sheet.changes.slice(0, -1);
  const start = earlier.reduce(afterChange, baseOf(sheet));
  if (isSameContent(start, content)) return earlier;
  const joined = joinHunks(last.edits, hunks)
    .map((hunk) => trimmed(start.lines, lines, hunk))
    .filter((hunk) => hunk.oldEnd > hunk.oldStart || hunk.newEnd > hunk.newStart);
  const since = last.mark.since ?? last.mark.time;
  return [...earlier, { mark: { ...mark, since }, mode, edits: toEdits(joined, lines) }];
}

/** The hunks of two changes in a row as those of one, without a new diff of the whole file. */
function joinHunks(first: readonly Edit[], second: readonly Hunk[]): Hunk[] {
  // Each span is in the lines between the two changes, with what either change gained there.
  let shift = 0;
  const spans = first.map(({ start, end, lines }) => {
    const from = start + shift;
    const firstGain = lines.length - (end - start);
    shift += firstGain;
    return { from, to: from + lines.length, firstGain, secondGain: 0 };
  });
  for (const { oldStart: from, oldEnd: to, newStart, newEnd } of second) {
    spans.push({ from, to, firstGain: 0, secondGain: newEnd - newStart - (to - from) });
  }

  const joined: Hunk[] = [];
  let [reached, firstShift, secondShift] = [-1, 0, 0];
  for (const { from, to, firstGain, secondGain } of spans.sort((a, b) => a.from - b.from)) {
    const starts = { oldStart: from - firstShift, newStart: from + secondShift };
    const begun = from <= reached ? (joined.pop() as Hunk) : starts;
    reached = Math.max(reached, to);
    firstShift += firstGain;
    secondShift += secondGain;
    joined.push({ ...begun, oldEnd: reached - firstShift, newEnd: reached + secondShift });
  }
  return joined;
}

export function countEdits(edits: readonly Edit[]): Counts {
  const counts = { added: 0, removed: 0 };
  for (const { start, end, lines } of edits) {
    counts.added += lines.length;
    counts.removed += end - start;
  }
  return counts;
}

/** How many lines differ, with one more for the mode. */
export function distance(a: Content, b: Content): number {
  const { added, removed } = countEdits(editsBetween(a.lines, b.lines));
  return added + removed + Number(a.mode !== b.mode);
}

export function turnSharesOf({ changes, isWhole }: Sheet): TurnShare[] {
  const shares: TurnShare[] = [];
  for (const { mark, edits } of changes) {
    const { added, removed } = countEdits(isWhole ? [] : edits);
    const share = shares.findLast((each) => belongTogether(each, mark));
    if (!share) shares.push({ ...mark, added, removed });
    else {
      share.time = mark.time;
      share.added += added;
      share.removed += removed;
    }
  }
  return shares;
}

/**
 * A history for lines of which only the authors are known: each author's lines arrive at the time
 * of their mark. A slot's layers may here be what authors wrote there one after another.
 */
export function revisionsByLine(sheet: Sheet): Revision[] {
  const all = [sheet.mode, ...sheet.slots].flatMap(({ layers }) => layers.map(({ mark }) => mark));
  const marks = [...new Set(all)].sort((a, b) => a.time - b.time);
  const arrived = new Set<Mark>();
  const soFar = ({ base, layers }: Slot): Slot => {
    return { base, layers: layers.filter((layer) => arrived.has(layer.mark)) };
  };
  const anyMode = textOf(sheet.mode) ?? sheet.mode.base ?? FILE_MODE;

  return marks.flatMap((mark, rank) => {
    arrived.add(mark);
    const next = marks[rank + 1];
    if (next && belongTogether(mark, next)) return [];
    const partial = contentOf({ ...sheet, mode: soFar(sheet.mode), slots: sheet.slots.map(soFar) });
    const lines = sheet.isWhole ? partial.lines : terminated(partial.lines);
    // Lines need a file to be in, whoever created or deleted it.
    const mode = partial.mode ?? (lines.length > 0 ? anyMode : undefined);
    return { mark, content: { mode, lines } };
  });
}
