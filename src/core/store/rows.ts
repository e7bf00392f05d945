import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { quickHash } from '../base/ids';
import { MB } from '../base/limits';
import { readBytes, removeFile, unlessMissing } from './files';
import type { Transaction } from './transaction';

// A file takes a whole block of the disk, and creating it takes far longer than writing to it. So
// small records share files: each is a row of a key, a tab and a value, in the one of a folder's 256
// files that its key picks. Rows are appended under the lock, and a key may have many. A row can be
// torn, so whoever reads a value must check it.

const FILES = 256;
const SUFFIX = '.rows';
const MOST_CACHED_BYTES = 64 * MB;

/** The values of each key, the oldest first. Readers share them, and must not change them. */
export type Rows = ReadonlyMap<string, readonly string[]>;

const NO_ROWS: Rows = new Map();
const cache = new Map<string, { stat: string; bytes: Buffer; rows: Map<string, string[]> }>();
let cachedBytes = 0;
/** While `withUnchangingRows` runs, the files that it has read. */
let unchanging: Map<string, Rows> | undefined;

export function rowFileFor(key: string): string {
  return `${Number.parseInt(quickHash(Buffer.from(key)), 36) % FILES}${SUFFIX}`;
}

export function isRowFile(name: string): boolean {
  return name.endsWith(SUFFIX);
}

export function rowFilesIn(folder: string): string[] {
  return (unlessMissing(() => readdirSync(folder)) ?? []).filter(isRowFile);
}

export function valuesOf(folder: string, key: string): readonly string[] {
  return readRows(`${folder}/${rowFileFor(key)}`).get(key) ?? [];
}

/** `folder` is relative to the lock's. Neither key nor value may hold a tab or a newline. */
export function addRow(transaction: Transaction, folder: string, key: string, value: string): void {
  transaction.append(`${folder}/${rowFileFor(key)}`, [`${key}\t${value}`]);
}

/** For code that holds the lock, and so need not ask the disk twice whether a file has changed. */
export function withUnchangingRows<Result>(use: () => Result): Result {
  unchanging = new Map();
  try {
    return use();
  } finally {
    unchanging = undefined;
  }
}

export function readRows(path: string): Rows {
  const rows = unchanging?.get(path) ?? readCurrentRows(path);
  unchanging?.set(path, rows);
  return rows;
}

/** A large recording asks each file many times. While one only grows, only its new rows are split. */
function readCurrentRows(path: string): Rows {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return NO_ROWS;
  const stat = `${stats.size} ${stats.ctimeMs} ${stats.ino}`;
  const known = cache.get(path);
  if (known?.stat === stat) return known.rows;

  const stored = readBytes(path, Infinity) ?? Buffer.of();
  const bytes = stored.subarray(0, stored.lastIndexOf('\n') + 1);
  const start = known?.bytes.equals(bytes.subarray(0, known.bytes.length)) ? known : undefined;
  const rows = start?.rows ?? new Map<string, string[]>();
  for (const row of bytes.toString('utf8', start?.bytes.length).split('\n')) {
    const tab = row.indexOf('\t');
    if (tab < 0) continue;
    const [key, value] = [row.slice(0, tab), row.slice(tab + 1)];
    const values = rows.get(key);
    if (values) values.push(value);
    else rows.set(key, [value]);
  }
  cachedBytes += bytes.length - (known?.bytes.length ?? 0);
  if (cachedBytes > MOST_CACHED_BYTES) {
    cache.clear();
    cachedBytes = bytes.length;
  }
  cache.set(path, { stat, bytes, rows });
  return rows;
}

/** Replaces the file `name` in the lock's folder `root` by the values that `keep` gives for each key. */
export function filterRows(
  transaction: Transaction,
  root: string,
  name: string,
  keep: (key: string, values: readonly string[]) => readonly string[],
): void {
  const path = join(root, name);
  const kept = [...readRows(path)].flatMap(([key, values]) =>
    keep(key, values).map((value) => `${key}\t${value}\n`),
  );
  if (kept.length > 0) transaction.write(name, kept.join(''));
  else removeFile(path);
}
