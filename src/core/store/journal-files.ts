import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isWriteDenied, PairError } from '../base/errors';
import { parseObject } from '../base/json';
import { unlessMissing } from './files';
import { readLog } from './log';
import { withUnchangingRows } from './rows';
import { type Transaction, transact } from './transaction';

export const INDEX_FILE = 'index';
export const LOSSES_FILE = 'losses.jsonl';
export const TURNS_FILE = 'turns.jsonl';
export const AUTHORS_FILE = 'authors.json';
export const OBJECTS_FOLDER = 'objects';
export const VERSIONS_FOLDER = 'versions';

/** Runs `body` under the journal's lock, and creates the journal's folder on first use. */
export async function transactJournal<Result>(
  folder: string,
  body: (transaction: Transaction) => Result,
  signal?: AbortSignal,
): Promise<Result> {
  try {
    if (!existsSync(join(folder, VERSIONS_FOLDER))) {
      // The files that it copies may be readable by their owner alone.
      mkdirSync(join(folder, OBJECTS_FOLDER), { recursive: true, mode: 0o700 });
      mkdirSync(join(folder, VERSIONS_FOLDER), { recursive: true });
    }
    const locked = (transaction: Transaction) => withUnchangingRows(() => body(transaction));
    return await transact(join(folder, 'lock'), locked, signal);
  } catch (error) {
    const isOurs = (error as NodeJS.ErrnoException).path?.startsWith(join(folder, '..'));
    if (!isOurs || !isWriteDenied(error)) throw error;
    throw new PairError(
      'storage',
      'The git folder is read-only here, as in a sandbox, so nothing was changed. The MCP tools pair_commit and pair_branch run outside it. Run other commands outside the sandbox.',
      { isReadOnly: true },
    );
  }
}

/** Copies all but the versions. The caller holds the lock of `source`. Objects never change, so the two may share them. */
export function copyJournal(source: string, target: string): void {
  mkdirSync(join(target, OBJECTS_FOLDER), { recursive: true, mode: 0o700 });
  for (const name of [INDEX_FILE, LOSSES_FILE, AUTHORS_FILE]) {
    unlessMissing(() => copyFileSync(join(source, name), join(target, name)));
  }
  for (const name of readdirSync(join(source, OBJECTS_FOLDER))) {
    const [from, to] = [join(source, OBJECTS_FOLDER, name), join(target, OBJECTS_FOLDER, name)];
    try {
      linkSync(from, to);
    } catch {
      // Not every file system has hard links.
      unlessMissing(() => copyFileSync(from, to));
    }
  }
}

/** The last records of a log, newest first. */
export function readRecords<Item>(path: string, most: number): Item[] {
  if (!existsSync(path)) return [];
  return readLog(path, (log) => {
    const records: Item[] = [];
    for (const { bytes } of log.backwards()) {
      const record = parseObject(bytes.toString());
      if (record && records.push(record as Item) >= most) break;
    }
    return records;
  });
}
