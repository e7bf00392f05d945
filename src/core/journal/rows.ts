import { type JsonObject, parseObject } from '../base/json';
import { readBytes } from '../store/files';
import { type FileSummary, JOURNAL_LIMITS, type JournalEntry } from './records';

// The journal's index has a row for each file: its path, its summary and its entry, as JSON between
// tabs. A file that is as in HEAD has an empty summary. A later row replaces an earlier one.

const SUMMARY_COLUMN = 1;
const ENTRY_COLUMN = 2;
const HEADER_START = 'header\t';
/** JSON escapes this character, so a row that ends in it was written completely. */
const ROW_END = '\r';

/**
 * Most hooks need one file of thousands, so a row is parsed only when it is asked for. Rows are
 * shared between readers, who must not change what they get.
 */
export class Row {
  readonly path: string;
  readonly text: string;
  private parsedEntry: JournalEntry | undefined;
  private parsedSummary: FileSummary | undefined;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
  }

  get isChanged(): boolean {
    // The summary, which follows the first tab, is not empty.
    return this.text[this.text.indexOf('\t') + 1] !== '\t';
  }

  get entry(): JournalEntry | undefined {
    if (this.parsedEntry) return this.parsedEntry;
    const stored = objectIn(this.text, ENTRY_COLUMN);
    this.parsedEntry = stored && ({ path: this.path, ...stored } as JournalEntry);
    return this.parsedEntry;
  }

  get summary(): FileSummary | undefined {
    if (this.parsedSummary || !this.isChanged) return this.parsedSummary;
    const stored = objectIn(this.text, SUMMARY_COLUMN);
    // Format 1 has no turns, and is read as it is where the git folder is read-only.
    this.parsedSummary =
      stored && ({ path: this.path, turns: stored.shares, ...stored } as FileSummary);
    return this.parsedSummary;
  }
}

export function fileRow(path: string, entry: JournalEntry, summary: FileSummary | undefined): Row {
  const brief = summary ? JSON.stringify({ ...summary, path: undefined }) : '';
  const details = JSON.stringify({ ...entry, path: undefined });
  return new Row(path, `${JSON.stringify(path)}\t${brief}\t${details}${ROW_END}`);
}

export function headerRow(header: object): string {
  return `${HEADER_START}\t${JSON.stringify(header)}${ROW_END}`;
}

interface Parsed {
  /** Up to the end of the last whole line. */
  bytes: Buffer;
  rows: Map<string, Row>;
  header: string;
  count: number;
}

let last: Parsed | undefined;

/** A process reads the index again and again. While it only grows, only its new rows are parsed. */
export function readIndex(path: string) {
  const stored = readBytes(path, JOURNAL_LIMITS.indexBytes) ?? Buffer.of();
  const bytes = stored.subarray(0, stored.lastIndexOf('\n') + 1);
  if (!last?.bytes.equals(bytes.subarray(0, last.bytes.length))) {
    last = { bytes: Buffer.of(), rows: new Map(), header: '', count: 0 };
  }
  for (const text of bytes.toString('utf8', last.bytes.length).split('\n')) {
    if (text.endsWith(ROW_END)) addRow(last, text);
  }
  last.bytes = bytes;
  return {
    rows: new Map(last.rows),
    header: objectIn(last.header, ENTRY_COLUMN) ?? {},
    count: last.count,
  };
}

/** The rows that were not written completely, or do not parse. */
export function countDamagedRows(path: string): number {
  const texts = readBytes(path, JOURNAL_LIMITS.indexBytes)?.toString().split('\n') ?? [];
  return texts.filter(
    (text) => text !== '' && !(text.endsWith(ROW_END) && objectIn(text, ENTRY_COLUMN)),
  ).length;
}

function addRow(parsed: Parsed, text: string): void {
  parsed.count++;
  if (text.startsWith(HEADER_START)) parsed.header = text;
  if (!text.startsWith('"')) return;
  const path = pathIn(text);
  if (path === undefined) return;
  parsed.rows.delete(path);
  parsed.rows.set(path, new Row(path, text));
}

function pathIn(row: string): string | undefined {
  try {
    return JSON.parse(row.slice(0, row.indexOf('\t')));
  } catch {
    return undefined;
  }
}

function objectIn(row: string, column: number): JsonObject | undefined {
  const json = row.split('\t')[column];
  return json ? parseObject(json) : undefined;
}
