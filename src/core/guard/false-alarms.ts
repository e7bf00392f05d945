import type { Change, Version } from '../journal/entry';
import type { Journal } from '../journal/journal';
import { bytesOf, versionsOf } from '../journal/versions';
import { hasMergeConflict } from './attribution';

const VERSIONS_LOOKED_AT = 20;

/** Leaves out the changes that took only what a program had written by itself. */
export function withoutFalseAlarms(journal: Journal, changes: Change[]): Change[] {
  return changes.filter((change) => {
    if (change.losses.length === 0) return true;
    return !isChurn(journal, change) && !endsConflict(journal, change);
  });
}

/** A watcher's output was an agent's only because it had appeared during a command. */
function isChurn(journal: Journal, { author, losses, path }: Change): boolean {
  if (author !== undefined || losses.some(({ kind }) => kind !== 'replaced')) return false;
  const versions = versionsOf(journal, path, VERSIONS_LOOKED_AT);
  const followsUnknown = ({ author, losses = [] }: Version) =>
    author !== undefined && losses.some((loss) => loss.author === undefined);
  return versions.some(followsUnknown) && versions.every(({ evidence }) => evidence !== 'observed');
}

/** The markers of a merge that the person began have no author. */
function endsConflict(journal: Journal, { losses, path, version }: Change): boolean {
  if (losses.some(({ author }) => author !== undefined)) return false;
  const before = versionsOf(journal, path, VERSIONS_LOOKED_AT).find(
    ({ number }) => number < version,
  );
  return before !== undefined && hasMergeConflict(bytesOf(journal, before));
}
