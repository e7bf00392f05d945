import { existsSync, renameSync, rmSync } from 'node:fs';
import { PairError } from '../base/errors';
import { randomId } from '../base/ids';
import type { Scope } from '../base/repo';
import { turnSharesOf } from '../ownership/changes';
import { sharesOf } from '../ownership/sheet';
import { copyJournal, transactJournal } from '../store/journal-files';
import type { Transaction } from '../store/transaction';
import { folderToRead, Journal, journalFolder } from './journal';
import { addVersion, versionsByFile } from './version-logs';
import { sheetOf } from './versions';

/** Runs `body` under the journal's lock. Every write goes through here. */
export async function changeJournal<Result>(
  scope: Scope,
  body: (transaction: Transaction) => Result,
): Promise<Result> {
  const [stored, folder] = [folderToRead(scope.repo), journalFolder(scope.repo)];
  if (stored !== folder) await migrate(scope, stored, folder);
  return transactJournal(folder, body, scope.signal);
}

/**
 * Makes the current format from format 1, beside it and in one step. The old folder is left as it
 * is, since a server of that release may still be writing there.
 */
async function migrate({ repo }: Scope, old: string, folder: string): Promise<void> {
  const staging = `${folder}.${randomId()}`;
  try {
    const logs = await transactJournal(old, () => {
      copyJournal(old, staging);
      return [...versionsByFile({ folder: old })];
    });
    await transactJournal(staging, (transaction) => {
      for (const version of logs.flatMap((log) => log.toReversed()))
        addVersion(transaction, version);
      const journal = new Journal(repo, staging);
      for (const path of journal.changedPaths()) addTurns(journal, path);
      journal.save(transaction);
    });
    renameSync(staging, folder);
  } catch (error) {
    // Another process may have been quicker.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function addTurns(journal: Journal, path: string): void {
  const [entry, summary] = [journal.entry(path), journal.summary(path)];
  if (!entry || !summary) return;
  try {
    const sheet = sheetOf(journal, entry);
    if (sheet.changes.length === 0) return;
    journal.set(path, entry, { ...summary, shares: sharesOf(sheet), turns: turnSharesOf(sheet) });
  } catch (error) {
    // A damaged copy of HEAD's file is mended by the next recording.
    if (!(error instanceof PairError)) throw error;
  }
}
