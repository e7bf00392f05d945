import { PairError } from '../base/errors';
import { idOf } from '../base/ids';
import { word } from '../base/safe-text';
import type { Journal } from '../journal/journal';
import type { OpenLoss } from '../journal/lost-work';
import { madeBy } from '../journal/queries';
import type { JournalEntry, Version } from '../journal/records';
import { cleanSheetOf, keptBytes, sheetOf } from '../journal/versions';
import { historyOfSheet } from '../ownership/changes';
import { withoutDamage } from '../ownership/recover';
import { lossesIn, sheetOfHistory } from '../ownership/revise';
import { baseOf, contentOf, isSameContent, type Mark } from '../ownership/sheet';
import { sheetLike } from '../ownership/trace';
import { hasSameBase, nextContentFor, nextSheet } from '../recording/next-sheet';
import type { FileImage } from '../store/user-files';
import { imageOf, type Rewrite } from './rewrite';

// How one file is given back a loss or a version. Choosing which is left to `restore.ts`.

/** Brings back the lost work, and keeps later changes. */
export async function recoverLoss(journal: Journal, loss: OpenLoss, mark: Mark): Promise<Rewrite> {
  const { lost, repaired, isWhole } = loss;
  const entry = writableEntry(journal, lost.path);
  const isAsLost = isWhole || isSameContent(repaired, contentOf(sheetOf(journal, lost)));
  const image = isAsLost ? imageOfVersion(journal, lost) : await imageOf(journal, entry, repaired);
  const rewrite = rewriteTo(journal, entry, image, lost, mark);
  const history = historyOfSheet(sheetOf(journal, entry));
  const amended = isAsLost
    ? undefined
    : withoutDamage(history, loss.damaging, madeBy(loss.losers), repaired);
  return amended ? { ...rewrite, sheet: sheetOfHistory(amended) } : rewrite;
}

/** Makes the file exactly this version again. Undefined when it is that already. */
export function recoverVersion(
  journal: Journal,
  version: Version,
  mark: Mark,
): Rewrite | undefined {
  const entry = writableEntry(journal, version.path);
  const { mode } = contentOf(sheetOf(journal, entry));
  if (entry.content === version.content && mode === version.mode) return undefined;
  return rewriteTo(journal, entry, imageOfVersion(journal, version), version, mark);
}

function imageOfVersion(journal: Journal, version: Version): FileImage | undefined {
  const { mode, permissions } = version;
  const bytes = keptBytes(journal, version);
  return mode && bytes ? { mode, bytes, ...(permissions && { permissions }) } : undefined;
}

/** The image's changes get the authors that they have now, or that they had in `source`. */
function rewriteTo(
  journal: Journal,
  entry: JournalEntry,
  image: FileImage | undefined,
  source: Version,
  mark: Mark,
): Rewrite {
  const next = nextContentFor(journal, entry, image ?? {}, (bytes) => idOf(bytes ?? ''));
  const { content, isWhole } = next;
  const [current, earlier] = [sheetOf(journal, entry), sheetOf(journal, source)];
  const clean = cleanSheetOf(journal, { ...entry, isWhole });
  const isAsEarlier =
    hasSameBase(entry.basis, source.basis) &&
    isWhole === earlier.isWhole &&
    isSameContent(content, contentOf(earlier));
  const sheet = isAsEarlier
    ? earlier
    : sheetLike([clean, current, earlier], baseOf(clean), { mark, content });
  const losses = lossesIn(nextSheet(journal, entry, next, mark).taken);
  return { entry, image, sheet, losses, isDeliberate: true };
}

function writableEntry(journal: Journal, path: string): JournalEntry {
  const entry = journal.entry(path);
  const refusal = (why: string) => new PairError('refused', `${word(path)} ${why}.`);
  if (!entry) throw refusal('is not a file');
  if (entry.basis.isIgnored) {
    throw refusal('is ignored by git or installed by a tool, and Pair never writes there');
  }
  if (journal.summary(path)?.isOverLimit) {
    throw refusal('is too large to record, so it could not be brought back. Move it away first');
  }
  return entry;
}
