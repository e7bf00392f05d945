import {
  chmodSync,
  cpSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { hasErrno, PairError } from '../base/errors';
import { EXECUTABLE_MODE, LINK_MODE } from '../base/modes';
import { parentsOf } from '../base/overlap';
import { isInternal } from '../base/paths';
import { word } from '../base/safe-text';
import { createFile, removeFile, replaceWith } from './files';

/** A file with git's mode. A link's bytes are its target. */
export interface FileImage {
  mode: string;
  bytes: Buffer;
  /** The most that the file may allow, for content that not everyone could read. */
  permissions?: number;
}

/** Refuses a path at which a file could not be put without touching something else. */
function checkPuttable(root: string, path: string): void {
  const refusal = (why: string) => new PairError('bad-path', `Cannot write ${word(path)}: ${why}.`);
  if (isInternal(path)) throw refusal('it belongs to git or Pair');
  for (const folder of parentsOf(path).reverse()) {
    const stats = lstatSync(join(root, folder), { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) throw refusal(`${word(folder)} is not a folder`);
  }
  if (lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory()) {
    throw refusal('a folder is in its place');
  }
}

interface PutOptions {
  /** Asked at the last moment. */
  isStillWanted?(): boolean;
  /** Where to prepare the file, if that is on the same file system. By default, beside its place. */
  stagingPath?: string;
}

/**
 * Replaces or deletes a file in one step, as a checkout would. It never writes through a link.
 * Gives false when it was no longer wanted.
 */
export function putFile(
  root: string,
  path: string,
  image: FileImage | undefined,
  { isStillWanted = (): boolean => true, stagingPath }: PutOptions = {},
): boolean {
  checkPuttable(root, path);
  const target = join(root, path);
  if (!image) {
    if (!isStillWanted()) return false;
    removeFile(target);
    removeEmptyParents(root, path);
    return true;
  }
  mkdirSync(dirname(target), { recursive: true });
  const stage = (staged: string) => {
    removeFile(staged);
    if (image.mode === LINK_MODE) symlinkSync(image.bytes, staged);
    else stageFile(staged, target, image);
    return isStillWanted();
  };
  try {
    return replaceWith(target, stage, stagingPath);
  } catch (error) {
    if (hasErrno(error, 'EXDEV')) return replaceWith(target, stage);
    throw error;
  }
}

/** Puts a file that was prepared elsewhere in its place, unless that was done already. */
export function moveFileIn(root: string, path: string, prepared: string): void {
  const stats = lstatSync(prepared, { throwIfNoEntry: false });
  if (!stats) return;
  checkPuttable(root, path);
  const target = join(root, path);
  const old = lstatSync(target, { throwIfNoEntry: false });
  // What others could not read stays that way.
  if (old?.isFile() && stats.isFile()) chmodSync(prepared, stats.mode & (old.mode | 0o711));
  mkdirSync(dirname(target), { recursive: true });
  try {
    renameSync(prepared, target);
  } catch (error) {
    if (!hasErrno(error, 'EXDEV')) throw error;
    replaceWith(target, (staged) => {
      cpSync(prepared, staged, { verbatimSymlinks: true });
      return true;
    });
  }
}

function stageFile(staged: string, target: string, image: FileImage): void {
  const old = lstatSync(target, { throwIfNoEntry: false });
  const permissions = old?.isFile() ? old.mode & (image.permissions ?? 0o666) : image.permissions;
  createFile(staged, image.bytes, permissions);
  const plain = (permissions ?? lstatSync(staged).mode) & 0o666;
  // Whoever may read an executable file may run it.
  chmodSync(staged, image.mode === EXECUTABLE_MODE ? plain | ((plain & 0o444) >> 2) : plain);
}

function removeEmptyParents(root: string, path: string): void {
  try {
    for (const folder of parentsOf(path)) rmdirSync(join(root, folder));
  } catch {
    // It holds something else.
  }
}

/** Replaces one of the user's files whole or not at all, and keeps its mode. */
export function writeUserFile(path: string, content: string | Uint8Array): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  replaceWith(path, (staged) => {
    createFile(staged, content, mode);
    if (mode !== undefined) chmodSync(staged, mode);
    return true;
  });
}
