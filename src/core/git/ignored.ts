import type { Repo } from '../base/repo';
import { gitFields, pathspecsFor } from './run';

/** Those of the paths that git ignores. */
export async function findIgnored(repo: Repo, paths: readonly string[]): Promise<Set<string>> {
  // The index, which is slow to load, matters only for a file that was added in spite of a pattern.
  const matching = await checkIgnore(repo, paths, ['--no-index']);
  return new Set(await checkIgnore(repo, matching, []));
}

async function checkIgnore(repo: Repo, paths: readonly string[], flags: string[]) {
  if (paths.length === 0) return [];
  // This command takes names as they are, but refuses to be told so. `./` disarms a leading colon.
  const args = ['--no-literal-pathspecs', 'check-ignore', '-z', '--stdin', ...flags];
  const input = paths.map((path) => `./${path}`).join('\0');
  const ignored = await gitFields(repo, args, { input, allowExit: [1] });
  return ignored.map((path) => path.slice('./'.length));
}

/** The ignored files and folders, without what is inside those folders. */
export async function listIgnored(repo: Repo): Promise<string[]> {
  const flags = ['-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const paths = await gitFields(repo, ['ls-files', ...flags]);
  return paths.map((path) => path.replace(/\/$/, ''));
}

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
