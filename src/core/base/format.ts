import { word } from './safe-text';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A duration in its largest whole unit: 40s, 12m, 3h, 2d. */
export function duration(milliseconds: number): string {
  if (milliseconds >= DAY) return `${Math.floor(milliseconds / DAY)}d`;
  if (milliseconds >= HOUR) return `${Math.floor(milliseconds / HOUR)}h`;
  if (milliseconds >= MINUTE) return `${Math.floor(milliseconds / MINUTE)}m`;
  return `${Math.max(0, Math.floor(milliseconds / SECOND))}s`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** At most `length` UTF-16 units, never ending in half a character. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A name or path from anyone, short enough for a line of ours. */
export function mention(text: string): string {
  return word(clip(text, 200));
}

/** The first few names or paths, and how many were left out. */
export function someOf(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).map(mention);
  const rest = items.length - shown.length;
  return rest > 0 ? `${shown.join(', ')} and ${rest} more` : shown.join(', ');
}

/** As many items as fit in `maxBytes`, one to a line, then a line for the rest. */
export function fitLines<Item>(
  items: readonly Item[],
  maxBytes: number,
  toLine: (item: Item) => string,
  restLine: (count: number) => string,
): string[] {
  const lines: string[] = [];
  let bytes = 0;
  for (const item of items) {
    const line = toLine(item);
    const isLast = lines.length === items.length - 1;
    const reserve = isLast ? 0 : Buffer.byteLength(restLine(items.length)) + 1;
    bytes += Buffer.byteLength(line) + 1;
    if (bytes + reserve > maxBytes) return [...lines, restLine(items.length - lines.length)];
    lines.push(line);
  }
  return lines;
}

/** At most `maxBytes` of UTF-8, never ending in part of a character. */
export function clipBytes(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const ellipsis = '…';
  const room = new Uint8Array(Math.max(0, maxBytes - Buffer.byteLength(ellipsis)));
  return text.slice(0, new TextEncoder().encodeInto(text, room).read) + ellipsis;
}
