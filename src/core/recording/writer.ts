import { idOf } from '../base/ids';
import type { Scope } from '../base/repo';
import { headBranch } from '../git/head';
import type { Journal } from '../journal/journal';
import type { JournalEntry, PlannedVersion, RecordedChange, Version } from '../journal/records';
import { addVersion } from '../journal/version-logs';
import { baseIdOf, baseToken, followsFromSheet, versionsOf } from '../journal/versions';
import type { WorkingFile } from '../journal/working-file';
import { countEdits, turnSharesOf } from '../ownership/changes';
import { encodeSheet } from '../ownership/encode';
import { toEdits } from '../ownership/hunks';
import { type Mark, type Sheet, sharesOf } from '../ownership/sheet';
import type { State } from '../state/model/state';
import { readState } from '../state/update';
import { LOSSES_FILE, TURNS_FILE } from '../store/journal-files';
import { writeObject } from '../store/objects';
import type { Transaction } from '../store/transaction';
import { type NextContent, nextContentFor, statusOf } from './next-sheet';
import {
  type FileUpdate,
  foundOutcome,
  givenOutcome,
  type Outcome,
  plannedOutcome,
} from './outcome';
import { TurnKeeper } from './turns';

const VERSIONS_SEARCHED = 12;

/** Differs for any two states of a file's bytes. One over the limit is known by its stat. */
export function contentIdOf(file: WorkingFile): string | undefined {
  if (file.mode === undefined) return undefined;
  return idOf(file.bytes ?? `over the limit ${file.stat}`);
}

/** Adds versions to a journal in memory, and then stores them together. */
export class JournalWriter {
  readonly journal: Journal;
  readonly changes: RecordedChange[] = [];
  /** The participants and claims, read once and only if needed. */
  readonly state: () => State;
  private readonly versions = new Map<string, Version[]>();
  private readonly added: Version[] = [];
  private readonly turns: TurnKeeper;
  private readonly branch: string | undefined;

  constructor(scope: Scope, journal: Journal) {
    this.journal = journal;
    let state: State | undefined;
    this.state = () => (state ??= readState(scope));
    this.turns = new TurnKeeper(journal, this.state);
    this.branch = headBranch(scope.repo);
  }

  /** Updates the file's entry and, if its content or its authors differ, adds a version. */
  add(update: FileUpdate): void {
    const { journal } = this;
    const { path, basis, file } = update;
    const entry = journal.entry(path);
    const seen = this.entryFor(update, entry);
    if (basis.isIgnored) {
      journal.set(path, seen, undefined);
      return;
    }

    const next = { ...this.nextContentOf(update), id: seen.content };
    const past = { versions: this.latest(path), inTurn: (mark: Mark) => this.inTurn(mark) };
    const outcome =
      givenOutcome(journal, update, next, past) ??
      plannedOutcome(journal, next) ??
      foundOutcome(journal, update, next, past);
    const isWhole = next.isWhole || undefined;
    const isChanged = outcome.sheet.changes.length > 0;
    const sheet = isChanged ? this.keep(encodeSheet(outcome.sheet)) : undefined;
    const isAsBefore = sheet === entry?.sheet && (entry?.content === seen.content || !sheet);
    // A commit's plan must outlast a recording that comes before HEAD has moved.
    const planned = isAsBefore && !outcome.cause ? entry?.planned : undefined;
    const recorded: JournalEntry = { ...seen, isWhole, sheet, planned };
    const isOverLimit = (file.mode !== undefined && !file.bytes) || undefined;
    this.setEntry(recorded, outcome, isOverLimit);
    if (isAsBefore) return;

    const { content, permissions } = seen;
    if (content && file.bytes && !followsFromSheet(file.bytes, recorded)) {
      journal.unsaved.set(content, file.bytes);
    }
    const { mode } = next.content;
    const counts = countEdits(isWhole ? [] : toEdits(outcome.revised.hunks, next.content.lines));
    const facts = { path, basis, isWhole, content, sheet, mode, permissions, isOverLimit };
    this.appendVersion({ ...facts, ...counts, isRewind: update.isRewind }, outcome);
  }

  /** Notes what Pair is about to make of a file. The next recording of it checks whether it did. */
  plan(entry: JournalEntry, sheet: Sheet, plan: Omit<PlannedVersion, 'sheet' | 'base'>): void {
    const base = baseIdOf(sheet);
    const planned = { ...plan, base, isWhole: sheet.isWhole, sheet: this.keep(encodeSheet(sheet)) };
    // Without its stat, the file is looked at again even if only its authors are to change.
    this.journal.set(
      entry.path,
      { ...entry, stat: 'planned', planned },
      this.journal.summary(entry.path),
    );
  }

  /** The mark, in its author's current turn. */
  inTurn(mark: Mark): Mark {
    return this.turns.inTurn(mark);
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
      header.grown = (header.grown ?? 0) + writeObject(transaction, folder, id, bytes);
    }
    unsaved.clear();
    const append = (name: string, records: object[]) => {
      const lines = records.map((record) => JSON.stringify(record));
      if (lines.length > 0) transaction.append(name, lines);
    };
    for (const version of this.added) addVersion(transaction, version);
    append(LOSSES_FILE, this.changes.filter(affectsOthers));
    append(TURNS_FILE, this.turns.records());
    this.journal.save(transaction);
  }

  private entryFor(
    { path, basis, file }: FileUpdate,
    entry: JournalEntry | undefined,
  ): JournalEntry {
    const { stat, isRacy } = file;
    const { epoch = 0 } = this.journal.header;
    const permissions = file.mode ? file.permissions : entry?.permissions;
    return { path, epoch, stat, isRacy, basis, content: contentIdOf(file), permissions };
  }

  private nextContentOf(update: FileUpdate): NextContent {
    const { basis, file, isAsInHead } = update;
    const token = isAsInHead ? baseToken(basis) : undefined;
    const bytes = token && !basis.hasNoLines ? this.journal.object(token) : file.bytes;
    return nextContentFor(this.journal, update, { ...file, bytes }, (clean) => {
      return token ?? (clean ? this.keep(clean) : (contentIdOf(file) as string));
    });
  }

  private setEntry(entry: JournalEntry, { sheet, cause }: Outcome, isOverLimit?: boolean): void {
    const { path, isWhole, basis } = entry;
    const turns = turnSharesOf(sheet);
    this.turns.note(path, this.journal.summary(path)?.turns ?? [], turns, cause === 'head');
    const facts = { status: statusOf(sheet), isWhole, isGenerated: basis.isGenerated, isOverLimit };
    const summary = entry.sheet ? { path, shares: sharesOf(sheet), turns, ...facts } : undefined;
    this.journal.set(path, entry, summary);
  }

  private appendVersion(
    facts: Omit<Version, 'number' | 'time'>,
    { mark, cause, isCarried, losses: all, isDeliberate, revised }: Outcome,
  ): void {
    const { path, basis } = facts;
    const losses = basis.isGenerated ? [] : all.filter(({ author }) => author !== mark.author);
    const leavesNothing = !facts.sheet || !facts.content || cause === 'undo';
    const discardsOwn = all.some((loss) => !losses.includes(loss) && loss.kind === 'discarded');
    const versions = this.latest(path);
    const version: Version = {
      number: (versions[0]?.number ?? 0) + 1,
      ...mark,
      cause,
      isCarried,
      branch: this.branch,
      ...facts,
      losses: losses.length > 0 ? losses : undefined,
      isDeliberate,
      isDiscard: (leavesNothing && discardsOwn && !facts.isRewind) || undefined,
    };
    versions.unshift(version);
    this.added.push(version);
    if (cause === 'head') return;
    const extended = revised.extended.length > 0 ? revised.extended : undefined;
    this.changes.push({
      path,
      ...mark,
      version: version.number,
      losses,
      isDeliberate,
      isRewind: facts.isRewind,
      extended,
    });
  }
}

/** Whether another author must hear of the change. */
export function affectsOthers({ losses, extended }: RecordedChange): boolean {
  return losses.length > 0 || extended !== undefined;
}
