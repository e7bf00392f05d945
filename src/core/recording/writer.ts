import { idOf } from '../base/ids';
import { sumOf } from '../base/lists';
import type { Journal } from '../journal/journal';
import type { Basis, Change, JournalEntry, Version } from '../journal/records';
import { baseToken, followsFromSheet, versionLog, versionsOf } from '../journal/versions';
import type { WorkingFile } from '../journal/working-file';
import { encodeSheet } from '../ownership/encode';
import { type LostChange, lossesIn } from '../ownership/revise';
import { type Mark, type Sheet, sharesOf } from '../ownership/sheet';
import { LOSSES_FILE, writeObject } from '../store/journal-files';
import type { Transaction } from '../store/transaction';
import {
  type NextContent,
  nextContentFor,
  nextSheet,
  statusOf,
  withEarlierAuthors,
} from './next-sheet';

const VERSIONS_SEARCHED = 12;

/** A file as it was just read, and who made it so. */
export interface FileUpdate {
  path: string;
  basis: Basis;
  file: WorkingFile;
  mark: Mark;
  /** Git finds the file unchanged. Needed only where the journal cannot compare it with HEAD. */
  isAsInHead?: boolean;
  /** The uncommitted changes that it removes, where the caller knows them better than a diff would. */
  taken?: LostChange[];
  cause?: Version['cause'];
  restores?: number;
  /** Corrects the authors that the diff gave, as for a rename, an undo or a restore. */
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

  /** Updates the file's entry and, if its content or its authors differ, adds a version. */
  add(update: FileUpdate): void {
    const { journal } = this;
    const { path, basis, file, mark } = update;
    const entry = journal.entry(path);
    const seen = this.entryFor(update, entry);
    const { content, permissions } = seen;
    if (basis.isIgnored) {
      journal.set(path, seen, undefined);
      return;
    }

    const nextContent = this.nextContentOf(update, entry);
    const unknown: Mark = { time: mark.time };
    const revision = nextSheet(journal, entry, nextContent, mark, unknown);
    const isRewritten = entry ? entry.content !== content : true;
    const sheet =
      update.sign?.(revision.sheet) ?? this.withEarlierAuthors(revision.sheet, update, content);
    const shares = sharesOf(sheet);
    const isWhole = nextContent.isWhole || undefined;
    const sheetId = shares.length > 0 ? this.keep(encodeSheet(sheet)) : undefined;
    const next: JournalEntry = { ...seen, isWhole, sheet: sheetId };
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
    this.appendVersion(isRebase ? { ...update, mark: unknown, cause: 'head' } : update, {
      recorded: {
        basis,
        isWhole,
        content,
        sheet: sheetId,
        mode: nextContent.content.mode,
        permissions,
        isOverLimit,
      },
      added: sumOf(shares, (share) => share.added),
      removed: sumOf(shares, (share) => share.removed),
      taken: isHarmless ? [] : (update.taken ?? revision.taken),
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

  private entryFor({ basis, file }: FileUpdate, entry: JournalEntry | undefined): JournalEntry {
    const { stat, isRacy } = file;
    const { epoch = 0 } = this.journal.header;
    const permissions = file.mode ? file.permissions : entry?.permissions;
    return { epoch, stat, isRacy, basis, content: contentIdOf(file), permissions };
  }

  private nextContentOf(
    { basis, file, isAsInHead }: FileUpdate,
    entry: JournalEntry | undefined,
  ): NextContent {
    const token = isAsInHead ? baseToken(basis) : undefined;
    const bytes = token && !basis.hasNoLines ? this.journal.object(token) : file.bytes;
    return nextContentFor(this.journal, entry, basis, { ...file, bytes }, (clean) => {
      return token ?? (clean ? this.keep(clean) : (contentIdOf(file) as string));
    });
  }

  private withEarlierAuthors(
    sheet: Sheet,
    { path, mark }: FileUpdate,
    content: string | undefined,
  ): Sheet {
    return withEarlierAuthors(this.journal, sheet, mark, { versions: this.latest(path), content });
  }

  private appendVersion(
    { path, mark, cause, restores, basis }: FileUpdate,
    facts: { recorded: Partial<Version>; added: number; removed: number; taken: LostChange[] },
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
