// A line is its bytes, one to a character and with its line ending, so no encoding can alter it.

const BINARY_PROBE_BYTES = 8000;

export function toLines(bytes: Buffer | undefined): string[] {
  return splitLines(bytes?.toString('latin1') ?? '');
}

export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

/**
 * Adds a line ending to each line but the last. One can lack it if it ended the file before another
 * author appended.
 */
export function terminated(lines: readonly string[]): string[] {
  const ending = lines.find((line) => line.endsWith('\n'))?.endsWith('\r\n') ? '\r\n' : '\n';
  const last = lines.length - 1;
  return lines.map((line, at) => (at === last || line.endsWith('\n') ? line : line + ending));
}

export function toBytes(lines: readonly string[]): Buffer {
  return Buffer.from(terminated(lines).join(''), 'latin1');
}

/** Git's own test. */
export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, BINARY_PROBE_BYTES).includes(0);
}

export function withEndings(bytes: Buffer, ending: '\n' | '\r\n'): Buffer {
  if (ending === '\n' && !bytes.includes('\r\n')) return bytes;
  return Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, ending), 'latin1');
}
