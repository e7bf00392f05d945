import { join } from 'node:path';
import { MINUTE } from '../base/format';
import { parseObject } from '../base/json';
import { isWritable, readCache, writeCache } from '../store/cache';
import { stampOf } from '../store/tree';
import type { MemoryFolders } from './folders';

// The cache that hooks read: a header, then a line `<path>\t<JSON>` for each path of each rule and
// lesson. A look-up parses only the lines that start with its path.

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

/** The lines with the newline before them, unless they are out of date or damaged. */
export function readAdvice(folders: MemoryFolders, key: string, now: number): Buffer | undefined {
  const bytes = readCache(advicePath(folders));
  // A crash can leave a file of the right length that holds zeros.
  if (!bytes || bytes.includes(0)) return undefined;
  const start = bytes.indexOf('\n') + 1;
  const header = parseObject(bytes.toString('utf8', 0, start));
  if (header?.key !== key || header.bytes !== bytes.length - start) return undefined;
  // A sandbox cannot save a renewed file, and would pay for renewing it on every call.
  const isDue = Math.abs(now - Number(header.at)) > TRUSTED_MS && isWritable(folders.cache);
  return isDue ? undefined : bytes.subarray(start - 1);
}

export function hasAdvice(folders: MemoryFolders, key: string, now: number): boolean {
  return readAdvice(folders, key, now) !== undefined;
}

/** The JSON of each line that starts with `prefix`. A newline must come before the first line. */
export function linesStartingWith(lines: Buffer, prefix: string): string[] {
  const found: string[] = [];
  const start = `\n${prefix}`;
  for (let at = lines.indexOf(start); at >= 0; at = lines.indexOf(start, at + 1)) {
    const line = lines.toString('utf8', at, lines.indexOf('\n', at + 1));
    found.push(line.slice(line.lastIndexOf('\t') + 1));
  }
  return found;
}

export interface Advice {
  id: string;
  title: string;
  kind: 'rule' | 'lesson';
  author?: string;
}

export interface AdviceLine extends Advice {
  /** The root's place among the roots, a slash, and the file's path from there. */
  file: string;
  stamp: number;
  /** The source of a regular expression that the path must also match. */
  pattern?: string;
}
