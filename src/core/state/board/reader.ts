import { join } from 'node:path';
import { quickHash } from '../../base/ids';
import type { Repo } from '../../base/repo';
import { BOARD_FILE, pairFolder } from '../../store/folders';
import { type LogLine, type LogReader, readLog } from '../../store/log';
import { type BoardEvent, parseEvent, type Stamp } from './event';

const GENERATION_BYTES = 1024;
const CURSOR = /^([0-9a-z]{1,7})@(\d{1,15})$/;
/** Writers take the time before they append, so the file is only nearly in time order. */
const DISORDER_BYTES = 256 * 1024;

export interface BoardLine {
  event: BoardEvent;
  start: number;
  end: number;
}

export function isCursor(text: string): boolean {
  return CURSOR.test(text);
}

/** The board as it was when opened. Lines that hold no event are passed over. */
export class BoardReader {
  private readonly log: LogReader;
  private generation: string | undefined;
  /** The end of the last line that is whole. A line still being written lies beyond it. */
  readonly end: number;

  constructor(log: LogReader) {
    this.log = log;
    const [last] = log.backwards();
    this.end = !last || last.terminated || toEntry(last) ? log.size : last.start;
  }

  /** With `hint`, spares the parsing of each line that it does not match. */
  *forwards(from: number, hint?: RegExp): Generator<BoardLine> {
    yield* entriesOf(this.log.forwards(from), hint);
  }

  *backwards(from = this.end): Generator<BoardLine> {
    yield* entriesOf(this.log.backwards(from));
  }

  /** The last `count` events, last first. */
  latest(count: number): BoardEvent[] {
    const events: BoardEvent[] = [];
    for (const { event } of this.backwards()) {
      if (events.push(event) === count) break;
    }
    return events;
  }

  /** The events whose stored line holds `needle`, last first. */
  *backwardsContaining(needle: string): Generator<BoardLine> {
    yield* entriesOf(this.log.backwardsContaining(needle));
  }

  cursorAt(offset: number): string {
    return `${offset === 0 ? '0' : this.currentGeneration()}@${offset}`;
  }

  /** Undefined when the cursor belongs to a board that was since deleted or rewritten. */
  offsetOf(cursor: string): number | undefined {
    const [, generation, digits] = CURSOR.exec(cursor) ?? [];
    const offset = Number(digits);
    if (offset === 0) return 0;
    const fits = generation === this.currentGeneration() && this.log.isBoundary(offset);
    return fits ? offset : undefined;
  }

  /** The start of the line that is `bytes` before the end. */
  offsetBack(bytes: number): number {
    return this.end <= bytes ? 0 : this.log.lineStart(this.end - bytes);
  }

  /** An offset before which no event is as late as `time`. */
  offsetBefore(time: number): number {
    let low = 0;
    let high = this.end;
    while (high - low > DISORDER_BYTES) {
      const middle = Math.floor((low + high) / 2);
      const [entry] = this.forwards(this.log.lineStart(middle));
      if (entry && Date.parse(entry.event.ts) < time) low = middle;
      else high = middle;
    }
    return this.offsetBack(this.end - low + DISORDER_BYTES);
  }

  lastStamp(): Stamp | undefined {
    for (const { event } of this.backwardsContaining('"clock":')) {
      if (event.stamp) return event.stamp;
    }
    return undefined;
  }

  /** The event whose line starts at `offset`. */
  at(offset: number): BoardEvent | undefined {
    const [entry] = this.forwards(offset);
    return entry?.start === offset ? entry.event : undefined;
  }

  find(id: string): BoardEvent | undefined {
    if (/^o\d{1,15}$/.test(id)) {
      const event = this.at(Number(id.slice(1)));
      return event?.id === id ? event : undefined;
    }
    if (!/^\d+$/.test(id) || Number(id) > (this.lastStamp()?.seq ?? 0)) return undefined;
    for (const { event } of this.backwardsContaining(`"seq":${id},`)) {
      if (event.id === id) return event;
    }
    return undefined;
  }

  /** A hash of the first line: it needs no stored state, and changes when the board is replaced. */
  private currentGeneration(): string {
    if (this.generation === undefined) {
      const start = this.log.read(0, GENERATION_BYTES);
      this.generation = quickHash(
        start.includes('\n') ? start.subarray(0, start.indexOf('\n')) : start,
      );
    }
    return this.generation;
  }
}

export function readBoard<Result>(repo: Repo, use: (board: BoardReader) => Result): Result {
  return readLog(join(pairFolder(repo), BOARD_FILE), (log) => use(new BoardReader(log)));
}

function* entriesOf(lines: Iterable<LogLine>, hint?: RegExp): Generator<BoardLine> {
  for (const line of lines) {
    if (hint && !hint.test(line.bytes.toString('latin1'))) continue;
    const entry = toEntry(line);
    if (entry) yield entry;
  }
}

function toEntry({ bytes, start, end }: LogLine): BoardLine | undefined {
  const event = parseEvent(bytes.toString(), start);
  return event && { event, start, end };
}
