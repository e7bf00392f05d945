import { posix } from 'node:path';
import type { Repo } from '../base/repo';
import type { Attributes } from '../git/attributes';
import { readConfig } from '../state/model/config';

const LOCK_FILES = new Set([
  ...['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'bun.lockb', 'go.sum'],
  ...['go.work.sum', 'packages.lock.json', 'Package.resolved', 'gradle.lockfile'],
  '.terraform.lock.hcl',
]);

export function isLockFile(path: string): boolean {
  return path.endsWith('.lock') || LOCK_FILES.has(posix.basename(path));
}

/** A test for lock files and generated files. */
export async function generatedTest(repo: Repo) {
  const patterns = readConfig(repo).config.generated.flatMap(asGlobs);
  const matches =
    patterns.length > 0 ? (await import('picomatch')).default(patterns, { dot: true }) : undefined;
  return (path: string, attributes: Attributes = {}): boolean => {
    const declared = attributes['linguist-generated'];
    if (declared !== undefined) return declared === 'set' || declared === 'true';
    return isLockFile(path) || (matches?.(path) ?? false);
  };
}

/** As in .gitignore, a name alone matches at any depth, and a folder covers what is in it. */
function asGlobs(pattern: string): string[] {
  const trimmed = pattern.replace(/\/$/, '');
  if (trimmed === '') return [];
  const glob = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  return [glob, `${glob}/**`];
}
