import { mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Repo } from '../base/repo';
import { OWNER_ONLY, readBytes, removeFile, unlessMissing, writeWhole } from './files';
import { createPairFolder, pairFolder, plainFolder } from './folders';

const FOLDER = 'attachments';

function folderOf(repo: Repo): string {
  return plainFolder(join(pairFolder(repo), FOLDER));
}

export function writeAttachmentFile(repo: Repo, path: string, bytes: Uint8Array): void {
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
