import { EXECUTABLE_MODE, FILE_MODE, LINK_MODE } from '../git/modes';
import { attributeToCalls } from '../guard/attribution';
import type { Scope } from '../scope';
import { readSnapshots, type Snapshot, snapshotBytes } from '../store/snapshots';
import { moved } from './adopt';
import type { Lookups } from './basis';
import { type ClaimEvidence, claimEvidence } from './claim-evidence';
import { isDamaged, sheetOf } from './content';
import type { Attribute, Basis, Entry } from './entry';
import type { Journal } from './journal';
import type { Mark } from './slot';
import type { Survey } from './survey';
import { readWorkingFile, type WorkingFile } from './working-file';
import { contentIdOf, type JournalWriter, type Step } from './writer';

/** Some files to record, with all that git had to be asked about them. */
export interface Batch {
  survey: Survey;
  paths: string[];
  lookups: Lookups;
  snapshots: Map<string, Snapshot[]>;
  /** The files that git found unchanged, with the stat that they had then. */
  asInHead: Map<string, string>;
  attribute?: Attribute;
}

interface Witnesses {
  byCalls: Attribute;
  byClaims: ClaimEvidence;
}

/** Undefined when another process has since moved the journal, or made it forget a file. */
export function recordBatch(
  scope: Scope,
  writer: JournalWriter,
  batch: Batch,
): JournalWriter | undefined {
  const { journal } = writer;
  const { lookups } = batch;
  if (!catchUp(journal, batch)) return undefined;
  const witnesses = { byCalls: attributeToCalls(scope), byClaims: claimEvidence(scope) };

  const files = new Map(batch.paths.map((path) => [path, readWorkingFile(scope.repo, path)]));
  addLateSnapshots(scope, batch, files);

  const steps: Step[] = [];
  for (const [path, file] of files) {
    const lookup = lookups.files.get(path);
    if (lookup?.isFolder && !file.mode) continue;
    const basis = (lookup ?? journal.basedEntry(path))?.basis;
    if (!basis) return undefined;
    const isRepaired = lookup?.bytes && isDamaged(journal, basis);
    if (lookup?.bytes) writer.keep(lookup.bytes);
    replaySnapshots(writer, batch, { path, basis }, witnesses);

    const latest = journal.entry(path);
    if (latest && !isRepaired && !batch.asInHead.has(path) && isSame(latest, basis, file)) {
      const seen = { epoch: journal.header.epoch ?? 0, isRacy: file.isRacy };
      journal.set(path, { ...latest, ...seen }, journal.summary(path));
      continue;
    }
    const mark = markFor(scope, batch, { path, file, entry: latest }, witnesses);
    const isAsInHead = batch.asInHead.get(path) === file.stat;
    const taken = lookup?.isCommittedElsewhere ? [] : undefined;
    steps.push({ path, basis, file, mark, isAsInHead, taken });
  }
  followRenames(writer, steps);
  for (const step of steps) writer.record(step);
  return writer;
}

/** A file can pass from one holder to the next between the survey and the reading of it. */
function addLateSnapshots({ repo }: Scope, batch: Batch, files: Map<string, WorkingFile>): void {
  const known = [...batch.survey.snapshots, ...[...batch.snapshots.values()].flat()];
  for (const snapshot of readSnapshots(repo, known)) {
    const isPast = snapshot.changed <= (files.get(snapshot.path)?.changed ?? 0);
    if (isPast) batch.snapshots.get(snapshot.path)?.push(snapshot);
  }
}

/** Puts the journal on the batch's HEAD, unless another process has moved it elsewhere. */
function catchUp(journal: Journal, { survey, lookups }: Batch): boolean {
  const { header } = journal;
  if (header.head !== survey.head) {
    if (header.head !== survey.journal.header.head) return false;
    journal.moveHead(survey.head, survey.differing);
  }
  Object.assign(header, { stamp: survey.stamp, settings: lookups.settings ?? header.settings });
  return true;
}

function isSame(entry: Entry, basis: Basis, file: WorkingFile): boolean {
  const keys = ['mode', 'oid', 'id', 'form', 'isGenerated', 'isIgnored'] as const;
  const hasSameBasis = keys.every((key) => entry.basis[key] === basis[key]);
  return hasSameBasis && entry.stat === file.stat && entry.content === contentIdOf(file);
}

function markFor(
  scope: Scope,
  { attribute, survey, lookups }: Batch,
  { path, file, entry }: { path: string; file: WorkingFile; entry?: Entry },
  { byCalls, byClaims }: Witnesses,
): Mark {
  const seen = ((survey.isNamed(path) && attribute) || byCalls)(path, file.bytes);
  const by = seen ?? byClaims(path, file.changed);
  const isFresh = seen || entry?.stat === file.stat;
  const time = isFresh ? scope.now() : Math.min(scope.now(), Math.ceil(file.changed));
  // When HEAD moves under an unchanged file, as on a soft reset, nobody has written anything.
  const isNobodys = lookups.files.get(path)?.isRebased && !entry?.sheet;
  return isNobodys && by?.evidence !== 'observed' ? { time } : { ...by, time };
}

/** Records the states that the file had as claims on it began and ended. */
function replaySnapshots(
  writer: JournalWriter,
  { snapshots, survey, lookups, attribute }: Batch,
  { path, basis }: { path: string; basis: Basis },
  { byCalls, byClaims }: Witnesses,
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
    writer.record({ path, basis, file, mark: { ...by, time: Math.floor(changed) } });
  }
}

/** A changed file that turns up whole under a new name keeps its authors, and nothing is lost. */
function followRenames({ journal }: JournalWriter, steps: Step[]): void {
  const vanished = new Map<string | undefined, { step: Step; entry: Entry }>();
  for (const step of steps) {
    const entry = step.file.mode === undefined ? journal.entry(step.path) : undefined;
    if (entry?.sheet && entry.content) vanished.set(entry.content, { step, entry });
  }
  for (const step of vanished.size > 0 ? steps : []) {
    const isNew = !step.basis.mode && !step.basis.isIgnored && !journal.entry(step.path)?.sheet;
    const source = isNew ? vanished.get(contentIdOf(step.file)) : undefined;
    if (!source) continue;
    const carried = moved(sheetOf(journal, source.entry), step.mark);
    step.sign = (sheet) => (sheet.isWhole === carried.isWhole ? carried : sheet);
    source.step.taken = [];
  }
}
