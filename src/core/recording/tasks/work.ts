// A task's work: what its drivers changed while they had it in hand, committed or not, and with
// everyone else's changes taken out.
import { PairError } from '../../base/errors';
import { idOf } from '../../base/ids';
import { groupBy } from '../../base/lists';
import type { Scope } from '../../base/repo';
import { headStamp } from '../../git/head';
import { editsBetween } from '../../ownership/hunks';
import { isSameContent } from '../../ownership/sheet';
import { readFolds } from '../../state/folds/read';
import type { Move } from '../../state/folds/spans';
import type { Fingerprint } from '../../state/folds/step';
import { currentJournal } from '../record';
import { committedEdits } from './committed-edits';
import { type Shift, shiftsOf, type TaskFacts } from './drivers';
import { asWhole, replayed, type Sides, type TaskEdit } from './edit';
import { recordedEdits } from './recorded-edits';
import { Sources } from './sources';

export type { TaskFacts };

/** A file's time lags the clock by up to a tick. */
const CLOCK_LAG_MS = 50;

/** A file is listed again where the work goes on from lines that someone else had changed. */
export interface WorkFile extends Sides {
  path: string;
}

export interface TaskWork {
  files: WorkFile[];
  fingerprint: Fingerprint;
}

export class WorkReader {
  readonly sources: Sources;

  private readonly at: number;

  private constructor(sources: Sources, at: number) {
    this.sources = sources;

    this.at = at;
  }

  /** `handingIn` is a report that is about to be posted, which decides what the task holds. */
  static async open(scope: Scope, handingIn?: Pick<Move, 'task' | 'driver'>): Promise<WorkReader> {
    const at = scope.now() - CLOCK_LAG_MS;
    const journal = await currentJournal(scope);
    const { moves } = readFolds(scope.repo);
    const report: Move[] = handingIn
      ? [{ ...handingIn, kind: 'handed in', at: scope.now() + 1, head: headStamp(scope.repo) }]
      : [];
    return new WorkReader(new Sources(scope, journal, [...moves, ...report]), at);
  }

  async workOf(task: TaskFacts): Promise<TaskWork> {
    const edits = groupBy(await this.editsOf(task), ({ path }) => path);
    const files = [...edits.keys()].sort().flatMap((path) => netOf(path, edits.get(path) ?? []));
    const digest = digestOf(files);
    return { files, fingerprint: { patch: digest, content: digest, at: this.at } };
  }

  /** Whether the work differs from what it was. That needs no diff unless it was edited since. */
  async hasChanged(task: TaskFacts, { patch, at = 0 }: Fingerprint): Promise<boolean> {
    try {
      const isEdited = (await this.editsOf(task)).some(({ time }) => time > at);
      return isEdited && (await this.workOf(task)).fingerprint.patch !== patch;
    } catch (error) {
      // What a damaged journal cannot show, it cannot vouch for.
      if (error instanceof PairError && error.code === 'storage') return true;
      throw error;
    }
  }

  private async editsOf(task: TaskFacts): Promise<TaskEdit[]> {
    const { sources } = this;
    const shifts = shiftsOf(sources, task);
    const wasDriver = (author: string | undefined) => shifts.some((each) => each.isDriver(author));
    const editsIn = async (shift: Shift) => [
      ...recordedEdits(sources.journal, shift, wasDriver),
      ...(await committedEdits(sources, shift)),
    ];

    const edits: TaskEdit[][] = [];
    for (const shift of shifts) {
      const own = await editsIn(shift);
      // With neither hooks nor claims, nothing tells the driver's changes from those of nobody known.
      const isDriver = (author: string | undefined) =>
        author === undefined || shift.isDriver(author);
      edits.push(shift.hasHooks || own.length > 0 ? own : await editsIn({ ...shift, isDriver }));
    }
    return edits.flat();
  }
}

function netOf(path: string, edits: TaskEdit[]): WorkFile[] {
  const parts: Sides[] = [];
  for (const edit of edits.toSorted((a, b) => a.time - b.time)) {
    const [sides, last] = [edit.read(), parts.at(-1)];
    const merged = last && replayed(path, last.after, sides);
    if (last && merged?.isClean) last.after = merged.side;
    else parts.push({ ...sides });
  }
  return parts
    .map(({ before, after }) =>
      before.isWhole || after.isWhole
        ? { path, before: asWhole(before), after: asWhole(after) }
        : { path, before, after },
    )
    .filter(({ before, after }) => !isSameContent(before, after));
}

function digestOf(files: WorkFile[]): string {
  const changes = files.map(({ path, before, after }) => [
    path,
    after.mode,
    editsBetween(before.lines, after.lines),
  ]);
  return idOf(JSON.stringify(changes));
}
