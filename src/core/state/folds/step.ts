import { asString, isObject, type JsonObject } from '../../base/json';
import type { BoardEvent } from '../board/event';

export const REVIEW_KINDS = ['plan', 'implementation', 'question'] as const;
export const VERDICTS = ['agree', 'adjust', 'object', 'escalate'] as const;
const RESOLUTIONS = ['continue', 'approve', 'stop'] as const;

export type ReviewKind = (typeof REVIEW_KINDS)[number];
export type Verdict = (typeof VERDICTS)[number];
export type Resolution = (typeof RESOLUTIONS)[number];

/** Identifies a task's work at one moment. */
export interface Fingerprint {
  /** A digest of its changes, which stays when they are committed, amended or rebased. */
  patch: string;
  /** Only checkouts with release 0.2.0 read this, and they need it. */
  content: string;
  /** It holds every change from before this time. */
  at?: number;
}

/** One move in a task. It is stored as an event's `data.step`, beside `data.task`. */
export type Step =
  | {
      type: 'add';
      title: string;
      driver?: string;
      navigator?: string;
      /** A suggested validation command. Pair never runs it. */
      validate?: string;
      /** The task exists only to carry reviews. */
      isReviewOnly?: boolean;
    }
  /** `replaces` names a participant that is gone. */
  | { type: 'take'; role: 'driver' | 'navigator'; replaces?: string }
  | { type: 'done'; tested?: string }
  | { type: 'ask'; kind: ReviewKind; reviewer: string; tested?: string; diff?: Fingerprint }
  | { type: 'answer'; verdict: Verdict }
  | { type: 'resolve'; resolution: Resolution }
  | { type: 'check'; command: string; exitCode: number; diff: Fingerprint }
  | { type: 'fail' | 'swap' | 'archive' | 'clear' };

/** The fields of a step that hold a participant's name. */
const NAME_FIELDS = ['driver', 'navigator', 'replaces', 'reviewer'] as const;

const TASK_ID = /^[a-z0-9]{3,12}$/;

export function isTaskId(text: string): boolean {
  return TASK_ID.test(text);
}

/** Undefined unless the event holds a well-formed step. Anyone may have written it. */
export function stepOf(event: Pick<BoardEvent, 'data'>): { task: string; step: Step } | undefined {
  const task = asString(event.data?.task);
  const stored = event.data?.step;
  const step = task !== undefined && isTaskId(task) && isObject(stored) && parseStep(stored);
  return task && step ? { task, step } : undefined;
}

function parseStep(stored: JsonObject): Step | undefined {
  const { type } = stored;
  const text = (key: string) => asString(stored[key])?.slice(0, 1000);
  const oneOf = <Value extends string>(key: string, values: readonly Value[]) =>
    values.find((value) => value === stored[key]);
  const diff = parseFingerprint(stored.diff);

  switch (type) {
    case 'add': {
      const people = { driver: text('driver'), navigator: text('navigator') };
      const isReviewOnly = stored.isReviewOnly === true || undefined;
      return {
        type,
        title: text('title') ?? '',
        ...people,
        validate: text('validate'),
        isReviewOnly,
      };
    }
    case 'take': {
      const role = oneOf('role', ['driver', 'navigator'] as const);
      return role && { type, role, replaces: text('replaces') };
    }
    case 'done':
      return { type, tested: text('tested') };
    case 'ask': {
      const kind = oneOf('kind', REVIEW_KINDS);
      const reviewer = text('reviewer');
      return kind && reviewer ? { type, kind, reviewer, tested: text('tested'), diff } : undefined;
    }
    case 'answer': {
      const verdict = oneOf('verdict', VERDICTS);
      return verdict && { type, verdict };
    }
    case 'resolve': {
      const resolution = oneOf('resolution', RESOLUTIONS);
      return resolution && { type, resolution };
    }
    case 'check':
      return (
        diff && { type, command: text('command') ?? '', exitCode: Number(stored.exitCode), diff }
      );
    case 'fail':
    case 'swap':
    case 'archive':
    case 'clear':
      return { type };
    default:
      return undefined;
  }
}

function parseFingerprint(stored: unknown): Fingerprint | undefined {
  if (!isObject(stored)) return undefined;
  const patch = asString(stored.patch);
  const content = asString(stored.content);
  const at = typeof stored.at === 'number' ? stored.at : undefined;
  return patch && content ? { patch, content, at } : undefined;
}

/** The step with each participant's name in it replaced. */
export function withNames(step: Step, rename: (name: string) => string): Step {
  const renamed: JsonObject = { ...step };
  for (const field of NAME_FIELDS) {
    const name = asString(renamed[field]);
    if (name !== undefined) renamed[field] = rename(name);
  }
  return renamed as Step;
}
