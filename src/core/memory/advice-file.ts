import { join } from 'node:path';
import { parseObject } from '../json';
import { isWritable, readCache, writeCache } from '../store/cache';
import { stampOf } from '../store/tree';
import { MINUTE } from '../text/format';
import type { MemoryFolders } from './folders';

// The cache that hooks read: a header, then a line `<path>\t<JSON>` for each path of each rule and
// lesson. The lines are sorted, so a look-up parses only those that it finds.

/** Folders show added and removed files at once. An edit in place is noticed after this long. */
const TRUSTED_MS = 5 * MINUTE;

const advicePath = (folders: MemoryFolders) => join(folders.cache, 'advice');

/** Changes when a file comes to or leaves a folder of entries. Undefined when there is none. */
export function adviceKey({ roots }: MemoryFolders): string | undefined {
  const stamps = roots.map(stampOf);
  return stamps.some(Boolean) ? stamps.join() : undefined;
}

export function adviceText(lines: string[]): string {
  return lines.toSorted().join('');
}

export function writeAdvice(
  folders: MemoryFolders,
  key: string,
  now: number,
  lines: string[],
): void {
  const text = adviceText(lines);
  const header = JSON.stringify({ key, at: now, bytes: Buffer.byteLength(text) });
  writeCache(advicePath(folders), `${header}\n${text}`);
}

/** The lines, unless they are out of date or damaged. */
export function readAdvice(folders: MemoryFolders, key: string, now: number): Buffer | undefined {
  const bytes = readCache(advicePath(folders));
  // A crash can leave a file of the right length that holds zeros.
  if (!bytes || bytes.includes(0)) return undefined;
  const start = bytes.indexOf('\n') + 1;
  const header = parseObject(bytes.toString('utf8', 0, start));
  if (header?.key !== key || header.bytes !== bytes.length - start) return undefined;
  // A sandbox cannot save a renewed file, and would pay for renewing it on every call.
  const isDue = Math.abs(now - Number(header.at)) > TRUSTED_MS && isWritable(folders.cache);
  return isDue ? undefined : bytes.subarray(start);
}

export function hasAdvice(folders: MemoryFolders, key: string, now: number): boolean {
  return readAdvice(folders, key, now) !== undefined;
}

/** The JSON of each line that starts with `prefix`. */
export function linesStartingWith(lines: Buffer, prefix: string): string[] {
  const endOf = (start: number) => lines.indexOf(10, start) + 1 || lines.length;
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const start = middle === 0 ? 0 : lines.lastIndexOf(10, middle - 1) + 1;
    if (lines.toString('utf8', start, endOf(start)) < prefix) low = endOf(start);
    else high = start;
  }
  const found: string[] = [];
  for (let start = low; start < lines.length; start = endOf(start)) {
    const line = lines.toString('utf8', start, endOf(start));
    if (!line.startsWith(prefix)) break;
    found.push(line.slice(line.lastIndexOf('\t') + 1));
  }
  return found;
}
