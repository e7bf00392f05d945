import { toRepoPath } from '../../core/base/paths';
import type { Scope } from '../../core/base/repo';
import { readBranches } from '../../core/journal/branches';
import { type Journal, readJournal } from '../../core/journal/journal';
import { hasRecentLoss } from '../../core/journal/lost-work';
import { bytesOfContent, bytesWith } from '../../core/journal/queries';
import type { Version } from '../../core/journal/records';
import { findVersion, keptBytes, sheetOf, versionsOf } from '../../core/journal/versions';
import { readWorkingFile } from '../../core/journal/working-file';
import { baseOf } from '../../core/ownership/sheet';
import { partsOf } from '../../core/work/parts';
import { shownFiles } from '../../core/work/patch';

import { authorsNamed, committedTo, testOf } from '../../core/work/selection';

/** One side of a comparison. */
export type Side =
  | { version: number }
  /** What that version replaced. */
  | { before: number }
  /** The file as it is, but for this author's work. */
  | { without: string }
  /** The file as it is, but for what was committed to this branch. */
  | { withoutBranch: string }
  /** One side of the patch of a turn. */
  | { turn: number; isWith: boolean };

/** Empty where there would be no file. */
export function bytesOfSide({ repo }: Scope, path: string, side: Side): Uint8Array {
  const journal = readJournal(repo);
  if ('version' in side) return bytesOfVersion(journal, findVersion(journal, path, side.version));
  if ('before' in side) {
    const previous = versionsOf(journal, path).find(({ number }) => number < side.before);
    const version = findVersion(journal, path, side.before);
    const isOnSameBase = previous && previous.basis.oid === version.basis.oid;
    if (isOnSameBase) return bytesOfVersion(journal, previous);
    return bytesOfContent(journal, baseOf(sheetOf(journal, version)), version) ?? Buffer.alloc(0);
  }
  if ('turn' in side) return bytesAroundTurn(journal, path, side);
  const isLeftOut =
    'without' in side
      ? testOf({ authors: authorsNamed(side.without), paths: [path] }, [path])
      : committedTo([side.withoutBranch]);
  const bytes = journal.summary(path)?.turns.some(isLeftOut)
    ? bytesWith(journal, path, (mark) => !isLeftOut(mark))
    : readWorkingFile(repo, toRepoPath(repo, repo.root, path)).bytes;
  return bytes ?? Buffer.alloc(0);
}

function bytesOfVersion(journal: Journal, version: Version): Uint8Array {
  return keptBytes(journal, version) ?? Buffer.alloc(0);
}

function bytesAroundTurn(journal: Journal, path: string, side: { turn: number; isWith: boolean }) {
  const selection = {
    authors: journal.summary(path)?.turns.map(({ author }) => author) ?? [],
    paths: [path],
    turn: side.turn,
    onto: readBranches(journal.repo).all.map(({ name }) => name),
  };
  const file = shownFiles(partsOf(journal, selection, 'commit')).find((each) => each.path === path);
  const bytes = file && bytesOfContent(journal, side.isWith ? file.with : file.without, file.entry);
  return bytes ?? Buffer.alloc(0);
}

export interface LostVersion {
  path: string;
  /** The version that holds the lost work. */
  version: number;
}

/** For each path, what it last lost up to `time`. */
export function versionsBeforeLoss({ repo }: Scope, paths: string[], time: number): LostVersion[] {
  const journal = readJournal(repo);
  return paths.flatMap((path) => {
    const damaging = versionsOf(journal, path).find((each) => each.losses && each.time <= time);
    return damaging ? { path, version: damaging.number - 1 } : [];
  });
}

export function isStillLost({ repo }: Scope, paths: string[], since: number): boolean {
  const journal = readJournal(repo);
  return paths.some((path) => hasRecentLoss(journal, path, since));
}
