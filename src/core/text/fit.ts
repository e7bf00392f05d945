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
