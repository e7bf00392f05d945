import { join } from 'node:path';
import type { FileSettings } from '../git/attributes';
import { gitFolder } from '../git/folders';
import { parseObject } from '../json';
import type { Repo } from '../repo/find';
import { readBytes } from '../store/files';
import { INDEX_FILE, readObject } from '../store/journal-files';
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
const MOST_UNCHANGED = 200;

export function journalFolder(repo: Repo): string {
  return join(gitFolder(repo), 'pair', 'journal');
}

/**
 * The journal at one moment. Its index has a line for each file, with the path, the summary and the
 * entry between tabs, and a line is parsed only when it is asked for.
 */
export class Journal {
  readonly repo: Repo;
  readonly folder: string;
  readonly header: Header;
  /** Objects that are not on disk yet. Where the git folder is read-only, they never will be. */
  readonly unsaved = new Map<string, Buffer>();
  private readonly rows = new Map<string, string>();

  constructor(repo: Repo) {
    this.repo = repo;
    this.folder = journalFolder(repo);
    const text = readBytes(join(this.folder, INDEX_FILE))?.toString() ?? '';
    const [header = '', ...rows] = text.split('\n');
    this.header = parseObject(header) ?? {};
    // What follows the last newline is nothing, or a torn line.
    for (const row of rows.slice(0, -1)) this.rows.set(row.slice(0, row.indexOf('\t')), row);
  }

  entry(path: string): Entry | undefined {
    const row = this.rows.get(JSON.stringify(path));
    return row ? (parseObject(row.slice(row.lastIndexOf('\t'))) as Entry | undefined) : undefined;
  }

  summary(path: string): FileSummary | undefined {
    return summaryIn(this.rows.get(JSON.stringify(path)) ?? '');
  }

  /** Every file that differs from HEAD, as last recorded. The latest to change comes last. */
  summaries(): FileSummary[] {
    return [...this.rows.values()].map(summaryIn).filter((summary) => summary !== undefined);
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
    this.rows.delete(key);
    this.rows.set(key, `${key}\t${brief}\t${JSON.stringify(entry)}`);
  }

  serialize(): string {
    const unchanged = [...this.rows.keys()].filter((key) => !isChanged(key, this.rows.get(key)));
    for (const key of unchanged.slice(0, -MOST_UNCHANGED)) this.rows.delete(key);
    return [JSON.stringify(this.header), ...this.rows.values(), ''].join('\n');
  }
}

/** Needs no lock, runs no git and creates nothing. */
export function readJournal(repo: Repo): Journal {
  return new Journal(repo);
}

function isChanged(key: string, row = ''): boolean {
  return row[key.length + 1] === '{';
}

function summaryIn(row: string): FileSummary | undefined {
  const [start, end] = [row.indexOf('\t'), row.lastIndexOf('\t')];
  if (end <= start + 1) return undefined;
  const text = `{"path":${row.slice(0, start)},${row.slice(start + 2, end)}`;
  return parseObject(text) as FileSummary | undefined;
}
