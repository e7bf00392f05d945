import { join } from 'node:path';
import type { FileSettings } from '../git/attributes';
import { gitFolder } from '../git/folders';
import { type JsonObject, parseObject } from '../json';
import type { Repo } from '../repo/find';
import { readBytes } from '../store/files';
import { INDEX_FILE, readObject } from '../store/journal-files';
import type { Transaction } from '../store/transaction';
import type { Entry, FileSummary } from './entry';

interface Header {
  /** From `headStamp`, and the commit that it stood for. Absent until the first recording. */
  stamp?: string;
  head?: string;
  settings?: FileSettings;
  /** When old versions were last dropped, and how many bytes were stored since. */
  pruned?: number;
  grown?: number;
}

/** Unchanged files are remembered so that their first edit needs git once, and not twice. */
const MOST_UNCHANGED = 100;
const MOST_OUTDATED = 64;
const HEADER_KEY = 'header';
/** JSON never holds it bare, so a torn row cannot end in it. */
const ROW_END = '\r';

export function journalFolder(repo: Repo): string {
  return join(gitFolder(repo), 'pair', 'journal');
}

/**
 * The journal at one moment. Its index has a row for each file: the path, the summary and the entry,
 * between tabs. A row is parsed only when it is asked for, and a later one replaces an earlier one.
 */
export class Journal {
  readonly repo: Repo;
  readonly folder: string;
  readonly header: Header;
  /** Objects that are not on disk yet. Where the git folder is read-only, they never will be. */
  readonly unsaved = new Map<string, Buffer>();
  private readonly rows = new Map<string, string>();

  private readonly newRows: string[] = [];
  private readonly storedRows: number;

  constructor(repo: Repo) {
    this.repo = repo;
    this.folder = journalFolder(repo);
    const text = readBytes(join(this.folder, INDEX_FILE))?.toString() ?? '';
    const rows = text.split('\n').filter((row) => row.endsWith(ROW_END));
    for (const row of rows) {
      const key = row.slice(0, row.indexOf('\t'));
      this.rows.delete(key);
      this.rows.set(key, row);
    }
    this.storedRows = rows.length;
    this.header = detailIn(this.rows.get(HEADER_KEY)) ?? {};
    this.rows.delete(HEADER_KEY);
  }

  entry(path: string): Entry | undefined {
    return detailIn(this.rows.get(JSON.stringify(path))) as Entry | undefined;
  }

  summary(path: string): FileSummary | undefined {
    return summaryIn(this.rows.get(JSON.stringify(path)) ?? '');
  }

  /** Every file that differs from HEAD, as last recorded. The latest to change comes last. */
  summaries(): FileSummary[] {
    return [...this.rows.values()].map(summaryIn).filter((summary) => summary !== undefined);
  }

  /** Whether any uncommitted change is this author's. */
  hasAuthor(name: string): boolean {
    const share = `{"author":${JSON.stringify(name)},`;
    return [...this.rows.values()].some((row) => row.includes(share));
  }

  changedPaths(): string[] {
    return [...this.rows].flatMap(([key, row]) => (isChanged(key, row) ? JSON.parse(key) : []));
  }

  knownPaths(): string[] {
    return [...this.rows.keys()].map((key) => JSON.parse(key));
  }

  object(id: string): Buffer | undefined {
    return this.unsaved.get(id) ?? readObject(this.folder, id);
  }

  set(path: string, entry: Entry, summary: FileSummary | undefined): void {
    const key = JSON.stringify(path);
    const brief = summary ? JSON.stringify({ ...summary, path: undefined }) : '';
    const row = toRow(key, brief, entry);
    this.rows.delete(key);
    this.rows.set(key, row);
    this.newRows.push(row);
  }

  /** Appends where it can: replacing a file makes some file systems flush it, which is slow. */
  save(transaction: Transaction): void {
    const header = toRow(HEADER_KEY, '', this.header);
    const outdated = this.storedRows + this.newRows.length - this.rows.size;
    const unchanged = [...this.rows].filter(([key, row]) => !isChanged(key, row));
    if (outdated < MOST_OUTDATED + this.rows.size / 4 && unchanged.length < 2 * MOST_UNCHANGED) {
      transaction.append(INDEX_FILE, [...this.newRows, header]);
      return;
    }
    for (const [key] of unchanged.slice(0, -MOST_UNCHANGED)) this.rows.delete(key);
    transaction.write(INDEX_FILE, [...this.rows.values(), header, ''].join('\n'));
  }
}

/** Needs no lock, runs no git and creates nothing. */
export function readJournal(repo: Repo): Journal {
  return new Journal(repo);
}

function toRow(key: string, summary: string, detail: object): string {
  return `${key}\t${summary}\t${JSON.stringify(detail)}${ROW_END}`;
}

function detailIn(row: string | undefined): JsonObject | undefined {
  return row ? parseObject(row.slice(row.lastIndexOf('\t'), -ROW_END.length)) : undefined;
}

function isChanged(key: string, row: string): boolean {
  return row[key.length + 1] === '{';
}

function summaryIn(row: string): FileSummary | undefined {
  const [start, end] = [row.indexOf('\t'), row.lastIndexOf('\t')];
  if (end <= start + 1) return undefined;
  const text = `{"path":${row.slice(0, start)},${row.slice(start + 2, end)}`;
  return parseObject(text) as FileSummary | undefined;
}
