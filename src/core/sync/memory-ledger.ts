import { join } from 'node:path';
import type { MemoryFolders } from '../memory/folders';
import { changeSyncFiles, readSyncFile } from '../store/transaction';

const LEDGER_FILE = 'ledger.json';

/** A version vector: how many edits by each person a version of an entry includes. */
export type Edits = [person: string, count: number][];

/** What sync last saw of an entry. */
export interface Noted {
  version: string;
  edits: Edits;
  /** It was made here, and is in no history yet. */
  isUnsent?: boolean;
}

export type Ledger = Map<string, Noted>;

/** Worktrees share their memory, so they share this too. */
const folderOf = ({ common }: MemoryFolders) => join(common, 'memory-sync');

export function readLedger(folders: MemoryFolders): Ledger {
  return new Map(Object.entries(readSyncFile(folderOf(folders), LEDGER_FILE) ?? {})) as Ledger;
}

/** Stores these entries' notes, and leaves the others as they are now. */
export function writeLedger(folders: MemoryFolders, changes: Ledger): Promise<void> {
  return changeSyncFiles(folderOf(folders), (write) =>
    write(LEDGER_FILE, Object.fromEntries([...readLedger(folders), ...changes])),
  );
}

export function includesEdits(edits: Edits, others: Edits): boolean {
  const counts = new Map(edits);
  return others.every(([person, count]) => (counts.get(person) ?? 0) >= count);
}

export function mergedEdits(edits: Edits, others: Edits): Edits {
  const counts = new Map(edits);
  for (const [person, count] of others)
    counts.set(person, Math.max(count, counts.get(person) ?? 0));
  return [...counts];
}

export function withEditBy(person: string, edits: Edits = []): Edits {
  return mergedEdits(edits, [[person, (new Map(edits).get(person) ?? 0) + 1]]);
}
