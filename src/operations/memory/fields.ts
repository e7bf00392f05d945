import * as z from 'zod/mini';
import { KINDS } from '../../core/memory/kinds';
import { MEMORY_LIMITS } from '../../core/memory/limits';
import { toRepoPath } from '../../core/repo/paths';
import type { Context } from '../operation';

export const entryName = () => z.string().check(z.minLength(1), z.maxLength(1000));
export const entryTitle = () =>
  z.string().check(z.minLength(1), z.maxLength(MEMORY_LIMITS.titleLength));
export const entryText = () => z.string().check(z.maxLength(MEMORY_LIMITS.entryBytes));
export const entryKind = () => z.enum(KINDS);
export const entryPaths = () => z.array(z.string()).check(z.maxLength(MEMORY_LIMITS.pathsPerEntry));

export function storedPaths({ repo, cwd }: Context, typed: string[]): string[] {
  return [...new Set(typed.map((path) => toRepoPath(repo, cwd, path) || '.'))];
}
