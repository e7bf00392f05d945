import { isObject, isString, type JsonObject, parseObject } from '../json';

export const MESSAGE_KINDS = ['note', 'intent', 'done', 'question', 'blocker'] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];

/** What someone, or Pair itself, wants on the board. */
export interface EventDraft {
  agent: string;
  kind: string;
  text: string;
  refs?: string[];
  to?: string;
  /** The id of the event that this one answers. */
  replyTo?: string;
  /** What an automatic event means to the folds over the board. */
  data?: JsonObject;
}

/** The place of one of our events among those of every checkout. */
export interface Stamp {
  /** The board that first held the event. */
  origin: string;
  seq: number;
  /** A Lamport clock. */
  clock: number;
}

export interface BoardEvent extends EventDraft {
  /** Our sequence number, or `o` and the byte offset for an event of `pair` 0.1. */
  id: string;
  ts: string;
  refs: string[];
  stamp?: Stamp;
}

const EVENT_OPENING = '{"ts":';

export function isMessage(event: EventDraft): boolean {
  return (MESSAGE_KINDS as readonly string[]).includes(event.kind);
}

export function serializeEvent({ id: _id, stamp, refs, ts, ...draft }: BoardEvent): string {
  return JSON.stringify({ ts, ...draft, refs: refs.length > 0 ? refs : undefined, ...stamp });
}

/** Undefined for a line that holds no event. */
export function parseEvent(line: string, offset: number): BoardEvent | undefined {
  // `pair` 0.1 appends straight after a torn line, which leaves its event at the end of that one.
  const stored = parseObject(line) ?? parseObject(line.slice(line.lastIndexOf(EVENT_OPENING)));
  if (!stored || !isString(stored.ts) || !isString(stored.agent)) return undefined;

  const stamp = readStamp(stored);
  const kind = isString(stored.kind) ? stored.kind : 'note';
  return {
    id: stamp ? String(stamp.seq) : `o${offset}`,
    ts: stored.ts,
    agent: stored.agent,
    kind,
    text: isString(stored.text) ? stored.text : (JSON.stringify(stored.text) ?? ''),
    refs: [stored.refs].flat().filter((ref): ref is string => isString(ref) && ref !== ''),
    to: isString(stored.to) ? stored.to : undefined,
    replyTo: isString(stored.replyTo) ? stored.replyTo : undefined,
    data: isObject(stored.data) ? stored.data : undefined,
    stamp,
  };
}

function readStamp({ origin, seq, clock }: JsonObject): Stamp | undefined {
  if (!isString(origin) || !isCount(seq) || !isCount(clock)) return undefined;
  return { origin, seq, clock };
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) > 0;
}
