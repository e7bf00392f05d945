import { join } from 'node:path';
import { toPairError } from '../base/errors';
import { count, someOf } from '../base/format';
import type { Repo } from '../base/repo';
import { INDEX_FILE } from '../store/journal-files';
import { type Journal, readJournal } from './journal';
import { countDamagedRows } from './rows';
import { isDamaged, sheetOf } from './versions';

/** What is wrong with the stored journal, a sentence for each fault. */
export function findDamage(repo: Repo): string[] {
  try {
    const journal = readJournal(repo);
    const rows = countDamagedRows(join(journal.folder, INDEX_FILE));
    const paths = journal.changedPaths().filter((path) => !isReadable(journal, path));
    return [
      rows > 0 &&
        `The index in ${journal.folder} has ${count(rows, 'damaged row')}, so some changes may have lost their authors.`,
      paths.length > 0 &&
        `The journal in ${journal.folder} is damaged for ${someOf(paths)}. The files are unharmed, but their authors may be lost.`,
    ].filter((fault) => fault !== false);
  } catch (error) {
    return [toPairError(error).message];
  }
}

function isReadable(journal: Journal, path: string): boolean {
  const entry = journal.entry(path);
  if (!entry || isDamaged(journal, entry.basis)) return false;
  return sheetOf(journal, entry).changes.length > 0;
}
