import { posix, resolve } from 'node:path';
import { realPath, relativeToRepo, toRepoPath } from '../core/base/paths';
import { statAt } from '../core/journal/working-file';
import type { Context } from './operation';

/** The repo path of a typed one. To git a link is a file of its own, so the last is not followed. */
export function workPath({ repo, cwd }: Context, typed: string): string {
  const { dir, base } = posix.parse(typed.replaceAll('\\', '/'));
  if (['', '.', '..'].includes(base) || typed.endsWith('/') || typed.includes('\0')) {
    return toRepoPath(repo, cwd, typed);
  }
  const folder = relativeToRepo(repo, realPath(resolve(cwd, dir)));
  const path = folder === undefined ? undefined : posix.join(folder, base);
  return path && statAt(repo, path)?.isSymbolicLink() ? path : toRepoPath(repo, cwd, typed);
}

/** No path means the whole tree. */
export function workPaths(context: Context, typed: readonly string[] = []): string[] {
  return typed.length > 0 ? typed.map((path) => workPath(context, path)) : [''];
}

export function turnNamed(typed: string | undefined): number | 'last' | undefined {
  return typed === undefined || typed === 'last' ? typed : Number(typed);
}
