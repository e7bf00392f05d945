import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type JsonObject, parseObject } from '../json';
import { readText } from './files';
import { transact } from './transaction';

/** Undefined when the file is missing or damaged. */
export function readSyncFile(folder: string, name: string): JsonObject | undefined {
  return parseObject(readText(join(folder, name)) ?? '');
}

/** Runs `change` under the folder's lock, and then stores the files that it wrote. */
export function changeSyncFiles<Result>(
  folder: string,
  change: (write: (name: string, value: object) => void) => Result,
): Promise<Result> {
  mkdirSync(folder, { recursive: true });
  return transact(join(folder, 'files.lock'), (transaction) =>
    change((name, value) => transaction.write(name, JSON.stringify(value))),
  );
}
