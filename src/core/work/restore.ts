import { PairError } from '../base/errors';
import { MINUTE, mention, SECOND, someOf } from '../base/format';
import { isInternal } from '../base/paths';
import type { Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { waitForCommit } from '../journal/committing';
import { type Journal, readJournal } from '../journal/journal';
import type { JournalEntry, Version } from '../journal/records';
import { bytesOf, historyOf, sheetOf, versionsOf } from '../journal/versions';
import { adopt } from '../ownership/adopt';
import { findHunks, mergeLines } from '../ownership/hunks';
import {
  type Content,
  contentOf,
  isOwnedBy,
  isSameContent,
  type Mark,
  type MarkTest,
  placesWithText,
  type Sheet,
  textsOf,
} from '../ownership/sheet';
import { recordAndTell } from '../recording/record';
import type { Caller } from '../state/model/participant';
import { nameOf } from '../state/participants/identify';
import { announce } from './announce';
import { checkHolds } from './holds';
import { imageOf, type Rewrite, rewriteFiles } from './rewrite';
import { stateWithCaller } from './selection';

/** Losses this close together, by one author, are one accident. */
const ACCIDENT_MS = 5 * SECOND;
/** The journal remembers only so many unchanged files at once. */
const BATCH_FILES = 100;

export interface Restored {
  path: string;
  version: number;
  /** False when the file already held the work. */
  isChanged: boolean;
  /** Later changes to the same lines gave way. They are in the version before the restore. */
  hadConflict: boolean;
}

/** Brings back the work most recently lost from each path, or one version of one file. */
export async function restoreWork(
  scope: Scope,
  caller: Caller,
  { paths, version }: { paths: readonly string[]; version?: number },
): Promise<Restored[]> {
  const internal = paths.find(isInternal);
  if (internal) throw new PairError('bad-path', `${mention(internal)} belongs to git or Pair.`);
  await waitForCommit(scope, MINUTE);
  const { journal } = await recordAndTell(scope, { paths });
  const chosen = paths.flatMap((path) =>
    version === undefined ? lastAccident(journal, path) : findVersion(journal, path, version),
  );
  const targets = [...new Map(chosen.map((each) => [each.path, each])).values()];

  await checkHolds(scope, { caller, command: 'restore' }, targets);
  const author = nameOf(await stateWithCaller(scope, caller), caller);
  const mark: Mark = { ...(author && { author, evidence: 'observed' }), time: scope.now() };
  const recover = version === undefined ? recoverLoss : recoverVersion;
  const restored = await recoverAll(scope, targets, mark, recover);

  const refs = restored.filter(({ isChanged }) => isChanged).map(({ path }) => path);
  if (refs.length > 0) {
    await announce(scope, caller, { kind: 'restore', text: `restored ${someOf(refs)}`, refs });
  }
  return restored;
}

export async function recoverAll(
  scope: Scope,
  versions: readonly Version[],
  mark: Mark,
  recover: (journal: Journal, version: Version, mark: Mark) => Promise<Recovery>,
): Promise<Restored[]> {
  const restored: Restored[] = [];
  for (let at = 0; at < versions.length; at += BATCH_FILES) {
    const batch = versions.slice(at, at + BATCH_FILES);
    await recordAndTell(scope, { paths: batch.map(({ path }) => path), isThorough: true });
    const journal = readJournal(scope.repo);
    const recoveries: Recovery[] = [];
    for (const version of batch) recoveries.push(await recover(journal, version, mark));
    const rewrites = recoveries.flatMap(({ version, rewrite }) =>
      rewrite ? { ...rewrite, restores: version.number } : [],
    );
    await rewriteFiles(scope, rewrites, mark, 'restore');
    for (const { version, rewrite, hadConflict } of recoveries) {
      const isChanged = rewrite !== undefined;
      restored.push({ path: version.path, version: version.number, isChanged, hadConflict });
    }
  }
  return restored;
}

/** The versions that made the latest loss in a file, or in the files of a folder. */
function lastAccident(journal: Journal, path: string): Version[] {
  const damagingVersions = historyOf(journal, path, Infinity).filter(tookWork);
  const [last] = damagingVersions;
  if (!last) {
    const message = `Pair knows of no work lost from ${mention(path || '.')}. For other versions, see pair history.`;
    throw new PairError('not-found', message);
  }
  const isPartOfIt = ({ author, time, cause }: Version) =>
    author === last.author && cause === last.cause && last.time - time <= ACCIDENT_MS;
  // Oldest first, so that each file's latest counts.
  return damagingVersions.filter(isPartOfIt).reverse();
}

export interface Recovery {
  /** The version that holds the work. */
  version: Version;
  /** Absent when the file already has it. */
  rewrite?: Rewrite;
  /** Later changes to the same lines gave way. */
  hadConflict: boolean;
}

export function tookWork(version: Version): boolean {
  return Boolean(version.losses || version.isDiscard);
}

/**
 * Whether this loss was restored already. Doing it again would overwrite later edits to those
 * lines.
 */
export function isLossRestored(journal: Journal, { path, number }: Version): boolean {
  return versionsOf(journal, path).some(({ restores }) => restores === number - 1);
}

/**
 * Plans how to bring back the work that the version `damaging` overwrote, and keep later changes.
 */
export async function recoverLoss(
  journal: Journal,
  damaging: Version,
  mark: Mark,
): Promise<Recovery> {
  const { path } = damaging;
  const version = findVersion(journal, path, damaging.number - 1);
  if (isLossRestored(journal, damaging)) return { version, hadConflict: false };
  const entry = writableEntry(journal, path);
  const isGone = entry.content === undefined;
  if (isGone || [version, damaging, entry].some(({ isWhole }) => isWhole)) {
    const hadConflict = !isGone && entry.content !== damaging.content;
    return { ...(await recoverVersion(journal, version, mark)), hadConflict };
  }

  const losers = (damaging.losses ?? []).map(({ author }) => author);
  if (damaging.isDiscard) losers.push(damaging.author);
  const lost = sheetOf(journal, version);
  const damaged = contentOf(sheetOf(journal, damaging));
  const current = contentOf(sheetOf(journal, entry));
  const repaired = withLostLines(lost, damaged.lines, ({ author }) => losers.includes(author));
  const { lines, isClean } = mergeLines(damaged.lines, repaired, current.lines);
  const wanted = current.mode === damaged.mode ? version.mode : current.mode;
  const content: Content = { mode: wanted ?? (lines.length > 0 ? current.mode : undefined), lines };

  const hadConflict = !isClean;
  if (isSameContent(content, contentOf(lost))) {
    return { ...(await recoverVersion(journal, version, mark)), hadConflict };
  }
  if (isSameContent(content, current)) return { version, hadConflict };
  const image = await imageOf(journal, { path, entry }, content, false);
  const sign = (sheet: Sheet) => adopt(sheet, mark, lost);
  return { version, hadConflict, rewrite: { path, entry, image, sign } };
}

/** How to make the file exactly this version again. */
async function recoverVersion(journal: Journal, version: Version, mark: Mark): Promise<Recovery> {
  const { path, mode, permissions } = version;
  const entry = writableEntry(journal, path);
  const isThere =
    entry.content === version.content && contentOf(sheetOf(journal, entry)).mode === mode;
  if (isThere) return { version, hadConflict: false };
  const bytes = bytesOf(journal, version);
  if (mode !== undefined && !bytes) {
    const why = version.isOverLimit ? 'was over the size limit' : 'is no longer kept';
    throw new PairError('not-found', `Version ${version.number} of ${word(path)} ${why}.`);
  }
  const image =
    mode !== undefined && bytes ? { mode, bytes, ...(permissions && { permissions }) } : undefined;
  const sign = (sheet: Sheet) => adopt(sheet, mark, sheetOf(journal, version));
  return { version, hadConflict: false, rewrite: { path, entry, image, sign } };
}

export function findVersion(journal: Journal, path: string, number: number): Version {
  const version = versionsOf(journal, path).find((each) => each.number === number);
  if (version) return version;
  throw new PairError('not-found', `Pair has no version ${number} of ${word(path)}.`);
}

function writableEntry(journal: Journal, path: string): JournalEntry {
  const entry = journal.entry(path);
  const refusal = (why: string) => new PairError('refused', `${word(path)} ${why}.`);
  if (!entry) throw refusal('is not a file');
  if (entry.basis.isIgnored)
    throw refusal('is ignored by git or installed by a tool, and Pair never writes there');
  if (journal.summary(path)?.isOverLimit) {
    throw refusal('is too large to record, so it could not be brought back. Move it away first');
  }
  return entry;
}

/** The damaged lines, with each hunk that took someone's change as it was before. */
function withLostLines(lost: Sheet, damaged: readonly string[], isLost: MarkTest): string[] {
  const places = placesWithText(lost.slots);
  const before = textsOf(lost.slots);
  const parts: (readonly string[])[] = [];
  let done = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of findHunks(before, damaged)) {
    const slots = lost.slots.slice((places[oldStart - 1] ?? -1) + 1, places[oldEnd]);
    if (!slots.some((slot) => isOwnedBy(slot, isLost))) continue;
    parts.push(damaged.slice(done, newStart), before.slice(oldStart, oldEnd));
    done = newEnd;
  }
  return [...parts, damaged.slice(done)].flat();
}
