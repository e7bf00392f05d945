import type { Change, Version } from '../journal/entry';
import type { Journal } from '../journal/journal';
import { bytesOf, versionsOf } from '../journal/versions';
import { hasMergeConflict } from './attribution';

const VERSIONS_LOOKED_AT = 20;

/** Leaves out the changes that took nothing for good, or only what a program had written itself. */
export function withoutFalseAlarms(journal: Journal, changes: Change[]): Change[] {
  return changes.filter((change) => {
    if (change.losses.length === 0) return true;
    const versions = versionsOf(journal, change.path, VERSIONS_LOOKED_AT);
    const before = versions.find(({ number }) => number < change.version);
    // A hook such as lint-staged sets lines aside, and a peer may record before they are back.
    const isBack = before?.content !== undefined && before.content === versions[0]?.content;
    return !isBack && !isChurn(change, versions) && !endsConflict(journal, change, before);
  });
}

/** A watcher's output was an agent's only because it had appeared during a command. */
function isChurn({ author, losses }: Change, versions: Version[]): boolean {
  if (author !== undefined || losses.some(({ kind }) => kind !== 'replaced')) return false;
  const followsUnknown = ({ author, losses = [] }: Version) =>
    author !== undefined && losses.some((loss) => loss.author === undefined);
  return versions.some(followsUnknown) && versions.every(({ evidence }) => evidence !== 'observed');
}

/** The markers of a merge that the person began have no author. */
function endsConflict(journal: Journal, { losses }: Change, before: Version | undefined): boolean {
  if (losses.some(({ author }) => author !== undefined)) return false;
  return before !== undefined && hasMergeConflict(bytesOf(journal, before));
}
