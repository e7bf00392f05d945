import { toPairError } from '../errors';
import { recordAndTell } from '../guard/record';
import type { Scope } from '../scope';
import { hasPairFolder } from '../store/folder';
import { whoIsCommitting } from './committing';
import type { Journal } from './journal';
import { recordChanges } from './record';

/** For a call that only reads. It answers where it cannot write, and sets up no new checkout. */
export async function currentJournal(scope: Scope, paths?: readonly string[]): Promise<Journal> {
  // The hooks of a commit may have set others' lines aside for a moment, which is no loss.
  if (hasPairFolder(scope.repo) && whoIsCommitting(scope.repo) === undefined) {
    try {
      return (await recordAndTell(scope, { paths })).journal;
    } catch (error) {
      if (toPairError(error).code !== 'storage') throw error;
    }
  }
  return (await recordChanges(scope, { paths, isDryRun: true })).journal;
}
