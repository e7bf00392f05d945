import { coveredBy } from '../base/overlap';
import type { Scope } from '../base/repo';
import { sheetOf } from '../journal/versions';
import { type Mark, mapSlots, ownerOf, textOf, withText } from '../ownership/sheet';
import { recordAndTell } from '../recording/record';
import { type Caller, requirePerson } from '../state/model/participant';
import { type Rewrite, rewriteFiles } from './rewrite';

/** Makes the changes of unknown author at or under `paths` someone's. Gives the files. */
export async function assignUnknown(
  scope: Scope,
  caller: Caller,
  { paths, author }: { paths: readonly string[]; author: string },
): Promise<string[]> {
  requirePerson(caller, 'assign changes');
  const { journal } = await recordAndTell(scope, { paths });
  const isWanted = coveredBy(scope.repo, paths);
  const mark: Mark = { author, evidence: 'observed', time: scope.now() };

  const rewrites = journal.summaries().flatMap(({ path, shares }): Rewrite[] => {
    const isOpen = isWanted(path) && shares.some((share) => share.author === undefined);
    const entry = isOpen && journal.entry(path);
    if (!entry) return [];
    const assigned = mapSlots(sheetOf(journal, entry), (slot) => {
      const owner = ownerOf(slot);
      if (!owner || owner.author !== undefined) return slot;
      return withText({ ...slot, layers: slot.layers.slice(0, -1) }, textOf(slot), mark);
    });
    return [{ path, entry, taken: [], sign: () => assigned }];
  });
  await rewriteFiles(scope, rewrites, mark, 'assign');
  return rewrites.map(({ path }) => path);
}
