// A task's work is what its drivers changed while they had it in hand. A driver has in hand the
// tasks that it is working on, and the one that it handed in last, until it starts another.
import type { Task, TimelineEntry } from './task';

/** A step that changes what a driver has in hand. */
export interface Move {
  task: string;
  driver: string;
  kind: 'given' | 'begun' | 'handed in' | 'ended';
  at: number;
  /** Where HEAD was. */
  head?: string;
}

export interface Span extends Pick<Move, 'task' | 'driver' | 'kind'> {
  from: number;
  /** Infinity while it lasts. */
  to: number;
}

export function movesOf(task: Task): Move[] {
  // Until a diff is sent, a task for reviews alone asks for no work.
  let isWork = !task.isReviewOnly;
  return task.timeline.flatMap((entry): Move | [] => {
    const { step, driver, at, head } = entry;
    isWork ||= step.type === 'ask' && step.kind === 'implementation';
    const kind = isWork ? kindOf(entry, task) : kindOfOpinion(entry);
    return kind && driver !== undefined ? { task: task.id, driver, kind, at, head } : [];
  });
}

function kindOf({ step, state }: TimelineEntry, { navigator }: Task): Move['kind'] | undefined {
  if (step.type === 'archive' || state === 'failed') return 'ended';
  switch (step.type) {
    case 'add':
      return 'given';
    case 'done':
      return navigator === undefined ? 'ended' : undefined;
    case 'ask':
      if (step.kind === 'question') return undefined;
      return step.kind === 'plan' ? 'begun' : 'handed in';
    case 'take':
      return step.role === 'driver' && state === 'working' ? 'begun' : undefined;
    case 'check':
      return undefined;
    default:
      return state === 'working' || state === 'changes requested' ? 'begun' : undefined;
  }
}

function kindOfOpinion({ step, state }: TimelineEntry): Move['kind'] | undefined {
  if (step.type === 'archive' || state === 'failed') return 'ended';
  return step.type === 'ask' && step.kind === 'plan' ? 'given' : undefined;
}

/** Who had which task in hand, and when. Oldest first. */
export function spansOf(moves: readonly Move[]): Span[] {
  const hands = new Hands();
  for (const move of moves.toSorted((a, b) => a.at - b.at)) hands.apply(move);
  return hands.spans;
}

class Hands {
  readonly spans: Span[] = [];
  private readonly lasting = new Map<string, Span>();
  /** By task: when it was added, or last left a driver's hands. */
  private readonly freeSince = new Map<string, number>();
  private readonly lastMoveOf = new Map<string, number>();

  apply({ task, driver, kind, at }: Move): void {
    const held = this.lasting.get(task);
    if (!this.freeSince.has(task)) this.freeSince.set(task, at);
    if (held && (kind === 'ended' || held.driver !== driver)) this.end(held, at);
    const others = [...this.lasting.values()].filter(
      (each) => each.driver === driver && each !== held,
    );
    const isQueued = kind === 'given' && others.some((each) => each.kind !== 'handed in');
    if (kind === 'ended' || isQueued) return;

    // To hand a task in is to say that the latest changes were for it, even if it was never taken.
    const earliest = Math.max(this.freeSince.get(task) ?? at, this.lastMoveOf.get(driver) ?? 0);
    const from = kind === 'handed in' ? earliest : at;
    for (const other of others) if (other.kind !== 'begun') this.end(other, from);
    this.lastMoveOf.set(driver, at);

    const span = this.lasting.get(task) ?? { task, driver, kind, from, to: Infinity };
    if (!this.lasting.has(task)) this.spans.push(span);
    this.lasting.set(task, Object.assign(span, { kind }));
  }

  private end(span: Span, time: number): void {
    span.to = time;
    this.lasting.delete(span.task);
    this.freeSince.set(span.task, time);
  }
}

/** The ids of the tasks that the driver has in hand now. */
export function tasksInHand(moves: readonly Move[], driver: string): string[] {
  return spansOf(moves).flatMap((span) =>
    span.driver === driver && span.to === Infinity ? span.task : [],
  );
}
