import { join, relative, sep } from 'node:path';
import { realPath, relativeToRepo } from '../core/base/paths';
import { findRepo, type Repo, resolveFolder } from '../core/base/repo';
import { asOperand, shellWord } from '../core/base/safe-text';
import { type Caller, THE_PERSON } from '../core/state/model/participant';
import type { Context } from './operation';

export interface Location {
  repo: Repo;
  cwd: string;
}

/**
 * The repository for a call made in `cwd`. Like `git -C`, a named folder also becomes the start of
 * relative paths. PAIR_REPO does so only for a caller that stands outside it.
 */
export function locate(cwd: string, named: string | undefined, env: NodeJS.ProcessEnv): Location {
  const folder = resolveFolder(named || env.PAIR_REPO || '.', cwd);
  const repo = findRepo(folder);
  const staysPut = !named && (folder === cwd || relativeToRepo(repo, realPath(cwd)) !== undefined);
  return { repo, cwd: staysPut ? cwd : folder };
}

/** The context of the editor and the dashboard, where the person is the one who acts. */
export function personContext(repo: Repo, warn: Context['warn'], signal?: AbortSignal): Context {
  return createContext({ repo, cwd: repo.root }, THE_PERSON, { surface: 'ui', warn, signal });
}

export function createContext(
  location: Location,
  caller: Caller,
  rest: Pick<Context, 'surface' | 'warn' | 'signal'> &
    Partial<Pick<Context, 'isJson' | 'commonFlags' | 'patienceMs' | 'afterReply'>>,
): Context {
  const afterReply: Context['afterReply'] = (task) => void task().catch(() => {});
  return {
    ...location,
    caller,
    now: Date.now,
    commonFlags: [],
    patienceMs: 0,
    afterReply,
    ...rest,
  };
}

/** A command that works in the caller's shell. */
export function suggestCommand(context: Context, args: string[]): string {
  return ['pair', ...args, ...context.commonFlags].map(shellWord).join(' ');
}

/** A repo path as the caller would type it. */
export function asTyped(context: Context, path: string): string {
  const typed = relative(realPath(context.cwd), join(context.repo.root, path)).replaceAll(sep, '/');
  return asOperand(typed);
}
