import { adopt } from './adopt';
import { sheetOf } from './content';
import type { Version } from './entry';
import type { Journal } from './journal';
import type { Sheet } from './sheet';
import { isOwnedBy, type Mark, ownerOf } from './slot';

/**
 * Gives changes that come back, as from a stash, the authors that they had before.
 * `versions` are the file's latest, newest first, and `content` is the id of its bytes now.
 */
export function regain(
  journal: Journal,
  sheet: Sheet,
  mark: Mark,
  { versions, content }: { versions: Version[]; content: string | undefined },
): Sheet {
  // An author who was seen to write something again owns it, unless it had been taken from another.
  const isSeen = mark.evidence === 'observed';
  const ended = versions.flatMap((version, at) => {
    const next = versions[at - 1];
    const mayReturn = next && version.sheet && (isSeen ? next.losses : next.cause !== 'undo');
    return mayReturn ? [{ version, isSetAside: !next.sheet }] : [];
  });
  const same = ended.find(({ version }) => version.content === content);
  if (same) return adopt(sheet, mark, sheetOf(journal, same.version));

  const setAside = isSeen ? undefined : ended.find(({ isSetAside }) => isSetAside);
  if (!setAside) return sheet;
  const donor = sheetOf(journal, setAside.version);
  const adopted = adopt(sheet, mark, donor);
  const marked = ({ slots }: Sheet) => slots.filter((slot) => isOwnedBy(slot, (by) => by === mark));
  const regained = marked(sheet).length - marked(adopted).length;
  // A line or two in common is chance.
  return regained * 2 > donor.slots.filter(ownerOf).length ? adopted : sheet;
}
