// A file's versions outlast commits, amendments and pulls, so work that is read from them does too.
import type { Journal } from '../../journal/journal';
import type { Version } from '../../journal/records';
import { baseToken, changesOf, sheetOf } from '../../journal/versions';
import { contentAfter, historyOfSheet } from '../../ownership/changes';
import type { Mark } from '../../ownership/sheet';
import type { Shift } from './drivers';
import { replayed, type Side, sideOf, type TaskEdit } from './edit';

/** `wasDriver` passes all who have driven the task. */
export function recordedEdits(
  journal: Journal,
  shift: Shift,
  wasDriver: Shift['isDriver'],
): TaskEdit[] {
  return [...shift.files.values()].flatMap((versions) => [
    ...leftovers(journal, shift, versions),
    ...versions.flatMap((version, at) => {
      const { path, time, cause, author } = version;
      const previous = versions[at - 1];
      if (time < shift.from || time >= shift.to || version.isCarried) return [];
      if (cause === 'assign') return adopted(journal, shift, { version, previous }, wasDriver);

      const isOwn =
        cause === 'undo' || cause === 'restore'
          ? marksOfDriver(journal, shift, previous) !== marksOfDriver(journal, shift, version)
          : cause === undefined && shift.isDriver(author);
      const read = () => ({
        before: sideBefore(journal, version, previous),
        after: sideOf(journal, version),
      });
      return isOwn ? [{ path, time, read }] : [];
    }),
  ]);
}

function leftovers(journal: Journal, shift: Shift, versions: Version[]): TaskEdit[] {
  const version = versions.findLast(({ time }) => time < shift.from);
  if (!version || version.time < shift.leftoversFrom) return [];
  const isLeftover = (mark: Mark) =>
    shift.isDriver(mark.author) && mark.time >= shift.leftoversFrom;
  return changesIn(journal, version, isLeftover);
}

function adopted(
  journal: Journal,
  { isDriver }: Shift,
  { version, previous }: { version: Version; previous?: Version },
  wasDriver: Shift['isDriver'],
): TaskEdit[] {
  const before = previous ? changesOf(journal, previous) : [];
  return changesIn(
    journal,
    version,
    ({ author, time }, at) =>
      isDriver(author) && time === version.time && !wasDriver(before[at]?.mark.author),
  );
}

/** Those of a version's uncommitted changes that pass the test. */
function changesIn(
  journal: Journal,
  version: Version,
  test: (mark: Mark, at: number) => boolean,
): TaskEdit[] {
  const { path, time, isWhole } = version;
  return changesOf(journal, version).flatMap(({ mark }, at) => {
    const read = () => {
      const history = historyOfSheet(sheetOf(journal, version));
      return {
        before: { ...contentAfter(history, at), isWhole },
        after: { ...contentAfter(history, at + 1), isWhole },
      };
    };
    return test(mark, at) ? { path, time, read } : [];
  });
}

/** Whoever undoes or restores the driver's changes has changed the task's work. */
function marksOfDriver(journal: Journal, { isDriver }: Shift, version?: Version): string {
  const changes = version ? changesOf(journal, version) : [];
  return changes.flatMap(({ mark }) => (isDriver(mark.author) ? mark.time : [])).join();
}

/** What a move of HEAD has brought into the file since the version before is no edit. */
function sideBefore(journal: Journal, version: Version, previous?: Version): Side {
  const inHead = (recorded: Version) => sideOf(journal, { ...recorded, sheet: undefined });
  if (!previous?.sheet) return inHead(version);
  const last = sideOf(journal, previous);
  if (baseToken(previous.basis) === baseToken(version.basis)) return last;
  return replayed(version.path, last, { before: inHead(previous), after: inHead(version) }).side;
}
