import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PairError } from '../base/errors';
import type { Repo } from '../base/repo';
import type { FileSettings } from '../git/attributes';
import { gitFolder } from '../git/folders';
import { INDEX_FILE } from '../store/journal-files';
import { readObject } from '../store/objects';
import type { Transaction } from '../store/transaction';
import { type FileSummary, JOURNAL_FORMAT, type JournalEntry } from './records';
import { fileRow, headerRow, type Row, readIndex } from './rows';

export interface OpenTurn {
  id: number;
  author: string;
  start: number;
  /** When it last changed a file. */
  time: number;
}

interface Header {
  /** Absent in format 1. */
  format?: number;
  /** From `headStamp`, and the commit that it stood for. Absent until the first recording. */
  stamp?: string;
  head?: string;
  /** Counts the moves of HEAD after which every file's basis had to be looked up again. */
  epoch?: number;
  settings?: FileSettings;
  /** When old versions were last dropped, and how many bytes were stored since. */
  pruned?: number;
  grown?: number;
  /** The latest turn of each recent author, the newest last. */
  turns?: OpenTurn[];
}

/**
 * The journal remembers so many unchanged files, so that the hooks before and after a first edit
 * need only one look-up in git between them.
 */
const MOST_UNCHANGED = 100;
const MOST_OUTDATED = 64;

/** Each format has a folder of its own, which a program of an earlier release never opens. */
export function journalFolder(repo: Repo): string {
  return join(gitFolder(repo), 'pair', `journal-${JOURNAL_FORMAT}`);
}

export const FORMAT_1_NAME = 'journal';

export function format1Folder(repo: Repo): string {
  return join(gitFolder(repo), 'pair', FORMAT_1_NAME);
}

/** Until the first write has migrated it, a journal of format 1 is read where it lies. */
export function folderToRead(repo: Repo): string {
  const [current, old] = [journalFolder(repo), format1Folder(repo)];
  return existsSync(current) || !existsSync(join(old, INDEX_FILE)) ? current : old;
}

/** The journal at one moment. */
export class Journal {
  readonly repo: Repo;
  readonly folder: string;
  readonly header: Header;
  /** Objects that are not on disk yet. Where the git folder is read-only, they never will be. */
  readonly unsaved = new Map<string, Buffer>();
  private readonly rows: Map<string, Row>;
  private readonly newRows: string[] = [];
  private readonly storedRows: number;

  constructor(repo: Repo, folder: string) {
    this.repo = repo;
    this.folder = folder;
    const { rows, header, count } = readIndex(join(this.folder, INDEX_FILE));
    this.rows = rows;
    this.header = header;
    this.storedRows = count;
    const { format = JOURNAL_FORMAT } = this.header;
    if (format > JOURNAL_FORMAT) {
      const message = `The journal in ${folder} has format ${format}, and this Pair reads up to format ${JOURNAL_FORMAT}. Update Pair.`;
      throw new PairError('storage', message);
    }
  }

  entry(path: string): JournalEntry | undefined {
    return this.rows.get(path)?.entry;
  }

  /** The entry, if its basis is that of the journal's HEAD. */
  basedEntry(path: string): JournalEntry | undefined {
    const entry = this.entry(path);
    return entry?.epoch === (this.header.epoch ?? 0) ? entry : undefined;
  }

  summary(path: string): FileSummary | undefined {
    return this.rows.get(path)?.summary;
  }

  /** Every file that differs from HEAD, as last recorded. The latest to change comes last. */
  summaries(): FileSummary[] {
    return [...this.rows.values()].map((row) => row.summary).filter((each) => each !== undefined);
  }

  /** Whether any uncommitted change is this author's. */
  hasAuthor(name: string): boolean {
    // Parsing only the rows that hold the name spares a new session a quarter of its first call.
    const quoted = JSON.stringify(name);
    return [...this.rows.values()]
      .filter(({ text }) => text.includes(quoted))
      .some(({ summary }) => summary?.turns.some(({ author }) => author === name));
  }

  /** Whether any change in the working tree was committed to a branch. */
  hasBranchChanges(): boolean {
    return [...this.rows.values()].some(({ text }) => text.includes('"branch":'));
  }

  changedPaths(): string[] {
    return [...this.rows.values()].filter((row) => row.isChanged).map(({ path }) => path);
  }

  knownPaths(): string[] {
    return [...this.rows.keys()];
  }

  /** `differing` are the paths at which the two commits differ. Without them, any may. */
  moveHead(head: string, differing: ReadonlySet<string> | undefined): void {
    this.header.head = head;
    if (!differing) this.header.epoch = (this.header.epoch ?? 0) + 1;
    for (const path of differing ?? []) {
      const entry = this.entry(path);
      if (entry) this.set(path, { ...entry, epoch: undefined }, this.summary(path));
    }
  }

  object(id: string): Buffer | undefined {
    return this.unsaved.get(id) ?? readObject(this.folder, id);
  }

  set(path: string, entry: JournalEntry, summary: FileSummary | undefined): void {
    const row = fileRow(path, entry, summary);
    // A commit looks at each of its files again, and finds most as they were.
    if (row.isChanged && row.text === this.rows.get(path)?.text) return;
    this.rows.delete(path);
    this.rows.set(path, row);
    this.newRows.push(row.text);
  }

  /** Appends where it can: replacing a file makes some file systems flush it, which is slow. */
  save(transaction: Transaction): void {
    const header = headerRow({ ...this.header, format: JOURNAL_FORMAT });
    const outdated = this.storedRows + this.newRows.length - this.rows.size;
    const unchanged = [...this.rows.values()].filter((row) => !row.isChanged);
    if (outdated < MOST_OUTDATED + this.rows.size / 4 && unchanged.length < 2 * MOST_UNCHANGED) {
      transaction.append(INDEX_FILE, [...this.newRows, header]);
      return;
    }
    for (const { path } of unchanged.slice(0, -MOST_UNCHANGED)) this.rows.delete(path);
    const rows = [...this.rows.values()].map(({ text }) => text);
    transaction.write(INDEX_FILE, [...rows, header, ''].join('\n'));
  }
}

/** Needs no lock, runs no git and creates nothing. */
export function readJournal(repo: Repo): Journal {
  return new Journal(repo, folderToRead(repo));
}
