import { PairError } from '../../core/base/errors';
import { toRepoPath } from '../../core/base/paths';
import type { Scope } from '../../core/base/repo';
import { word } from '../../core/base/safe-text';
import { type Journal, readJournal } from '../../core/journal/journal';
import { baseBytes, bytesWith } from '../../core/journal/queries';
import type { Version } from '../../core/journal/records';
import { bytesOf, sheetOf, versionsOf } from '../../core/journal/versions';
import { readWorkingFile } from '../../core/journal/working-file';
import { findVersion, isLossRestored, tookWork } from '../../core/work/restore';
import { authorsNamed } from '../../core/work/selection';

/** One side of a comparison. */
export type Side =
  | { version: number }
  /** What that version replaced. */
  | { before: number }
  /** The file as it is, but for this author's work. */
  | { without: string };

/** Empty where there would be no file. */
export function bytesOfSide({ repo }: Scope, path: string, side: Side): Uint8Array {
  const journal = readJournal(repo);
  if ('version' in side) return bytesOfVersion(journal, findVersion(journal, path, side.version));
  if ('before' in side) {
    const previous = versionsOf(journal, path).find(({ number }) => number < side.before);
    const version = findVersion(journal, path, side.before);
    const isOnSameBase = previous && previous.basis.oid === version.basis.oid;
    if (isOnSameBase) return bytesOfVersion(journal, previous);
    return baseBytes(journal, sheetOf(journal, version)) ?? Buffer.alloc(0);
  }
  const left = authorsNamed(side.without);
  const authors = journal.summary(path)?.shares.map(({ author }) => author) ?? [];
  const others = authors.filter((author) => !left.includes(author));
  const bytes =
    others.length === authors.length
      ? readWorkingFile(repo, toRepoPath(repo, repo.root, path)).bytes
      : bytesWith(journal, path, others);
  return bytes ?? Buffer.alloc(0);
}

function bytesOfVersion(journal: Journal, version: Version): Uint8Array {
  const bytes = version.mode === undefined ? Buffer.alloc(0) : bytesOf(journal, version);
  if (bytes) return bytes;
  throw new PairError(
    'not-found',
    `Version ${version.number} of ${word(version.path)} is not kept.`,
  );
}

export interface LostVersion {
  path: string;
  /** The version that holds the lost work. */
  version: number;
  /** False when the file has lost something else since, which a plain restore would bring back. */
  isLatest: boolean;
  isRestored: boolean;
}

/** For each path, what it last lost up to `time`. */
export function versionsBeforeLoss({ repo }: Scope, paths: string[], time: number): LostVersion[] {
  const journal = readJournal(repo);
  return paths.flatMap((path) => {
    const damagingVersions = versionsOf(journal, path).filter(tookWork);
    const damaging = damagingVersions.find((each) => each.time <= time);
    if (!damaging) return [];
    const isRestored = isLossRestored(journal, damaging);
    return [
      {
        path,
        version: damaging.number - 1,
        isLatest: damaging === damagingVersions[0],
        isRestored,
      },
    ];
  });
}
