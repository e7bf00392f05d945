import { type JsonObject, parseObject } from '../json';
import { readBytes } from '../store/files';
import type { Entry, FileSummary } from './entry';
import { JOURNAL_LIMITS } from './limits';

// The journal's index has a row for each file: the path, the summary and the entry, between tabs.
// A later row replaces an earlier one.

const HEADER_START = 'header\t';
/** JSON never holds it bare, so a torn row cannot end in it. */
const ROW_END = '\r';

/** Each part is parsed once, when it is first asked for. What it gives must not be changed. */
export class Row {
  readonly path: string;
  readonly text: string;
  private parsedEntry: Entry | undefined;
  private parsedSummary: FileSummary | undefined;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
  }

  get isChanged(): boolean {
    return this.text[this.text.indexOf('\t') + 1] === '{';
  }

  get entry(): Entry | undefined {
    this.parsedEntry ??= lastPartOf(this.text) as Entry | undefined;
    return this.parsedEntry;
  }

  get summary(): FileSummary | undefined {
    if (this.parsedSummary || !this.isChanged) return this.parsedSummary;
    const json = `{"path":${this.text.slice(0, this.text.lastIndexOf('\t')).replace('\t{', ',')}`;
    this.parsedSummary = parseObject(json) as FileSummary | undefined;
    return this.parsedSummary;
  }
}

export function fileRow(path: string, entry: Entry, summary: FileSummary | undefined): Row {
  const brief = summary ? JSON.stringify({ ...summary, path: undefined }) : '';
  return new Row(path, `${JSON.stringify(path)}\t${brief}\t${JSON.stringify(entry)}${ROW_END}`);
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
  return { rows: new Map(last.rows), header: lastPartOf(last.header) ?? {}, count: last.count };
}

function addRow(parsed: Parsed, text: string): void {
  parsed.count++;
  if (text.startsWith(HEADER_START)) parsed.header = text;
  if (!text.startsWith('"')) return;
  const key = text.slice(0, text.indexOf('\t'));
  const path = key.includes('\\') ? parseObject(`{"path":${key}}`)?.path : key.slice(1, -1);
  if (typeof path !== 'string') return;
  parsed.rows.delete(path);
  parsed.rows.set(path, new Row(path, text));
}

function lastPartOf(row: string): JsonObject | undefined {
  return row === '' ? undefined : parseObject(row.slice(row.lastIndexOf('\t'), -ROW_END.length));
}
