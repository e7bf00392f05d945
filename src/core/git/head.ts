import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasErrno } from '../base/errors';
import type { Repo } from '../base/repo';
import { commonGitFolder, gitFolder } from './folders';
import { gitText } from './run';

const OBJECT_ID = /^[0-9a-f]{40,64}$/;
const MOST_HOPS = 5;

/**
 * A text that changes whenever HEAD does, read without running git. It is the commit's id, or empty
 * before the first commit. Only in a reftable repository is it something else.
 */
export function headStamp(repo: Repo): string {
  const own = gitFolder(repo);
  let value = readIfThere(join(own, 'HEAD'))?.trim() ?? '';
  const common = value.startsWith('ref: ') ? commonGitFolder(repo) : own;
  for (let hop = 0; hop < MOST_HOPS && value.startsWith('ref: '); hop++) {
    const ref = value.slice('ref: '.length);
    if (ref === 'refs/heads/.invalid') {
      return [own, common].map((at) => readIfThere(join(at, 'reftable', 'tables.list'))).join();
    }
    value = readIfThere(join(common, ref))?.trim() ?? packedRef(common, ref);
  }
  return value;
}

/** The branch that HEAD is on, read without running git. Undefined when detached, or with reftable. */
export function headBranch(repo: Repo): string | undefined {
  const value = readIfThere(join(gitFolder(repo), 'HEAD')) ?? '';
  return /^ref: refs\/heads\/([^.\s]\S*)/.exec(value)?.[1];
}

/** Whether a branch is known not to exist, without running git. With reftable, none is. */
export function lacksBranch(repo: Repo, name: string): boolean {
  const [common, ref] = [commonGitFolder(repo), `refs/heads/${name}`];
  if (readIfThere(join(common, ref)) !== undefined || packedRef(common, ref) !== '') return false;
  return !existsSync(join(common, 'reftable'));
}

/** When the list of stashes last changed, as far as git's files tell. */
export function lastStashed(repo: Repo): number | undefined {
  return statSync(join(commonGitFolder(repo), 'refs/stash'), { throwIfNoEntry: false })?.mtimeMs;
}

/** The commit that a stamp stands for. Empty before the first commit. */
export async function headAt(repo: Repo, stamp: string): Promise<string> {
  if (stamp === '' || isObjectId(stamp)) return stamp;
  return gitText(repo, ['rev-parse', '-q', '--verify', 'HEAD'], { allowExit: [1] });
}

export function isObjectId(text: string): boolean {
  return OBJECT_ID.test(text);
}

function packedRef(folder: string, ref: string): string {
  const packed = readIfThere(join(folder, 'packed-refs')) ?? '';
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? '' : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (hasErrno(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return undefined;
    throw error;
  }
}
