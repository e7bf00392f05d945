import { join, relative, sep } from 'node:path';
import { realPath } from '../core/repo/paths';
import { asOperand, shellWord } from '../core/text/safe';
import type { Context } from './operation';

/** A command that works in the caller's shell. */
export function suggestCommand(context: Context, args: string[]): string {
  return ['pair', ...args, ...context.commonFlags].map(shellWord).join(' ');
}

/** A repo path as the caller would type it. */
export function asTyped(context: Context, path: string): string {
  const typed = relative(realPath(context.cwd), join(context.repo.root, path)).replaceAll(sep, '/');
  return asOperand(typed);
}
