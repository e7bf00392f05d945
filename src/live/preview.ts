import * as z from 'zod/mini';
import { currentJournal } from '../core/recording/record';
import { readState } from '../core/state/update';
import {
  type Selection,
  selectionFor,
  summariesIn,
  unconfirmedIn,
  unlessByTiming,
} from '../core/work/selection';
import { parseInput } from '../operations/input';
import { type Context, participantName, pathList, turnName } from '../operations/operation';
import { turnNamed, workPaths } from '../operations/work-paths';
import { LIVE_LIMITS } from './limits';

const CHOICE = z.strictObject({
  by: participantName(),
  turn: z.optional(turnName()),
  paths: z.optional(pathList()),
});

/** The changes that the person has chosen, as `diff`, `commit` and `undo` take them. */
export type Choice = z.infer<typeof CHOICE>;

export interface SomePaths {
  count: number;
  /** The first of them. */
  listed: string[];
}

export interface Doubtful extends SomePaths {
  /** The choice has no other changes. */
  isAll: boolean;
}

export interface Preview {
  files: SomePaths;
  /** The files with changes that were not observed to be their author's. */
  inferred: Doubtful;
  /** Those of them with changes that are credited by timing alone. */
  timed: Doubtful;
}

/** What a choice holds, so that the person is asked before anything is committed or undone. */
export async function preview(context: Context, choice: Choice): Promise<Preview> {
  const { by, turn, paths } = parseInput(CHOICE, choice) as Choice;
  const request = { by, turn: turnNamed(turn), paths: workPaths(context, paths) };
  const journal = await currentJournal(context, request.paths);
  const selection = selectionFor(journal, readState(context), context.caller, request);
  const leftOutBy = (takesInferred: Selection['takesInferred']) => {
    const narrowed = { ...selection, takesInferred };
    const paths = unconfirmedIn(journal, narrowed);
    const isAll = paths.length > 0 && summariesIn(journal, narrowed).length === 0;
    return { ...somePaths(paths), isAll };
  };
  return {
    files: somePaths(summariesIn(journal, selection).map(({ path }) => path)),
    inferred: leftOutBy(() => false),
    timed: leftOutBy(unlessByTiming(() => false)),
  };
}

function somePaths(paths: string[]): SomePaths {
  return { count: paths.length, listed: paths.sort().slice(0, LIVE_LIMITS.previewedFiles) };
}
