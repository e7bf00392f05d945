import { join } from 'node:path';
import { readRecords, VERSIONS_FOLDER } from '../store/journal-files';
import { cleaned, sheetOf } from './content';
import type { Recorded, Version } from './entry';
import type { Journal } from './journal';
import { toBytes } from './lines';
import { idOf } from './object-id';
import { contentOf } from './sheet';

/** The file's log, relative to the journal's folder. */
export function versionLog(path: string): string {
  return `${VERSIONS_FOLDER}/${idOf(path)}`;
}

/** A file's recorded versions, newest first. */
export function versionsOf(journal: Journal, path: string, most = Infinity): Version[] {
  return readRecords<Version>(join(journal.folder, versionLog(path)), most);
}

/** The exact bytes. Undefined for a deleted or over-limit file, or one that is no longer kept. */
export function bytesOf(journal: Journal, recorded: Recorded): Buffer | undefined {
  if (recorded.content === undefined) return undefined;
  const stored = journal.object(recorded.content);
  if (stored || recorded.isWhole) return stored;
  const bytes = toBytes(contentOf(sheetOf(journal, recorded)).lines);
  return idOf(bytes) === recorded.content ? bytes : undefined;
}

/** Whether the sheet alone gives these bytes back, so that they need no object of their own. */
export function followsFromSheet(bytes: Buffer, { basis, isWhole }: Recorded): boolean {
  return !isWhole && cleaned(bytes, basis).length === bytes.length;
}
