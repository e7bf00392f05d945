import { type FileHistory, fileHistories } from '../journal/histories';
import type { Journal } from '../journal/journal';
import type { JournalEntry } from '../journal/records';
import { type Counts, contentAfter, countEdits } from '../ownership/changes';
import { editsBetween } from '../ownership/hunks';
import { contentAt, sheetAt } from '../ownership/renames';
import { type Content, isSameContent, type MarkTest, type Sheet } from '../ownership/sheet';
import { firstHistory, type Remainder, type Split, secondHistory, split } from '../ownership/split';
import { committedTo, type Selection, summariesIn, testOf } from './selection';

/** A commit gives HEAD plus the selection. An undo gives HEAD plus everything else. */
export type Act = 'commit' | 'undo';

/** A selection's part in one file, with what the act would make of that file. */
export interface Part extends FileHistory, Split {
  act: Act;
  /** For a commit to a branch, this also passes the changes that the branch has already. */
  isSelected: MarkTest;
  /** What the selection lies on, where that is more than HEAD. */
  start?: Content;
}

/** How much of a file a selection changes. */
export interface SelectedCounts extends Counts {
  path: string;
  isWhole?: boolean;
  /** Some of it was not observed to be its author's. */
  isInferred?: boolean;
}

/** A path at which the selection makes the difference between two contents. */
export interface SelectedFile {
  path: string;
  entry: JournalEntry;
  without: Content;
  with: Content;
  /** When the selection last wrote there. */
  written: number;
  summary: SelectedCounts;
}

export function partsOf(journal: Journal, selection: Selection, act: Act): Part[] {
  return fileHistories(journal, summariesIn(journal, selection)).map((file) => {
    const isSelected = testOf(selection, pathsOf(file));
    return act === 'commit'
      ? partOnto(file, isSelected, selection.onto)
      : partOf(file, isSelected, act);
  });
}

/** The part that a commit to the top of these branches takes. Without any, it goes to HEAD. */
export function partOnto(file: FileHistory, isSelected: MarkTest, onto?: readonly string[]): Part {
  if (!onto) return partOf(file, isSelected, 'commit');
  const isBelow = committedTo(onto);
  const part = partOf(file, (mark) => isSelected(mark) || isBelow(mark), 'commit');
  return { ...part, start: split(file.history, isBelow).content };
}

export function partOf({ entries, history }: FileHistory, isSelected: MarkTest, act: Act): Part {
  const isFirst = firstGroup({ isSelected, act });
  return { entries, history, isSelected, act, ...split(history, isFirst) };
}

function firstGroup({ isSelected, act }: Pick<Part, 'isSelected' | 'act'>): MarkTest {
  return (mark) => isSelected(mark) === (act === 'commit');
}

export function pathsOf({ entries }: FileHistory): string[] {
  return entries.map(({ path }) => path);
}

/** The paths that the parts change, in order. */
export function filesOf(parts: readonly Part[]): SelectedFile[] {
  const files = parts.flatMap(({ entries, history, content, isSelected, act, start }) => {
    const sides =
      act === 'commit' ? [start ?? history.base, content] : [content, contentAfter(history)];
    const marks = history.revisions.map(({ mark }) => mark).filter(isSelected);
    const isInferred =
      marks.some(({ evidence = 'observed' }) => evidence !== 'observed') || undefined;
    const time = Math.max(0, ...marks.map((mark) => mark.time));
    return entries.flatMap((entry): SelectedFile[] => {
      const { path, isWhole, basis } = entry;
      const [without, changed] = sides.map((side) => contentAt(side, path)) as [Content, Content];
      if (isSameContent(without, changed)) return [];
      const counts = countEdits(isWhole ? [] : editsBetween(without.lines, changed.lines));
      const summary = { path, ...counts, isWhole, isInferred };
      return [
        { path, entry, without, with: changed, written: basis.isGenerated ? 0 : time, summary },
      ];
    });
  });
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

const remainders = new WeakMap<Part, Remainder>();

export function remainderOf(part: Part): Remainder {
  const remaining = part.act === 'commit' ? secondHistory : firstHistory;
  const remainder = remainders.get(part) ?? remaining(part.history, firstGroup(part), part.content);
  remainders.set(part, remainder);
  return remainder;
}

/** What is left uncommitted at each of the part's paths, once the act is done. */
export function sheetsAfter(part: Part): { entry: JournalEntry; sheet: Sheet }[] {
  const history = remainderOf(part);
  return part.entries.map((entry) => ({ entry, sheet: sheetAt(history, entry.path) }));
}
