import { asString, isObject, isString, type JsonObject, parseObject } from '../../base/json';

export const MESSAGE_KINDS = ['note', 'intent', 'done', 'question', 'blocker'] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];

/** The attachment that holds all of a long message. */
export const WHOLE_MESSAGE = 'message.md';

/** A file in `.pair/attachments/`. */
export interface Attachment {
  name: string;
  sha256: string;
  bytes: number;
  /** The start of a text file. */
  preview?: string;
  /** Git ignores the file that it was copied from, so sync does not send it. */
  isIgnored?: boolean;
}

/** What someone, or Pair itself, wants on the board. */
export interface EventDraft {
  agent: string;
  kind: string;
  text: string;
  refs?: string[];
  to?: string;
  /** The id of the event that this one answers. */
  replyTo?: string;
  attachments?: Attachment[];
  /** What the event means to the folds over the board. */
  data?: JsonObject;
  /** Present when it came from another checkout. Its own id, time and stamp are of its arrival. */
  source?: Source;
  /** It crossed worktrees, and is for one who bore the name then, not for a later namesake. */
  isForBearer?: boolean;
}

/** The place of one of our events among those of every checkout. */
export interface Stamp {
  /** The board that first held the event. */
  origin: string;
  seq: number;
  /** A Lamport clock. */
  clock: number;
}

/** The stamp and the time that an event has in the checkout that wrote it. */
export interface Source extends Stamp {
  ts: string;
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

/** A message, a step of a task or an answer. The other events only report what has happened. */
export function isSpeech(event: EventDraft): boolean {
  return isMessage(event) || ['task', 'review', 'answer'].includes(event.kind);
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
  const kind = asString(stored.kind) ?? 'note';
  return {
    id: stamp ? String(stamp.seq) : `o${offset}`,
    ts: stored.ts,
    agent: stored.agent,
    kind,
    text: asString(stored.text) ?? JSON.stringify(stored.text) ?? '',
    refs: [stored.refs].flat().filter((ref): ref is string => isString(ref) && ref !== ''),
    to: asString(stored.to),
    replyTo: asString(stored.replyTo),
    attachments: Array.isArray(stored.attachments)
      ? stored.attachments.filter(isAttachment)
      : undefined,
    data: isObject(stored.data) ? stored.data : undefined,
    source: isObject(stored.source) ? readSource(stored.source) : undefined,
    isForBearer: stored.isForBearer === true || undefined,
    stamp,
  };
}

function readSource(stored: JsonObject): Source | undefined {
  const stamp = readStamp(stored);
  return stamp && isString(stored.ts) ? { ...stamp, ts: stored.ts } : undefined;
}

function readStamp({ origin, seq, clock }: JsonObject): Stamp | undefined {
  if (!isString(origin) || !isCount(seq) || !isCount(clock)) return undefined;
  return { origin, seq, clock };
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) > 0;
}

/** The name and the checksum make up a file name, so neither may hold a path. */
function isAttachment(value: unknown): value is Attachment {
  return (
    isObject(value) &&
    /^[\w.-]{1,80}$/.test(asString(value.name) ?? '') &&
    /^[0-9a-f]{64}$/.test(asString(value.sha256) ?? '') &&
    typeof value.bytes === 'number' &&
    isString(value.preview ?? '')
  );
}

/** Where the attachment lies, as a repo path. */
export function attachmentPath({ name, sha256 }: Attachment): string {
  return `.pair/attachments/${sha256.slice(0, 16)}-${name}`;
}

/** When it was written, as far as another checkout's clock can be believed. NaN if unknown. */
export function writtenAt({ ts, source }: BoardEvent): number {
  return Math.min(Date.parse(ts), Date.parse(source?.ts ?? ts));
}

/** One order of events that every checkout agrees on, whatever their clocks on the wall say. */
export function compareEvents(first: BoardEvent, second: BoardEvent): number {
  const a = first.source ?? first.stamp;
  const b = second.source ?? second.stamp;
  if (!a || !b) return Number(Boolean(a)) - Number(Boolean(b));
  return (
    a.clock - b.clock || Number(a.origin > b.origin) - Number(a.origin < b.origin) || a.seq - b.seq
  );
}
