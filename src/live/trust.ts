import { delimiter } from 'node:path';
import { commonGitFolder } from '../core/git/folders';
import { TRUSTED_VARIABLE, trustOnly } from '../core/git/trust';
import { repoAround } from '../core/repo/find';
import { realPath } from '../core/repo/paths';

/**
 * The editor and the dashboard run git unasked, outside any sandbox, also in repositories that an
 * agent made. From now on git obeys only those around the folders that the person opened, and those
 * in which a host has started Pair. Nothing is remembered, so hooks gain no trust by it.
 */
export function trustOpened(folders: readonly string[]): void {
  trustOnly(undefined);
  const ofHosts = process.env[TRUSTED_VARIABLE];
  process.env[TRUSTED_VARIABLE] = [ofHosts, ...folders.flatMap(gitFolderAround)].join(delimiter);
}

function gitFolderAround(folder: string): string[] {
  try {
    const repo = repoAround(realPath(folder));
    return repo ? [realPath(commonGitFolder(repo))] : [];
  } catch {
    // A damaged repository must not fail the calls for the others.
    return [];
  }
}
