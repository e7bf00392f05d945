import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PairError } from '../base/errors';
import { parentsOf, pathKey } from '../base/overlap';
import { isInternal, toRepoPath } from '../base/paths';
import { isRepoRoot, type Repo } from '../base/repo';
import { shellWord, word } from '../base/safe-text';

/** The repo paths for a claim, each once. Refuses what a claim could not protect. */
export function claimablePaths(repo: Repo, cwd: string, typed: readonly string[]): string[] {
  const byKey = new Map<string, string>();
  for (const each of typed) {
    const path = toRepoPath(repo, cwd, each);
    checkClaimable(repo, path);
    byKey.set(pathKey(repo, path), path);
  }
  return [...byKey.values()];
}

function checkClaimable(repo: Repo, path: string): void {
  const refusal = (message: string) => new PairError('bad-path', message);
  if (path === '') {
    throw refusal('The whole repository cannot be claimed. Name the files or folders you need.');
  }
  if (isInternal(path))
    throw refusal(`${word(path)} belongs to git or Pair, and is never claimed.`);
  if (path.includes('*') && !existsSync(join(repo.root, path))) {
    throw refusal(`${word(path)} is a pattern. Claim files or folders by name.`);
  }

  // Each file has one set of claims, or it could be granted once in each repository.
  if (isRepoRoot(join(repo.root, path))) {
    throw refusal(
      `${word(path)} is a nested repository, which has its own claims. Claim files or folders inside it.`,
    );
  }
  const nested = parentsOf(path).find((folder) => isRepoRoot(join(repo.root, folder)));
  if (nested === undefined) return;
  const command = `pair claim --repo ${shellWord(join(repo.root, nested))} ${shellWord(join(repo.root, path))}`;
  throw refusal(
    `${word(path)} is in a nested repository, which has its own claims. Run: ${command}`,
  );
}
