import type { Repo } from '../repo/find';
import { pathspecsFor } from './pathspecs';
import { gitFields } from './run';

/** Tools fill these, often before anyone has told git to ignore them. They are nobody's work. */
const INSTALLED_FOLDER = /(?<=^|\/)(node_modules|\.venv|__pycache__)(?=\/)/;

/** Those of the paths that lie in a tool's folder, unless HEAD has that folder. */
export async function findInstalled(repo: Repo, paths: readonly string[]): Promise<Set<string>> {
  const folders = new Set(paths.flatMap((path) => installedFolderOf(path) ?? []));
  if (folders.size === 0) return new Set();
  const args = [
    'ls-tree',
    '-r',
    '-d',
    '-z',
    '--name-only',
    'HEAD',
    '--',
    ...pathspecsFor([...folders]),
  ];
  for (const committed of await gitFields(repo, args, { allowExit: [128] }))
    folders.delete(committed);
  return new Set(paths.filter((path) => folders.has(installedFolderOf(path) ?? '')));
}

function installedFolderOf(path: string): string | undefined {
  const found = INSTALLED_FOLDER.exec(path);
  return found ? path.slice(0, found.index + found[0].length) : undefined;
}
