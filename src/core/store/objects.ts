import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { parseObject } from '../base/json';
import { OWNER_ONLY, removeFile, unlessMissing, writeWhole } from './files';
import { OBJECTS_FOLDER } from './journal-files';
import { hasPieces, LIST_SUFFIX, piecesOf, readPieces, writePieces } from './pieces';
import { addRow, filterRows, isRowFile, readRows, rowFileFor, valuesOf } from './rows';
import type { Transaction } from './transaction';

// The journal's objects. One appears whole or not at all, and never changes. A small one is a row, a
// long text is a list of pieces, and any other is a file. In a journal of format 1, all are files.

const LONGEST_ROW = 2048;
const LONGEST_PLAIN_TEXT = 256 * 1024;

/**
 * A row's value is the time of writing, the bytes as a JSON string, and this character. JSON escapes
 * it, so a row that ends in it was written completely.
 */
const ROW_END = '\r';

const objectsIn = (folder: string) => `${folder}/${OBJECTS_FOLDER}`;
const isComplete = (value: string) => value.endsWith(ROW_END);
const timeOf = (value: string) => Number.parseInt(value, 10);

function readRow(objects: string, id: string): Buffer | undefined {
  const value = valuesOf(objects, id).findLast(isComplete);
  const text = value && parseObject(`{"text":${value.slice(value.indexOf(' '))}}`)?.text;
  return typeof text === 'string' ? Buffer.from(text, 'latin1') : undefined;
}

export function readObject(folder: string, id: string): Buffer | undefined {
  const objects = objectsIn(folder);
  // A file of format 1 that was damaged has since been stored again in another way.
  return readRow(objects, id) ?? readPieces(objects, id) ?? readFile(join(objects, id));
}

function readFile(path: string): Buffer | undefined {
  // A missing object is common, and an error is slow to make.
  return existsSync(path) ? unlessMissing(() => readFileSync(path)) : undefined;
}

/** Compares the size too, since a power cut can leave an object empty. */
export function hasObject(folder: string, id: string, size: number): boolean {
  const objects = objectsIn(folder);
  if (size <= LONGEST_ROW && readRow(objects, id)?.length === size) return true;
  return hasFile(join(objects, id), size) || hasPieces(objects, id);
}

function hasFile(path: string, size: number): boolean {
  return statSync(path, { throwIfNoEntry: false })?.size === size;
}

/**
 * Gives about the number of bytes that it added. An object that is there already counts as written
 * now, since pruning keeps recent ones. That protects it until the index names it.
 */
export function writeObject(
  transaction: Transaction,
  folder: string,
  id: string,
  bytes: Buffer,
): number {
  if (bytes.length <= LONGEST_ROW) {
    const value = `${Date.now()} ${JSON.stringify(bytes.toString('latin1'))}${ROW_END}`;
    addRow(transaction, OBJECTS_FOLDER, id, value);
    return value.length;
  }
  const path = join(objectsIn(folder), id);
  if (hasFile(path, bytes.length)) {
    const now = new Date();
    utimesSync(path, now, now);
    return 0;
  }
  const isLongText = bytes.length > LONGEST_PLAIN_TEXT && !bytes.includes(0);
  if (isLongText) return writePieces(objectsIn(folder), id, bytes);
  writeWhole(path, bytes, OWNER_ONLY);
  return bytes.length;
}

export interface StoredObject {
  /** On disk, without its pieces. */
  size: number;
  /** Each is listed as an object too. */
  pieces: string[];
  /** It was written more than once as a row. */
  isRepeated?: boolean;
}

const idOfFile = (name: string) => name.replace(LIST_SUFFIX, '');

export function listObjects(folder: string): Map<string, StoredObject> {
  const objects = objectsIn(folder);
  const found = new Map<string, StoredObject>();
  const add = (id: string, size: number): StoredObject => {
    const object = found.get(id) ?? { size: 0, pieces: [] };
    found.set(id, object);
    object.size += size;
    return object;
  };
  for (const name of unlessMissing(() => readdirSync(objects)) ?? []) {
    const path = join(objects, name);
    if (isRowFile(name)) {
      for (const [id, values] of readRows(path)) {
        add(id, values.at(-1)?.length ?? 0).isRepeated = values.length > 1;
      }
      continue;
    }
    const id = idOfFile(name);
    const object = add(id, statSync(path, { throwIfNoEntry: false })?.size ?? 0);
    if (id !== name) object.pieces = piecesOf(objects, id)?.map(([piece]) => piece) ?? [];
  }
  return found;
}

/**
 * Removes the listed objects that are not needed, unless they were written since `time`. `change`
 * runs its argument under the journal's lock.
 */
export async function removeObjects(
  folder: string,
  listed: ReadonlyMap<string, StoredObject>,
  { needed, time }: { needed: ReadonlySet<string>; time: number },
  change: (body: (transaction: Transaction) => void) => Promise<void>,
): Promise<void> {
  const objects = objectsIn(folder);
  const isUnused = (id: string) => listed.has(id) && !needed.has(id);
  const names = unlessMissing(() => readdirSync(objects)) ?? [];
  for (const name of names.filter((each) => isUnused(idOfFile(each)))) {
    const written = statSync(join(objects, name), { throwIfNoEntry: false })?.mtimeMs;
    if (written !== undefined && written < time) removeFile(join(objects, name));
  }

  const toKeep = (id: string, values: readonly string[]) => {
    const last = values.findLast(isComplete);
    return last === undefined || (isUnused(id) && timeOf(last) < time) ? [] : [last];
  };
  const wasteful = [...listed].filter(([id, { isRepeated }]) => isRepeated || isUnused(id));
  const rowFiles = new Set(wasteful.map(([id]) => rowFileFor(id)));
  for (const name of names.filter((each) => rowFiles.has(each))) {
    await change((transaction) =>
      filterRows(transaction, folder, `${OBJECTS_FOLDER}/${name}`, toKeep),
    );
  }
}
