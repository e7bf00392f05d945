import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../limits';
import type { Repo } from './find';
import { toRepoPath } from './paths';

/** Undefined unless the path leads to a file of a sensible size inside the repository. */
export function readWorkingFile(repo: Repo, path: string): Buffer | undefined {
  try {
    const absolute = join(repo.root, toRepoPath(repo, repo.root, path));
    const stats = statSync(absolute);
    return stats.isFile() && stats.size <= LIMITS.stateFileBytes
      ? readFileSync(absolute)
      : undefined;
  } catch {
    return undefined;
  }
}
