import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PairError } from '../errors';
import type { Repo } from '../repo/find';
import { OWNER_ONLY, readBytes, removeFile, unlessMissing, writeWhole } from './files';
import { createPairFolder, pairFolder } from './folder';

const FOLDER = 'attachments';

export function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

function folderOf(repo: Repo): string {
  const folder = join(pairFolder(repo), FOLDER);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new PairError('storage', `Cannot use ${folder}: it is a link or a file, not a folder.`);
  }
  return folder;
}

export async function writeAttachmentFile(
  repo: Repo,
  path: string,
  bytes: Uint8Array,
): Promise<void> {
  createPairFolder(repo);
  const folder = folderOf(repo);
  mkdirSync(folder, { recursive: true });
  writeWhole(join(folder, basename(path)), bytes, OWNER_ONLY);
}

export function readAttachmentFile(repo: Repo, path: string): Buffer | undefined {
  return readBytes(join(folderOf(repo), basename(path)));
}

/** Returns how many of them existed. */
export function removeAttachmentFiles(repo: Repo, paths: readonly string[]): number {
  const folder = folderOf(repo);
  const unwanted = new Set(paths.map((path) => basename(path)));
  const names = (unlessMissing(() => readdirSync(folder)) ?? []).filter((name) =>
    unwanted.has(name),
  );
  for (const name of names) removeFile(join(folder, name));
  return names.length;
}
