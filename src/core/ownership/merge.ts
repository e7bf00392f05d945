import { type Cluster, clustersOf, isInsertion, isRemoval, overlap, slideApart } from './clashes';
import { applyEdits, findHunks, findMatches, type Hunk, toEdits } from './hunks';
import { splitLines, terminated } from './lines';
import { mergeWords } from './merge-words';
import { joinRestyled } from './restyle';
import { type Content, type Edit, type Form, isSameContent, isSameLines } from './sheet';
import { isRestyled, keyOfLine } from './style';
import { indentationMatters, indentOf, isBlank, type Syntax } from './syntax';
import { hasWord } from './words';

/** Three states of a file. One change led from `before` to `after`, and later ones to `now`. */
export interface Sides {
  before: Content;
  after: Content;
  now: Content;
}

export interface Merged {
  /** Where the two sides conflict, it keeps what `now` has. */
  content: Content;
  /** The first conflict, as a line of `now`, from 1. Absent when the merge is clean. */
  conflictLine?: number;
}

/** Takes a change out from under later ones: a three-way merge, by lines and then by words. */
export function withoutChange(sides: Sides, form: Form): Merged {
  const { before, after, now } = sides;
  if (isSameContent(after, now) || isSameContent(before, now)) return { content: before };
  if (isSameContent(before, after)) return { content: now };
  const conflict = { content: now, conflictLine: 1 };

  if (before.mode === undefined && now.mode !== undefined) {
    // An empty file is nothing to depend on, and a new file's style goes with the file.
    if (after.lines.length === 0) return { content: now };
    const isStyle = !form.isWhole && isRestyled(after.lines, now.lines, form.syntax);
    return isStyle && now.mode === after.mode && now.path === after.path
      ? { content: before }
      : conflict;
  }
  if ([before, after, now].some(({ mode }) => mode === undefined)) return conflict;

  const pick = <Value>(of: (content: Content) => Value) =>
    of(now) === of(after) ? of(before) : of(now);
  const names = { mode: pick(({ mode }) => mode), path: pick(({ path }) => path) };
  if (isSameLines(after.lines, now.lines)) return { content: { ...names, lines: before.lines } };
  if (isSameLines(before.lines, after.lines)) return { content: { ...names, lines: now.lines } };
  if (form.isWhole) return conflict;
  const { lines, conflictLine } = mergeLines(sides, form.syntax);
  return { content: { ...names, lines }, conflictLine };
}

function mergeLines({ before, after: { lines }, now }: Sides, syntax: Syntax) {
  const keyOf = (line: string) => keyOfLine(line, syntax);
  const meets = (back: Edit, forward: Edit) =>
    overlap(back, forward) ||
    (isInsertion(back) && isInsertion(forward)) ||
    continuesBlock(lines, back, forward, syntax);
  const clustered = (back: Edit[], forward: Edit[]) => {
    const slid = slideApart(lines, back, forward, meets);
    return clustersOf(slid.back, slid.forward, meets);
  };
  const [earlier, later] = [findHunks(lines, before.lines), findHunks(lines, now.lines)];
  let clusters = clustered(toEdits(earlier, before.lines), toEdits(later, now.lines));
  if (clusters.some(({ back, forward }) => back.length > 0 && forward.length > 0)) {
    // A comma that the earlier change put at a line's end belongs to the item that it added below.
    const withComma = (line: string) => keyOf(line) + Number(line.trimEnd().endsWith(','));
    const passages = (hunks: Hunk[], side: Content) =>
      toEdits(joinRestyled(hunks, lines, side.lines, syntax), side.lines);
    clusters = clustered(
      finestEdits(lines, passages(earlier, before), withComma),
      finestEdits(lines, passages(later, now), keyOf),
    );
  }

  let conflictLine: number | undefined;
  let gained = 0;
  const edits = clusters.map((cluster): Edit => {
    const { start, end } = cluster;
    const latest = applyEdits(lines, cluster.forward, cluster);
    const merged = cluster.back.length === 0 ? latest : mergeCluster(lines, cluster, syntax);
    if (!merged) conflictLine ??= (cluster.forward[0]?.start ?? start) + gained + 1;
    gained += latest.length - (end - start);
    return { start, end, lines: merged ?? latest };
  });
  return { lines: terminated(applyEdits(lines, edits)), conflictLine };
}

/** Each line or passage that was only restyled is an edit of its own, apart from real ones. */
function finestEdits(
  lines: readonly string[],
  edits: Edit[],
  keyOf: (line: string) => string,
): Edit[] {
  return edits.flatMap((edit) => {
    if (isInsertion(edit) || isRemoval(edit)) return edit;
    const old = lines.slice(edit.start, edit.end);
    const parts: Edit[] = [];
    let [oldAt, newAt] = [0, 0];
    const takeUpTo = (oldEnd: number, newEnd: number) => {
      const part = edit.lines.slice(newAt, newEnd);
      if (!isSameLines(old.slice(oldAt, oldEnd), part)) {
        parts.push({ start: edit.start + oldAt, end: edit.start + oldEnd, lines: part });
      }
      [oldAt, newAt] = [oldEnd, newEnd];
    };
    for (const match of findMatches(old.map(keyOf), edit.lines.map(keyOf))) {
      // A lone bracket may be paired with the wrong one.
      if (!old.slice(match.oldStart, match.oldEnd).some(hasWord)) continue;
      takeUpTo(match.oldStart, match.newStart);
      while (oldAt < match.oldEnd) takeUpTo(oldAt + 1, newAt + 1);
    }
    takeUpTo(old.length, edit.lines.length);
    return parts;
  });
}

/** Whether lines that were added right below the earlier change belong to a block that it opened. */
function continuesBlock(lines: readonly string[], back: Edit, forward: Edit, syntax: Syntax) {
  if (!indentationMatters(syntax)) return false;
  if (!isInsertion(forward) || forward.start !== back.end) return false;
  const depthsIn = (some: readonly string[]) =>
    some.filter((line) => !isBlank(line)).map((line) => indentOf(line).length);
  const written = depthsIn(lines.slice(back.start, back.end));
  const [first = 0] = depthsIn(forward.lines);
  if (!written.some((depth) => depth < first)) return false;
  return depthsIn(back.lines).at(-1) !== written.at(-1);
}

/** The lines of a cluster without the earlier change. Undefined when the later one needs it. */
function mergeCluster(
  lines: readonly string[],
  cluster: Cluster,
  syntax: Syntax,
): readonly string[] | undefined {
  const { back, forward } = cluster;
  const before = applyEdits(lines, back, cluster);
  if (forward.length === 0) return before;
  const after = lines.slice(cluster.start, cluster.end);
  const now = applyEdits(lines, forward, cluster);
  if (isSameLines(before, now)) return now;
  if (after.length === 0) return bothInsertions(before, now);
  if (forward.some((edit) => back.some((other) => continuesBlock(lines, other, edit, syntax)))) {
    return undefined;
  }

  // Lines that go away take their style with them. In others, the style is merged like any edit.
  const isStyle = isRestyled(after, now, syntax);
  const changesIndent = (edit: Edit) =>
    indentOf(lines[edit.start] ?? '') !== indentOf(edit.lines[0] ?? lines[edit.start] ?? '');
  const isShifted = indentationMatters(syntax) && !isStyle && forward.some(changesIndent);
  if (before.length === 0 && isStyle) return before;
  if (isShifted && before.length !== after.length) return undefined;
  const merged = mergeWords(before.join(''), after.join(''), now.join(''));
  if (merged !== undefined) return splitLines(merged);
  return isStyle ? before : undefined;
}

/** Removed lines come back where others were added. If those hold them already, once is enough. */
function bothInsertions(removed: string[], added: string[]): string[] {
  const holds = (all: string[], some: string[]) =>
    `\n${all.join('')}`.includes(`\n${some.join('')}`);
  if (holds(added, removed) && removed.some(hasWord)) return added;
  return holds(removed, added) && added.some(hasWord) ? removed : [...removed, ...added];
}
