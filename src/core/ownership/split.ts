import { contentAfter, type History, type Revision } from './changes';
import { type Merged, type Sides, withoutChange } from './merge';
import type { Content, Mark, MarkTest } from './sheet';
import { isAsSound } from './soundness';

// A commit and an undo both put a file's changes into two groups, and ask for HEAD plus the first.
// For a commit that is the selection. For an undo it is everything else.

/** Why the first group cannot be had without the second. */
export interface Obstacle {
  /** `text`: the two do not merge. `soundness`: they do, but brackets or blocks no longer fit. */
  kind: 'text' | 'soundness';
  line?: number;
}

export interface Split {
  /** HEAD plus the first group. With an obstacle, this is not exact and must not be written. */
  content: Content;
  obstacle?: Obstacle;
}

/** A stretch of changes, from the revision `from` up to `to`, that are all in one group. */
interface Run {
  isFirst: boolean;
  from: number;
  to: number;
}

/** HEAD plus the changes that pass `isFirst`. */
export function split(history: History, isFirst: MarkTest): Split {
  const runs = runsOf(history, isFirst);
  const last = contentAfter(history);
  if (runs.length <= 1) return { content: runs[0]?.isFirst ? last : history.base };

  const judge = ({ content, conflictLine: line }: Merged): Split => {
    if (line !== undefined) return { content, obstacle: { kind: 'text', line } };
    const isSound = isAsSound(content, [history.base, last], history.form);
    return isSound ? { content } : { content, obstacle: { kind: 'soundness' } };
  };
  const built = judge(buildUp(history, runs));
  // With two runs, both ways make the same merge.
  if (!built.obstacle || runs.length <= 2) return built;
  const peeled = judge(peelOff(history, runs));
  return peeled.obstacle ? built : peeled;
}

function runsOf({ revisions }: History, test: MarkTest): Run[] {
  const runs: Run[] = [];
  for (const [at, { mark }] of revisions.entries()) {
    const [isFirst, last] = [test(mark), runs.at(-1)];
    if (last?.isFirst === isFirst) last.to = at + 1;
    else runs.push({ isFirst, from: at, to: at + 1 });
  }
  return runs;
}

/** Makes the first group's changes again, starting from HEAD. */
function buildUp(history: History, runs: Run[]): Merged {
  const firsts = runs.filter(({ isFirst }) => isFirst);
  return mergeEach(history, history.base, firsts, (before, { from, to }) => {
    return { before, after: contentAfter(history, from), now: contentAfter(history, to) };
  });
}

/** Takes the second group's changes back, starting from the working file. */
function peelOff(history: History, runs: Run[]): Merged {
  const seconds = runs.filter(({ isFirst }) => !isFirst).reverse();
  return mergeEach(history, contentAfter(history), seconds, (now, { from, to }) => {
    return { before: contentAfter(history, from), after: contentAfter(history, to), now };
  });
}

function mergeEach(
  { form }: History,
  start: Content,
  runs: Run[],
  sidesOf: (content: Content, run: Run) => Sides,
): Merged {
  return runs.reduce<Merged>(
    ({ content, conflictLine }, run) => {
      const next = withoutChange(sidesOf(content, run), form);
      return { content: next.content, conflictLine: conflictLine ?? next.conflictLine };
    },
    { content: start },
  );
}

/** The changes that are left after a commit or an undo. */
export interface Remainder extends History {
  /**
   * Those of them that could no longer be told from another author's. They come apart from the other
   * group only together with a later change, so a commit or an undo of them alone would not be exact.
   */
  tangled: Mark[];
}

/** The first group alone, from HEAD to `content`: what an undo of the second leaves. */
export function firstHistory(history: History, isFirst: MarkTest, content: Content): Remainder {
  const places = placesOf(history, isFirst);
  const { contents, tangled } = walk(history, places, history.base, (before, at) => {
    return { before, after: contentAfter(history, at), now: contentAfter(history, at + 1) };
  });
  return { ...history, revisions: revisionsAt(history, places, [...contents, content]), tangled };
}

/** The second group alone, from `content` to the working file: what a commit of the first leaves. */
export function secondHistory(history: History, isFirst: MarkTest, content: Content): Remainder {
  const places = placesOf(history, (mark) => !isFirst(mark));
  const last = contentAfter(history);
  const { contents, tangled } = walk(history, places.toReversed(), last, (now, at) => {
    return { before: contentAfter(history, at), after: contentAfter(history, at + 1), now };
  });
  const revisions = revisionsAt(history, places, [...contents.reverse(), last]);
  return { form: history.form, base: content, revisions, tangled };
}

function placesOf({ revisions }: History, test: MarkTest): number[] {
  return revisions.flatMap(({ mark }, at) => (test(mark) ? at : []));
}

function revisionsAt({ revisions }: History, places: number[], contents: Content[]): Revision[] {
  return places.map((at, rank) => {
    return { mark: (revisions[at] as Revision).mark, content: contents[rank] as Content };
  });
}

/** The contents between the changes at `places`, each merged from the one before. */
function walk(
  { revisions, form }: History,
  places: number[],
  start: Content,
  sidesOf: (content: Content, at: number) => Sides,
) {
  const marks = places.map((at) => (revisions[at] as Revision).mark);
  const tangled: Mark[] = [];
  let content = start;
  const contents = places.slice(0, -1).map((at, rank) => {
    const merged = withoutChange(sidesOf(content, at), form);
    if (merged.conflictLine !== undefined) tangled.push(marks[rank] as Mark);
    content = merged.content;
    return content;
  });
  return { contents, tangled: new Set(marks.map(({ author }) => author)).size > 1 ? tangled : [] };
}

/**
 * The fewest other changes that would have to join a selection before it could be committed, or
 * undone. They are sought by branch or author, and within the selection's own author by turn.
 */
export function marksInTheWay(
  history: History,
  isSelected: MarkTest,
  act: 'commit' | 'undo',
): Mark[] {
  const marks = history.revisions.map(({ mark }) => mark);
  const own = new Set(marks.filter(isSelected).map(({ author }) => author));
  const keyOf = ({ author, turn, evidence, branch }: Mark) =>
    JSON.stringify(branch ?? (own.has(author) ? [author, turn, evidence] : [author]));
  const others = marks.filter((mark) => !isSelected(mark));
  const needed = new Set(others.map(keyOf));
  const isTaken = (mark: Mark) => isSelected(mark) || needed.has(keyOf(mark));
  for (const key of [...needed].reverse()) {
    needed.delete(key);
    if (split(history, (mark) => isTaken(mark) === (act === 'commit')).obstacle) needed.add(key);
  }
  return others.filter(isTaken);
}
