import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { idOf } from '../base/ids';
import { parseObject } from '../base/json';
import { groupBy } from '../base/lists';
import { unlessMissing } from '../store/files';
import { readRecords, VERSIONS_FOLDER } from '../store/journal-files';
import { addRow, filterRows, readRows, rowFileFor, rowFilesIn, valuesOf } from '../store/rows';
import type { Transaction } from '../store/transaction';
import { FORMAT_1_NAME, type Journal } from './journal';
import type { Version } from './records';

// Each version is a row whose key is its path, in JSON. Format 1 has a file for each path instead.

type Place = Pick<Journal, 'folder'>;

const keyOf = (path: string) => JSON.stringify(path);
const isFormat1 = ({ folder }: Place) => basename(folder) === FORMAT_1_NAME;

export function addVersion(transaction: Transaction, version: Version): void {
  const value = JSON.stringify({ ...version, path: undefined });
  addRow(transaction, VERSIONS_FOLDER, keyOf(version.path), value);
}

/** A file's recorded versions, newest first. */
export function versionsOf(journal: Place, path: string, most = Infinity): Version[] {
  const folder = `${journal.folder}/${VERSIONS_FOLDER}`;
  if (isFormat1(journal)) return readRecords<Version>(join(folder, idOf(path)), most);
  return parseVersions(path, valuesOf(folder, keyOf(path)), most);
}

function parseVersions(path: string, values: readonly string[], most: number): Version[] {
  const versions: Version[] = [];
  for (let at = values.length - 1; at >= 0 && versions.length < most; at--) {
    const stored = parseObject(values[at] as string);
    if (stored) versions.push(Object.assign(stored, { path }) as object as Version);
  }
  return versions;
}

/** The versions of every file that has any, each file's newest first. */
export function* versionsByFile(journal: Place, most = Infinity): Generator<Version[]> {
  const folder = join(journal.folder, VERSIONS_FOLDER);
  if (isFormat1(journal)) {
    for (const name of unlessMissing(() => readdirSync(folder)) ?? []) {
      yield readRecords<Version>(join(folder, name), most);
    }
    return;
  }
  for (const name of rowFilesIn(folder)) {
    for (const [key, values] of readRows(join(folder, name))) {
      const path = parseObject(`{"path":${key}}`)?.path;
      if (typeof path === 'string') yield parseVersions(path, values, most);
    }
  }
}

/** `change` runs its argument under the journal's lock, which is thus held for one file at a time. */
export async function dropVersions(
  { folder }: Place,
  versions: readonly Version[],
  change: (body: (transaction: Transaction) => void) => Promise<void>,
): Promise<void> {
  for (const [name, group] of groupBy(versions, ({ path }) => rowFileFor(keyOf(path)))) {
    const dropped = new Set(group.map(({ path, number }) => `${keyOf(path)} ${number}`));
    const toKeep = (key: string, values: readonly string[]) =>
      values.filter((value) => {
        const version = parseObject(value);
        return version && !dropped.has(`${key} ${version.number}`);
      });
    await change((transaction) =>
      filterRows(transaction, folder, `${VERSIONS_FOLDER}/${name}`, toKeep),
    );
  }
}
