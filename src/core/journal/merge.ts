import { findHunks } from './hunks';

interface Edit {
  start: number;
  end: number;
  lines: readonly string[];
}

/** Both sides' changes to `base`. Neighbouring changes merge. Where two overlap, `winner` wins. */
export function mergeLines(
  base: readonly string[],
  winner: readonly string[],
  other: readonly string[],
): { lines: string[]; isClean: boolean } {
  const [first = [], second = []] = [winner, other].map((side) =>
    findHunks(base, side).map(({ oldStart, oldEnd, newStart, newEnd }): Edit => {
      return { start: oldStart, end: oldEnd, lines: side.slice(newStart, newEnd) };
    }),
  );
  let isClean = true;
  let passed = 0;
  const kept = second.filter((edit) => {
    while ((first[passed]?.end ?? Infinity) < edit.start) passed++;
    for (let at = passed; (first[at]?.start ?? Infinity) <= edit.end; at++) {
      const rival = first[at] as Edit;
      if (isSameEdit(rival, edit)) return false;
      if (rival.start >= edit.end || edit.start >= rival.end) continue;
      isClean = false;
      return false;
    }
    return true;
  });

  const parts: (readonly string[])[] = [];
  let done = 0;
  for (const edit of [...first, ...kept].sort((a, b) => a.start - b.start || a.end - b.end)) {
    parts.push(base.slice(done, edit.start), edit.lines);
    done = edit.end;
  }
  return { lines: [...parts, base.slice(done)].flat(), isClean };
}

function isSameEdit(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.lines.join('') === b.lines.join('');
}
