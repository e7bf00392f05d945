import { MINUTE } from '../base/format';
import type { Journal, OpenTurn } from '../journal/journal';
import type { TurnRecord } from '../journal/turns';
import type { TurnShare } from '../ownership/changes';
import type { Mark } from '../ownership/sheet';
import type { State } from '../state/model/state';
import { participantNamed } from '../state/participants/identify';

/** Without hooks to tell of a prompt, a pause of this length ends a turn. */
const SITTING_MS = 30 * MINUTE;
const MOST_OPEN_TURNS = 24;

/** Numbers the turns in which changes are made, and notes what becomes of each. */
export class TurnKeeper {
  private readonly state: () => State;
  private readonly journal: Journal;
  private readonly begun = new Map<number, TurnRecord & { paths: string[] }>();
  /** When each committed turn last wrote, and its commit if that went to a branch. */
  private readonly committed = new Map<number, { time: number; commit?: string }>();

  constructor(journal: Journal, state: () => State) {
    this.state = state;
    this.journal = journal;
  }

  /** The mark, in its author's current turn. */
  inTurn(mark: Mark): Mark {
    const { author, time } = mark;
    if (author === undefined) return mark;
    const turns = this.journal.header.turns ?? [];
    const start = this.activityOf(author)?.turns.at(-1)?.start;
    const isCurrent = (turn: OpenTurn) =>
      start === undefined ? Math.abs(time - turn.time) < SITTING_MS : turn.start === start;
    const latest = turns.find((turn) => turn.author === author);
    const nextId = Math.max(0, ...turns.map(({ id }) => id)) + 1;
    const turn =
      latest && isCurrent(latest) ? latest : { id: nextId, author, start: start ?? time };
    const others = turns.filter((each) => each !== latest).slice(-MOST_OPEN_TURNS);
    this.journal.header.turns = [...others, { ...turn, time }];
    return { ...mark, turn: turn.id };
  }

  /** Compares a file's changes before and after a recording, in which HEAD may have taken some. */
  note(path: string, before: TurnShare[], after: TurnShare[], isTakenByHead: boolean): void {
    const isIn = (shares: TurnShare[], id?: number) => shares.some(({ turn }) => turn === id);
    for (const { id, author, start } of this.journal.header.turns ?? []) {
      if (!isIn(after, id) || isIn(before, id)) continue;
      const { prompt } = this.activityOf(author) ?? {};
      const record = this.begun.get(id) ?? { turn: id, author, start, prompt, paths: [] };
      record.paths.push(path);
      this.begun.set(id, record);
    }
    for (const { turn, time, commit } of isTakenByHead ? before : []) {
      if (turn !== undefined && !isIn(after, turn)) this.committed.set(turn, { time, commit });
    }
  }

  records(): TurnRecord[] {
    const head = this.journal.header.head ?? '';
    return [
      ...this.begun.values(),
      ...[...this.committed].map(([turn, { time, commit = head }]) => ({ turn, commit, time })),
    ];
  }

  private activityOf(author: string) {
    return participantNamed(this.state(), author)?.activity;
  }
}
