import { UNKNOWN } from '../../journal/by-author';
import type { Version } from '../../journal/records';
import type { Move, Span } from '../../state/folds/spans';
import type { TaskSummary } from '../../state/folds/task';
import { isAnyPerson } from '../../state/model/participant';
import type { State } from '../../state/model/state';
import { isSubagentName, subagentsOf } from '../../state/participants/family';
import { namesInSessionOf, participantNamed } from '../../state/participants/identify';
import type { Sources } from './sources';

/** One driver's time with a task, and how its changes are known. */
export interface Shift extends Pick<Span, 'from' | 'to'> {
  isDriver(author: string | undefined): boolean;
  /** Without hooks, a change is known to be the driver's only under a claim. */
  hasHooks: boolean;
  /** Changes from after this time count too, if they were uncommitted when the shift began. */
  leftoversFrom: number;
  /** The versions of the files that it may have changed, oldest first. */
  files: Map<string, Version[]>;
}

export type TaskFacts = Pick<TaskSummary, 'id' | 'isReviewOnly' | 'creator'>;

export function shiftsOf(sources: Sources, task: TaskFacts): Shift[] {
  const { spans, moves } = sources;
  return spans
    .filter((span) => span.task === task.id)
    .map((span, rank) => {
      const { driver, to } = span;
      const names = authorsFor(sources.state, driver);
      const hasHooks = names.some(
        (name) => name && participantNamed(sources.state, name)?.lastHook,
      );
      // A subagent that ended long ago has no record, and is known by its name alone.
      const isDriver = (author: string | undefined) =>
        names.includes(author) || names.some((name) => name && isSubagentName(author, name));
      const files = sources.versionsSince(span.from);
      const shift = { from: span.from, to, isDriver, hasHooks, files, leftoversFrom: Infinity };
      if (rank > 0) return shift;

      // Work that was done for another task is not this one's, unless this is its only review.
      const isRival = (other: Span) =>
        other.driver === driver &&
        other.task !== task.id &&
        other.from <= span.from &&
        (!task.isReviewOnly || other.kind === 'handed in');
      const leftoversFrom = Math.max(0, ...spans.filter(isRival).map((other) => other.to));
      const asksAfterwards =
        task.isReviewOnly &&
        task.creator === driver &&
        !isAnyPerson(driver) &&
        isHandedInAtOnce(moves, task);
      const start = asksAfterwards ? Math.max(startOfLastTurn(shift), leftoversFrom) : span.from;
      return { ...shift, from: Math.min(start, span.from), leftoversFrom };
    });
}

/** With its subagents, and the name that hooks record under if it calls itself something else. */
function authorsFor(state: State, driver: string): (string | undefined)[] {
  const isPairNamed = (alias: string) => participantNamed(state, alias)?.chosen === undefined;
  const aliases = [...namesInSessionOf(state, driver)].filter(isPairNamed);
  const subagents = subagentsOf(state, [driver, ...aliases]).map(({ name }) => name);
  return [driver, ...aliases, ...subagents, ...(driver === UNKNOWN ? [undefined] : [])];
}

function isHandedInAtOnce(moves: readonly Move[], { id }: TaskFacts): boolean {
  return moves.find(({ task }) => task === id)?.kind === 'handed in';
}

/** An agent that asks for a review with no task means its latest turn, committed or not. */
function startOfLastTurn({ files, isDriver, from }: Shift): number {
  const own = [...files.values()]
    .flat()
    .filter(({ author, time }) => isDriver(author) && time < from);
  const last = own.reduce((latest, { turn = 0 }) => Math.max(latest, turn), 0);
  return own.reduce(
    (start, { turn, time }) => (turn === last ? Math.min(start, time) : start),
    from,
  );
}
