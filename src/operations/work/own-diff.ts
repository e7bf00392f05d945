import type { Diff } from '../../core/git/diff';
import { currentJournal } from '../../core/journal/current';
import { readState } from '../../core/state/update';
import { actingOn, authorsNamed } from '../../core/work/authors';
import { patchOf } from '../../core/work/patch';
import type { Context } from '../operation';
import { workPaths } from './fields';

/** The lines of the author `by`, or else the caller's, as a patch on HEAD. */
export async function readOwnDiff(context: Context, typed: string[], by?: string): Promise<Diff> {
  const authors =
    by === undefined ? actingOn(readState(context), context.caller, by).authors : authorsNamed(by);
  const paths = workPaths(context, typed);
  return patchOf(await currentJournal(context, paths), authors, paths);
}
