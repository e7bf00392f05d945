import { join } from 'node:path';
import { coveredBy } from '../repo/overlap';
import { listStored, readRecords, VERSIONS_FOLDER } from '../store/journal-files';
import type { Version } from './entry';
import type { Journal } from './journal';
import { versionsOf } from './versions';

/** The newest versions of a file, or of all files under a folder, newest first. */
export function historyOf(journal: Journal, path: string, most: number): Version[] {
  const own = versionsOf(journal, path, most);
  if (own.length > 0) return own;

  const isWanted = coveredBy(journal.repo, [path]);
  const folder = join(journal.folder, VERSIONS_FOLDER);
  const versions: Version[] = [];
  let files = 0;
  for (const { name } of listStored(folder).sort((a, b) => b.time - a.time)) {
    const found = readRecords<Version>(join(folder, name), most);
    if (!found[0] || !isWanted(found[0].path)) continue;
    for (const version of found) versions.push(version);
    if (++files === most) break;
  }
  return versions.sort((a, b) => b.time - a.time).slice(0, most);
}
