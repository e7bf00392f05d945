import { EXECUTABLE_MODE, FILE_MODE, LINK_MODE } from '../base/modes';
import type { Scope } from '../base/repo';
import type { Journal } from '../journal/journal';
import { format1Folder } from '../journal/journal';
import type { Attribute, Authorship, Basis, JournalEntry } from '../journal/records';
import { isDamaged, sheetOf, versionsOf } from '../journal/versions';
import { readWorkingFiles, type WorkingFile } from '../journal/working-file';
import { renamed } from '../ownership/renames';
import type { Loss } from '../ownership/revise';
import type { Attribution, Mark } from '../ownership/sheet';
import { PERSON } from '../state/model/participant';
import type { State } from '../state/model/state';
import { hasAllowed } from '../state/participants/allowing';
import { readSnapshots, snapshotBytes } from '../store/snapshots';
import type { FileBatch } from './ask-git';
import { attributeToCalls, type ClaimEvidence, claimEvidence } from './authors';
import type { FileUpdate } from './outcome';
import { byRewind } from './rewinds';
import { contentIdOf, type JournalWriter } from './writer';

/** The ways to tell who made a change. */
interface AuthorSources {
  byCalls: Attribute;
  byClaims: ClaimEvidence;
  byRewinds(path: string, file: WorkingFile): Authorship | undefined;
}

/**
 * The third step of a recording: reads each file, decides who changed it, and gives it a new version.
 * Undefined when another process has changed the journal so that git must be asked again.
 */
export function addVersions(
  scope: Scope,
  writer: JournalWriter,
  batch: FileBatch,
): JournalWriter | undefined {
  const { journal } = writer;
  const { lookups } = batch;
  if (!followHead(journal, batch)) return undefined;
  const sources: AuthorSources = {
    byCalls: attributeToCalls(scope),
    byClaims: claimEvidence(scope),
    byRewinds: (path, file) => byRewind(journal, writer.state, path, file),
  };

  const files = readWorkingFiles(scope.repo, batch.paths);
  addLateSnapshots(scope, batch, files);

  const updates: FileUpdate[] = [];
  for (const [path, file] of files) {
    const lookup = lookups.files.get(path);
    if (lookup?.isFolder && !file.mode) continue;
    const basis = (lookup ?? journal.basedEntry(path))?.basis;
    if (!basis) return undefined;
    const isRepaired =
      lookup?.bytes && journal.entry(path)?.basis.id === basis.id && isDamaged(journal, basis);
    if (lookup?.bytes) writer.keep(lookup.bytes);
    replaySnapshots(writer, batch, { path, basis }, sources);

    const latest = journal.entry(path);
    const given = batch.given?.get(path);
    const mayBeSame = latest && !given && !isRepaired && !batch.asInHead.has(path);
    if (mayBeSame && isSame(latest, basis, file)) {
      const seen = { epoch: journal.header.epoch ?? 0, isRacy: file.isRacy };
      journal.set(path, { ...latest, ...seen }, journal.summary(path));
      continue;
    }
    const found = markFor(scope, batch, { path, file, entry: latest }, sources);
    const { isTargeted, isWritten, isRewind, ...mark } = found;
    const isAsInHead = batch.asInHead.get(path) === file.stat;
    const isHarmless = lookup?.isCommittedElsewhere;
    const isDeliberate = (losses: Loss[]) =>
      isTargeted || isMeant(writer.state(), mark, path, losses);
    updates.push({
      path,
      basis,
      file,
      mark,
      isAsInHead,
      isHarmless,
      isDeliberate,
      isRewind,
      isOnTop: isWritten || revisesOwnCommit(journal, path, mark),
      given,
    });
  }
  followRenames(writer, updates);
  for (const update of updates) writer.add(update);
  return writer;
}

/** An author who deletes a file that it committed to a branch means the branch to lose it. */
function revisesOwnCommit(journal: Journal, path: string, { author, evidence }: Mark): boolean {
  const turns = evidence === 'observed' ? (journal.summary(path)?.turns ?? []) : [];
  return turns.some((share) => share.branch !== undefined && share.author === author);
}

/** A claim may have begun or ended since the files were found, and its snapshot counts too. */
function addLateSnapshots(
  { repo }: Scope,
  batch: FileBatch,
  files: Map<string, WorkingFile>,
): void {
  const known = [...batch.survey.snapshots, ...[...batch.snapshots.values()].flat()];
  for (const snapshot of readSnapshots(repo, known)) {
    const isPast = snapshot.changed <= (files.get(snapshot.path)?.changed ?? 0);
    if (isPast) batch.snapshots.get(snapshot.path)?.push(snapshot);
  }
}

/** Puts the journal on the batch's HEAD, unless another process has moved it elsewhere. */
function followHead(journal: Journal, { survey, lookups }: FileBatch): boolean {
  const { header } = journal;
  if (header.head !== survey.head) {
    if (header.head !== survey.journal.header.head) return false;
    journal.moveHead(survey.head, survey.differing);
  }
  Object.assign(header, { stamp: survey.stamp, settings: lookups.settings ?? header.settings });
  return true;
}

function isSame(entry: JournalEntry, basis: Basis, file: WorkingFile): boolean {
  const keys = ['mode', 'oid', 'id', 'form', 'isGenerated', 'isIgnored'] as const;
  const hasSameBasis = keys.every((key) => entry.basis[key] === basis[key]);
  return hasSameBasis && entry.stat === file.stat && entry.content === contentIdOf(file);
}

function markFor(
  scope: Scope,
  { attribute, survey, lookups }: FileBatch,
  { path, file, entry }: { path: string; file: WorkingFile; entry?: JournalEntry },
  { byCalls, byClaims, byRewinds }: AuthorSources,
): Mark & Partial<Authorship> {
  const called = ((survey.isNamed(path) && attribute) || byCalls)(path, file.bytes);
  // A rewind may come while a peer's tests run, which is no reason to blame those.
  const seen = called && called.evidence !== 'timing' ? called : (byRewinds(path, file) ?? called);
  const by = seen ?? byClaims(path, file.changed) ?? byEarlierRelease(scope, path, file);
  const isFresh = seen || entry?.stat === file.stat;
  const time = isFresh ? scope.now() : Math.min(scope.now(), Math.ceil(file.changed));
  // When HEAD moves under an unchanged file, as on a soft reset, nobody has written anything.
  const isNobodys = lookups.files.get(path)?.isRebased && !entry?.sheet;
  return isNobodys && by?.evidence !== 'observed' ? { time } : { ...by, time };
}

/** A server of the release before may still be running, and records its agent's changes apart. */
function byEarlierRelease(
  { repo }: Scope,
  path: string,
  file: WorkingFile,
): Attribution | undefined {
  const [version] = versionsOf({ folder: format1Folder(repo) }, path, 1);
  const isThisChange =
    version && version.time >= file.changed - 1 && version.content === contentIdOf(file);
  if (!isThisChange || version.author === undefined) return undefined;
  return {
    author: version.author,
    evidence: version.evidence === 'observed' ? 'observed' : 'timing',
  };
}

/** Replacing lines is no accident when the person does it, or someone whom their authors allowed. */
function isMeant(state: State, { author: writer }: Mark, path: string, losses: Loss[]): boolean {
  if (writer === undefined || losses.some(({ kind }) => kind !== 'replaced')) return false;
  return (
    writer === PERSON || losses.every(({ author }) => hasAllowed(state, author, [writer], path))
  );
}

/** Records the states that the file had as claims on it began and ended. */
function replaySnapshots(
  writer: JournalWriter,
  { snapshots, survey, lookups, attribute }: FileBatch,
  { path, basis }: { path: string; basis: Basis },
  { byCalls, byClaims }: AuthorSources,
): void {
  for (const snapshot of snapshots.get(path) ?? []) {
    const { head, mode, changed, taken, isAtClaim } = snapshot;
    const hasSameBase = head === survey.stamp || lookups.files.get(path)?.sameAt.includes(head);
    const isOutdated = taken < (writer.latest(path)[0]?.time ?? 0);
    const bytes = snapshotBytes(snapshot);
    const isValid = [undefined, FILE_MODE, EXECUTABLE_MODE, LINK_MODE].includes(mode);
    if (!hasSameBase || isOutdated || !bytes || !isValid || !Number.isFinite(changed)) continue;

    const file: WorkingFile = { mode, bytes: mode ? bytes : undefined, stat: 'past', changed };
    const known = writer.journal.entry(path);
    const hasSameMode = mode === (known?.sheet ? writer.latest(path)[0] : basis)?.mode;
    if (known && hasSameMode && known.content === contentIdOf(file)) continue;
    const by = byClaims(path, changed, isAtClaim) ?? (attribute ?? byCalls)(path, file.bytes);
    const mark = { author: by?.author, evidence: by?.evidence, time: Math.floor(changed) };
    writer.add({ path, basis, file, mark });
  }
}

/** A file that turns up whole under a new name keeps its authors, and nothing is lost. */
function followRenames(writer: JournalWriter, updates: FileUpdate[]): void {
  const { journal } = writer;
  const vanished = new Map<string | undefined, { update: FileUpdate; entry: JournalEntry }>();
  for (const update of updates) {
    const entry = update.file.mode === undefined ? journal.entry(update.path) : undefined;
    if (entry?.content) vanished.set(entry.content, { update, entry });
  }
  for (const update of vanished.size > 0 ? updates : []) {
    const isNew =
      !update.basis.mode && !update.basis.isIgnored && !journal.entry(update.path)?.sheet;
    const source = isNew ? vanished.get(contentIdOf(update.file)) : undefined;
    if (!source) continue;
    update.carried = renamed(sheetOf(journal, source.entry), writer.inTurn(update.mark));
    Object.assign(source.update, { isHarmless: true, isOnTop: true });
  }
}
