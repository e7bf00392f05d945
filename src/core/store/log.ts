import { constants, readSync, writeFileSync } from 'node:fs';
import { LIMITS } from '../base/limits';
import { unlessMissing, withFile } from './files';

const NEWLINE = 0x0a;
const CHUNK_BYTES = 16 * 1024;
const EMPTY = Buffer.alloc(0);

export interface LogLine {
  /** Without its newline. Empty for a line over the size limit. */
  bytes: Buffer;
  start: number;
  /** Where the next line starts. */
  end: number;
  /** False for a last line that is torn, or still being written. */
  terminated: boolean;
}

/** A file of lines as it was when opened. Reads cost what they return, not the file's size. */
export class LogReader {
  readonly size: number;
  private readonly descriptor: number;

  constructor(descriptor: number, size: number) {
    this.descriptor = descriptor;
    this.size = size;
  }

  read(start: number, end: number): Buffer {
    const length = Math.min(end, this.size) - start;
    if (length <= 0) return EMPTY;
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, length, start));
  }

  *forwards(from: number): Generator<LogLine> {
    let start = from;
    for (let position = from; position < this.size; position += CHUNK_BYTES) {
      const chunk = this.read(position, position + CHUNK_BYTES);
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
        const end = position + at + 1;
        yield { bytes: this.slice(chunk, position, start, end - 1), start, end, terminated: true };
        start = end;
      }
    }
    if (start < this.size) {
      const bytes = this.slice(EMPTY, 0, start, this.size);
      yield { bytes, start, end: this.size, terminated: false };
    }
  }

  /** The lines that end at or before `from`, last first. */
  *backwards(from = this.size): Generator<LogLine> {
    if (from === 0) return;
    let end = from;
    let terminated = this.read(from - 1, from)[0] === NEWLINE;
    const lineFrom = (start: number, chunk: Buffer, position: number): LogLine => {
      const bytes = this.slice(chunk, position, start, terminated ? end - 1 : end);
      return { bytes, start, end, terminated };
    };

    for (let limit = terminated ? from - 1 : from; limit > 0; limit -= CHUNK_BYTES) {
      const position = Math.max(0, limit - CHUNK_BYTES);
      const chunk = this.read(position, limit);
      for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; ) {
        yield lineFrom(position + at + 1, chunk, position);
        end = position + at + 1;
        terminated = true;
        at = at === 0 ? -1 : chunk.lastIndexOf(NEWLINE, at - 1);
      }
    }
    yield lineFrom(0, EMPTY, 0);
  }

  /** Whether a line starts or ends at `offset`. */
  isBoundary(offset: number): boolean {
    if (offset === 0 || offset === this.size) return true;
    return offset < this.size && this.read(offset - 1, offset + 1).includes(NEWLINE);
  }

  /** The start of the line that holds `offset`. */
  lineStart(offset: number): number {
    const [line] = this.backwards(Math.min(offset + 1, this.size));
    return line?.start ?? 0;
  }

  /** The lines that hold `needle`, last first. Far faster than looking at every line. */
  *backwardsContaining(needle: string): Generator<LogLine> {
    const overlap = Buffer.byteLength(needle) - 1;
    for (let limit = this.size; limit > overlap; ) {
      const position = Math.max(0, limit - CHUNK_BYTES);
      const at = this.read(position, limit).lastIndexOf(needle);
      if (at < 0) {
        limit = position + overlap;
        continue;
      }
      limit = this.lineStart(position + at);
      const [line] = this.forwards(limit);
      if (line) yield line;
    }
  }

  private slice(chunk: Buffer, position: number, start: number, end: number): Buffer {
    if (end - start > LIMITS.boardLineBytes) return EMPTY;
    const isInChunk = start >= position && end <= position + chunk.length;
    return isInChunk ? chunk.subarray(start - position, end - position) : this.read(start, end);
  }
}

/** A missing log reads as an empty one. */
export function readLog<Result>(path: string, use: (log: LogReader) => Result): Result {
  const opened = unlessMissing(() =>
    withFile(path, constants.O_RDONLY, (descriptor, size) => ({
      result: use(new LogReader(descriptor, size)),
    })),
  );
  return opened ? opened.result : use(new LogReader(-1, 0));
}

/** Appends in one write, on a fresh line even when the last one is torn. */
export function appendLines(path: string, lines: string[]): void {
  const flags = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT;
  withFile(path, flags, (descriptor, size) => {
    const isTorn = size > 0 && new LogReader(descriptor, size).read(size - 1, size)[0] !== NEWLINE;
    writeFileSync(descriptor, `${isTorn ? '\n' : ''}${lines.join('\n')}\n`);
  });
}
