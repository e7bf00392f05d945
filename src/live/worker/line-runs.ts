import type { Scope } from '../../core/base/repo';
import { readJournal } from '../../core/journal/journal';
import { type LineRun, lineRunsOf } from '../../core/journal/queries';
import { bytesOf } from '../../core/journal/versions';
import { readWorkingFile } from '../../core/journal/working-file';
import { findHunks } from '../../core/ownership/hunks';
import { toLines } from '../../core/ownership/lines';
import { PERSON } from '../../core/state/model/participant';
import { LIVE_LIMITS } from '../limits';

/** A run of lines in an editor's buffer. */
export interface BufferRun extends Omit<LineRun, 'removed'> {
  isUnsaved?: boolean;
}

export interface UnsavedBuffer {
  bytes: Uint8Array;
  /** Whether the person has typed in it. */
  isTyped: boolean;
}

/** The authors of a file's changed lines: as recorded, or where an unsaved buffer has them. */
export function lineRunsIn(
  { repo, now }: Scope,
  path: string,
  buffer?: UnsavedBuffer,
): BufferRun[] {
  const journal = readJournal(repo);
  const entry = journal.entry(path);
  if (entry?.basis.isIgnored || entry?.isWhole) return [];
  const recorded = lineRunsOf(journal, path);
  if (!buffer) return recorded.slice(0, LIVE_LIMITS.markedRuns);

  const saved = entry?.sheet ? bytesOf(journal, entry) : readWorkingFile(repo, path).bytes;
  const unsaved = { author: buffer.isTyped ? PERSON : undefined, time: now(), isUnsaved: true };
  const runs = carriedOver(recorded, linesOf(saved), linesOf(Buffer.from(buffer.bytes)), unsaved);
  return runs.slice(0, LIVE_LIMITS.markedRuns);
}

/** An editor gives all lines of a file one ending. */
function linesOf(bytes: Buffer | undefined): string[] {
  return toLines(bytes).map((line) => line.replace(/\r?\n$/, ''));
}

/** The runs as they lie in `after`. The lines that differ from `before` get the mark `unsaved`. */
function carriedOver(
  runs: BufferRun[],
  before: string[],
  after: string[],
  unsaved: Omit<BufferRun, 'line' | 'added'>,
): BufferRun[] {
  const [oldEnd, newEnd] = [before.length + 1, after.length + 1];
  const end = { oldStart: oldEnd, oldEnd, newStart: newEnd, newEnd };
  const carried: BufferRun[] = [];
  let keptFrom = 0;
  let next = 0;
  for (const hunk of [...findHunks(before, after), end]) {
    const shift = hunk.newStart - hunk.oldStart;
    for (let run = runs[next]; run && run.line - 1 < hunk.oldStart; run = runs[++next]) {
      const runEnd = run.line - 1 + run.added;
      const [from, to] = [Math.max(run.line - 1, keptFrom), Math.min(runEnd, hunk.oldStart)];
      if (to > from || (run.added === 0 && to === from)) {
        carried.push({ ...run, line: from + shift + 1, added: to - from });
      }
      // Its rest lies in or after this hunk.
      if (runEnd > hunk.oldStart) break;
    }
    if (hunk === end) break;
    carried.push({ ...unsaved, line: hunk.newStart + 1, added: hunk.newEnd - hunk.newStart });
    keptFrom = hunk.oldEnd;
  }
  return carried;
}
