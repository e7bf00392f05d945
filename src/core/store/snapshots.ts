import { existsSync, lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { randomId } from '../base/ids';
import { isString, parseObject } from '../base/json';
import { isInternal, looksLikeRepoPath } from '../base/paths';
import type { Repo } from '../base/repo';
import { createFile, OWNER_ONLY, readBytes, removeFile } from './files';
import { PAIR_FOLDER } from './folders';
import { readLog } from './log';

// In `.pair/`, because a sandboxed agent can write there. Each file is written once: a line of
// JSON, then the content.

export interface SnapshotHeader {
  path: string;
  /** When the snapshot was taken, and when the file had last changed. */
  taken: number;
  changed: number;
  /** It was taken as a claim began, so its content is not the new holder's work. */
  isAtClaim: boolean;
  head: string;
  /** Absent when there was no file. */
  mode?: string;
  size: number;
}

export interface Snapshot extends SnapshotHeader {
  file: string;
}

function snapshotFolder(repo: Repo): string {
  return join(repo.root, PAIR_FOLDER, 'snapshots');
}

function listSnapshotFiles(repo: Repo): string[] {
  const folder = snapshotFolder(repo);
  if (!existsSync(folder) || !lstatSync(folder).isDirectory()) return [];
  return readdirSync(folder).map((name) => `${folder}/${name}`);
}

export function writeSnapshot(repo: Repo, header: SnapshotHeader, bytes?: Buffer): void {
  const folder = snapshotFolder(repo);
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats) mkdirSync(folder, { recursive: true, mode: 0o700 });
  else if (!stats.isDirectory()) return;
  const opening = Buffer.from(`${JSON.stringify(header)}\n`);
  const name = `${Math.floor(header.taken)}-${randomId()}-${header.size}`;
  createFile(`${folder}/${name}`, bytes ? Buffer.concat([opening, bytes]) : opening, OWNER_ONLY);
}

/** The oldest snapshots that must go to meet the limits. Each name holds its time and size. */
export function surplusSnapshotFiles(repo: Repo, most: { files: number; bytes: number }): string[] {
  let bytes = 0;
  return listSnapshotFiles(repo)
    .sort()
    .reverse()
    .filter((file, rank) => {
      bytes += Number(file.slice(file.lastIndexOf('-') + 1)) || 0;
      return rank >= most.files || bytes > most.bytes;
    });
}

/** Oldest first, and without the `known` ones. */
export function readSnapshots(repo: Repo, known: readonly Snapshot[] = []): Snapshot[] {
  const skipped = new Set(known.map(({ file }) => file));
  return listSnapshotFiles(repo)
    .filter((file) => !skipped.has(file) && lstatSync(file, { throwIfNoEntry: false })?.isFile())
    .flatMap((file) => {
      const [line] = readLog(file, (log) => [log.forwards(0).next().value]);
      const header = line && parseObject(line.bytes.toString());
      const path = header?.path;
      const isUsable = isString(path) && looksLikeRepoPath(path) && !isInternal(path);
      return isUsable && isString(header?.head) ? [{ ...header, file } as Snapshot] : [];
    })
    .sort((a, b) => a.taken - b.taken);
}

/** Undefined when the snapshot is gone or torn. */
export function snapshotBytes({ file, size }: Snapshot): Buffer | undefined {
  const stored = readBytes(file);
  const bytes = stored?.subarray(stored.indexOf('\n') + 1);
  return bytes?.length === size ? bytes : undefined;
}

export function removeSnapshot({ file }: Snapshot): void {
  removeFile(file);
}
