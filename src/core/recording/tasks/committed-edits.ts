// A file that is changed and committed between two recordings never differs from HEAD, so the
// journal has no version of it. Such edits are read from the commits.
import { SECOND } from '../../base/format';
import { idOf } from '../../base/ids';
import { type ObjectReader, type TreeEntry, withObjects } from '../../git/objects';
import type { FileChange } from '../../git/reflog';
import { JOURNAL_LIMITS, type Version } from '../../journal/records';
import { hasLines } from '../../journal/versions';
import { toLines } from '../../ownership/lines';
import type { Shift } from './drivers';
import { type Side, sideOf, type TaskEdit } from './edit';
import type { PlainCommit } from './plain-commits';
import type { Sources } from './sources';

interface Unrecorded extends FileChange {
  time: number;
  /** The uncommitted version that it went on from, if any. */
  start?: Version;
}

export async function committedEdits(sources: Sources, shift: Shift): Promise<TaskEdit[]> {
  const commits = await sources.commitsSince(shift.from);
  const files = commits
    .filter(({ time }) => time >= shift.from && time < shift.to)
    .flatMap((commit) =>
      commit.files.flatMap(
        (file) =>
          (isDrivers(sources, shift, commit, file) && unrecorded(shift, commit, file)) || [],
      ),
    );
  if (files.length === 0) return [];

  return withObjects(sources.scope.repo, async (objects) => {
    const edits: TaskEdit[] = [];
    for (const { path, time, start, ...blobs } of files) {
      const before = start ? sideOf(sources.journal, start) : await sideIn(objects, blobs.before);
      const after = await sideIn(objects, blobs.after);
      edits.push({ path, time, read: () => ({ before, after }) });
    }
    return edits;
  });
}

function isDrivers(
  { byClaims }: Sources,
  shift: Shift,
  { author, time }: PlainCommit,
  { path }: FileChange,
): boolean {
  if (author !== undefined || shift.hasHooks) return shift.isDriver(author);
  return shift.isDriver((byClaims(path, time) ?? byClaims(path, time - SECOND))?.author);
}

/** Undefined when the commit took only what had been recorded. */
function unrecorded(shift: Shift, commit: PlainCommit, file: FileChange): Unrecorded | undefined {
  const versions = shift.files.get(file.path) ?? [];
  const isOnCommit = (version?: Version) => version?.basis.oid === file.after?.oid;
  const arrival = versions.find(
    (version, at) =>
      version.time >= commit.previousTime && isOnCommit(version) && !isOnCommit(versions[at - 1]),
  );
  if (arrival?.cause === 'head') return undefined;

  // It comes before any version that was recorded on top of the commit.
  const time = Math.min(commit.time, (arrival?.time ?? Infinity) - 0.5);
  const last = versions.findLast((version) => version.time < time);
  const isStart = last?.sheet !== undefined && last.basis.oid === file.before?.oid;
  return { ...file, time, start: isStart ? last : undefined };
}

async function sideIn(objects: ObjectReader, file: TreeEntry | undefined): Promise<Side> {
  if (!file) return { lines: [] };
  const { mode, oid } = file;
  const bytes = await objects.blob(oid, JOURNAL_LIMITS.fileBytes);
  if (bytes && hasLines(bytes)) return { mode, lines: toLines(bytes) };
  return { mode, lines: [bytes ? idOf(bytes) : oid], isWhole: true };
}
