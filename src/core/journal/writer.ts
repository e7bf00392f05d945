import { sumOf } from '../lists';
import { LOSSES_FILE, writeObject } from '../store/journal-files';
import type { Transaction } from '../store/transaction';
import { advance, statusOf, type Target, targetFor } from './advance';
import { baseToken } from './content';
import { encodeSheet } from './encode';
import type { Basis, Change, Entry, Version } from './entry';
import type { Journal } from './journal';
import { lossesIn } from './losses';
import { idOf } from './object-id';
import { regain } from './regain';
import type { Taken } from './revise';
import { type Sheet, sharesOf } from './sheet';
import type { Mark } from './slot';
import { followsFromSheet, versionLog, versionsOf } from './versions';
import type { WorkingFile } from './working-file';

const VERSIONS_SEARCHED = 12;

export interface Step {
  path: string;
  basis: Basis;
  file: WorkingFile;
  mark: Mark;
  /** Git finds the file unchanged. Needed only where the journal cannot compare it with HEAD. */
  isAsInHead?: boolean;
  /** What the step takes, where that is known better than a diff can tell. */
  taken?: Taken[];
  cause?: Version['cause'];
  restores?: number;
  /** Has the last word on who owns what. */
  sign?(sheet: Sheet): Sheet;
}

/** Differs for any two states of a file's bytes. One over the limit is known by its stat. */
export function contentIdOf(file: WorkingFile): string | undefined {
  if (file.mode === undefined) return undefined;
  return idOf(file.bytes ?? `over the limit ${file.stat}`);
}

/** Adds versions to a journal in memory, and then stores them together. */
export class JournalWriter {
  readonly journal: Journal;
  readonly changes: Change[] = [];
  private readonly versions = new Map<string, Version[]>();
  private readonly added: Version[] = [];

  constructor(journal: Journal) {
    this.journal = journal;
  }

  record(step: Step): void {
    const { journal } = this;
    const { path, basis, file, mark } = step;
    const entry = journal.entry(path);
    const seen = this.sightingOf(step, entry);
    const { content, permissions } = seen;
    if (basis.isIgnored) {
      journal.set(path, seen, undefined);
      return;
    }

    const target = this.targetOf(step, entry);
    const unknown: Mark = { time: mark.time };
    const revision = advance(journal, entry, target, mark, unknown);
    const isRewritten = entry ? entry.content !== content : true;
    const sheet = step.sign?.(revision.sheet) ?? this.regained(revision.sheet, step, content);
    const shares = sharesOf(sheet);
    const isWhole = target.isWhole || undefined;
    const sheetId = shares.length > 0 ? this.keep(encodeSheet(sheet)) : undefined;
    const next: Entry = { ...seen, isWhole, sheet: sheetId };
    const isOverLimit = (file.mode !== undefined && !file.bytes) || undefined;
    const { isGenerated } = basis;
    const summary = { path, shares, status: statusOf(sheet), isWhole, isGenerated, isOverLimit };
    journal.set(path, next, sheetId ? summary : undefined);
    if (sheetId === entry?.sheet && (!isRewritten || !sheetId)) return;

    if (content && file.bytes && !followsFromSheet(file.bytes, next)) {
      journal.unsaved.set(content, file.bytes);
    }
    const isRebase = entry?.sheet && !isRewritten && baseToken(entry.basis) !== baseToken(basis);
    const isHarmless = isRebase || (isGenerated && sheetId);
    this.addVersion(isRebase ? { ...step, mark: unknown, cause: 'head' } : step, {
      recorded: {
        basis,
        isWhole,
        content,
        sheet: sheetId,
        mode: target.content.mode,
        permissions,
        isOverLimit,
      },
      added: sumOf(shares, (share) => share.added),
      removed: sumOf(shares, (share) => share.removed),
      taken: isHarmless ? [] : (step.taken ?? revision.taken),
    });
  }

  /** The file's latest versions, newest first. */
  latest(path: string): Version[] {
    const versions = this.versions.get(path) ?? versionsOf(this.journal, path, VERSIONS_SEARCHED);
    this.versions.set(path, versions);
    return versions;
  }

  keep(bytes: Buffer): string {
    const id = idOf(bytes);
    this.journal.unsaved.set(id, bytes);
    return id;
  }

  /** Objects come first, so that nothing stored ever names a missing one. */
  save(transaction: Transaction): void {
    const { folder, header, unsaved } = this.journal;
    for (const [id, bytes] of unsaved) {
      writeObject(folder, id, bytes);
      header.grown = (header.grown ?? 0) + bytes.length;
    }
    unsaved.clear();
    for (const version of this.added) {
      transaction.append(versionLog(version.path), [JSON.stringify(version)]);
    }
    const losing = this.changes.filter(({ losses }) => losses.length > 0);
    const lines = losing.map((change) => JSON.stringify(change));
    if (lines.length > 0) transaction.append(LOSSES_FILE, lines);
    this.journal.save(transaction);
  }

  private sightingOf({ basis, file }: Step, entry: Entry | undefined): Entry {
    const { stat, isRacy } = file;
    const { epoch = 0 } = this.journal.header;
    const permissions = file.mode ? file.permissions : entry?.permissions;
    return { epoch, stat, isRacy, basis, content: contentIdOf(file), permissions };
  }

  private targetOf({ basis, file, isAsInHead }: Step, entry: Entry | undefined): Target {
    const token = isAsInHead ? baseToken(basis) : undefined;
    const bytes = token && !basis.hasNoLines ? this.journal.object(token) : file.bytes;
    return targetFor(this.journal, entry, basis, { ...file, bytes }, (clean) => {
      return token ?? (clean ? this.keep(clean) : (contentIdOf(file) as string));
    });
  }

  private regained(sheet: Sheet, { path, mark }: Step, content: string | undefined): Sheet {
    return regain(this.journal, sheet, mark, { versions: this.latest(path), content });
  }

  private addVersion(
    { path, mark, cause, restores, basis }: Step,
    facts: { recorded: Partial<Version>; added: number; removed: number; taken: Taken[] },
  ): void {
    const { recorded, added, removed, taken } = facts;
    const all = lossesIn(taken);
    const losses = basis.isGenerated ? [] : all.filter(({ author }) => author !== mark.author);
    const leavesNothing = !recorded.sheet || !recorded.content || cause === 'undo';
    const discardsOwn = all.some((loss) => !losses.includes(loss) && loss.kind === 'discarded');
    const versions = this.latest(path);
    const version: Version = {
      path,
      number: (versions[0]?.number ?? 0) + 1,
      ...mark,
      cause,
      restores,
      basis,
      ...recorded,
      added,
      removed,
      losses: losses.length > 0 ? losses : undefined,
      isDiscard: (leavesNothing && discardsOwn) || undefined,
    };
    versions.unshift(version);
    this.added.push(version);
    if (cause !== 'head') this.changes.push({ path, ...mark, version: version.number, losses });
  }
}
