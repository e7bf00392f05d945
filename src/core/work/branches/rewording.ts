import { findHunks } from '../../ownership/hunks';
import { besides, hasWord } from '../../ownership/words';
import type { Delta } from './contents';

/**
 * Whether `theirs` is the work in `own` as a reviewer left it: most added lines are the same, and
 * each of the others has a line in its place. Work of which any part is simply missing is not, since
 * that part would exist nowhere else.
 */
export function isReworded(own: Delta[], theirs: Delta[]): boolean {
  const pathOf = ({ from, to }: Delta) => to.path ?? from.path;
  const byPath = new Map(theirs.map((delta) => [pathOf(delta), delta]));
  let [added, reworded] = [0, 0];
  for (const delta of own) {
    const other = byPath.get(pathOf(delta));
    if (!other || other.to.mode !== delta.to.mode) return false;
    const [ours, upstream] = [linesOf(delta), linesOf(other)];
    const missing = besides(ours.added, upstream.added);
    if (besides(ours.removed, upstream.removed).length > 0) return false;
    if (!hasReplacements(missing, delta.to.lines, other.to.lines)) return false;
    added += ours.added.length;
    reworded += missing.length;
  }
  return reworded * 2 < added;
}

function linesOf({ from, to }: Delta) {
  const hunks = findHunks(from.lines, to.lines);
  return {
    removed: hunks.flatMap((hunk) => from.lines.slice(hunk.oldStart, hunk.oldEnd)).filter(hasWord),
    added: hunks.flatMap((hunk) => to.lines.slice(hunk.newStart, hunk.newEnd)).filter(hasWord),
  };
}

function hasReplacements(missing: string[], ours: readonly string[], theirs: readonly string[]) {
  const isMissing = new Set(missing);
  return findHunks(ours, theirs).every(({ oldStart, oldEnd, newStart, newEnd }) => {
    const lost = ours.slice(oldStart, oldEnd).filter((line) => isMissing.has(line));
    return lost.length <= newEnd - newStart;
  });
}
