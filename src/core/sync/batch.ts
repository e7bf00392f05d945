import * as z from 'zod/mini';
import { DAY } from '../base/format';
import { LIMITS } from '../base/limits';
import { looksLikeRepoPath } from '../base/paths';
import { MEMORY_LIMITS } from '../memory/entries/format';
import { MESSAGE_KINDS } from '../state/board/event';
import { isTaskId } from '../state/folds/step';
import { PAIR_ITSELF } from '../state/model/participant';
import { SYNC_LIMITS } from './limits';

// What one commit of a checkout's history holds. Anyone who can push may have written it, so
// nothing is read from it but through these schemas, which drop every field that they do not name.

export const BATCH_FILE = 'batch.json';
export const BATCH_FORMAT = 1;
export const LONGEST_ROSTER_LIFE_MS = DAY;

export const filePath = (sha256: string) => `files/${sha256}`;

const text = (length: number) => z.string().check(z.maxLength(length));
const matching = (pattern: RegExp) => z.string().check(z.regex(pattern));
const list = <Item extends z.ZodMiniType>(item: Item, most: number) =>
  z.array(item).check(z.maxLength(most));
const count = z.int().check(z.gte(1));
const origin = matching(/^[\w-]{1,40}$/);

/** It has no `@`: the reader adds the person whose ref it read, so nobody speaks for another. */
const author = matching(/^[\p{L}\p{N}_][\p{L}\p{N}\p{M}_.:/ -]{0,49}$/u).check(
  z.refine((name) => name !== PAIR_ITSELF),
);
export const SHARED_NAME = matching(/^.{1,120}@[^@]{1,120}$/s);

export const SHARED_EVENT = z.object({
  origin,
  seq: count,
  clock: count,
  ts: text(40).check(z.refine((time) => !Number.isNaN(Date.parse(time)))),
  agent: author,
  kind: z.enum([...MESSAGE_KINDS, 'answer', 'task', 'review']),
  text: text(SYNC_LIMITS.textLength),
  refs: z.optional(list(text(LIMITS.pathLength), LIMITS.refsPerMessage)),
  to: z.optional(SHARED_NAME),
  replyTo: z.optional(z.object({ origin, seq: count })),
  files: z.optional(
    list(
      z.object({ name: text(80), sha256: matching(/^[0-9a-f]{64}$/), hasPreview: z.boolean() }),
      LIMITS.attachmentsPerMessage + 2,
    ),
  ),
  task: z.optional(
    z.object({
      id: z.string().check(z.refine(isTaskId)),
      /** Checked by `stepOf`, like every step on the board. */
      step: z.optional(z.unknown()),
      next: z.optional(text(40)),
      validate: z.optional(text(1000)),
    }),
  ),
});

export const SHARED_CLAIM = z.object({
  agent: author,
  paths: list(text(LIMITS.pathLength).check(z.refine(looksLikeRepoPath)), LIMITS.pathsPerCall),
  note: text(LIMITS.noteLength),
  /** Spans of time from the batch's own, since clocks differ. */
  heldForMs: z.number(),
  lastsMs: z.number().check(z.lte(LONGEST_ROSTER_LIFE_MS)),
});

export const SHARED_PARTICIPANT = z.object({ name: author, host: z.optional(text(40)) });

const SHARED_ROSTER = z.object({
  participants: list(SHARED_PARTICIPANT, SYNC_LIMITS.participantsPerCheckout),
  claims: z
    .array(SHARED_CLAIM)
    .check(z.refine((claims) => JSON.stringify(claims).length <= SYNC_LIMITS.claimsLength)),
});

export const SHARED_ENTRY = z.object({
  id: matching(/^[0-9a-f]{10}$/),
  /** A suggested file name. The receiver checks it, and may choose another. */
  name: text(300),
  text: text(MEMORY_LIMITS.entryBytes),
  /** How many edits by each person this version includes. */
  edits: list(z.tuple([text(SYNC_LIMITS.personLength), count]), SYNC_LIMITS.checkouts),
});

/** Items are checked one by one, so that a bad one takes no other with it. */
export const BATCH = z.object({
  format: z.literal(BATCH_FORMAT),
  time: z.number(),
  events: z.optional(list(z.unknown(), SYNC_LIMITS.itemsPerBatch)),
  memory: z.optional(list(z.unknown(), SYNC_LIMITS.itemsPerBatch)),
  roster: z.optional(SHARED_ROSTER),
});

export type Batch = z.output<typeof BATCH>;
export type SharedEvent = z.output<typeof SHARED_EVENT>;
export type SharedRoster = z.output<typeof SHARED_ROSTER>;
export type SharedEntry = z.output<typeof SHARED_ENTRY>;
