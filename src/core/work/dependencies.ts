import { constants, existsSync, promises as fs, readdirSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { relativeToRepo } from '../base/paths';
import type { Repo } from '../base/repo';
import { listIgnored } from '../git/ignored';
import { statAt } from '../journal/working-file';
import { isBinary } from '../ownership/lines';
import { isLockFile } from '../recording/generated';
import { readText } from '../store/files';

// Dependencies are copied, never linked: through a link, `npm ci` would empty the real folder, and
// a workspace's packages would resolve to the live checkout.

const DEPENDENCY =
  /(^|\/)(node_modules|\.?venv|vendor|bower_components|Pods|\.yarn(\/[^/]+)?|\.pnp\.[\w.]+)$/;
/** Installers write these last. */
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', 'bin'];
/** Launchers and Python's path files, which name the checkout by its absolute path. */
const NAMES_THE_CHECKOUT = /[\\/](\.?bin|Scripts)[\\/][^\\/]+$|\.pth$|__editable__[^\\/]*$/;
const LARGEST_LAUNCHER = 256 * 1024;

export function isDependency(path: string): boolean {
  return DEPENDENCY.test(path);
}

export async function findDependencies(repo: Repo): Promise<string[]> {
  const found = (await listIgnored(repo)).filter(isDependency);
  return found.filter((path) => !found.some((other) => path.startsWith(`${other}/`)));
}

/** Copies the dependency folders into `folder`, unless it has those of the same installation. */
export async function copyDependencies(repo: Repo, paths: string[], folder: string) {
  const stampFile = join(folder, '.git', 'pair-dependencies');
  const stamp = installationStamp(repo, paths);
  const isFresh = readText(stampFile) === stamp;
  await fs.rm(stampFile, { force: true });
  for (const path of paths) {
    const target = join(folder, path);
    // The folder of a package that only a peer has added is not there.
    if ((isFresh && existsSync(target)) || !existsSync(dirname(target))) continue;
    await fs.rm(target, { recursive: true, force: true });
    const source = join(repo.root, path);
    const stats = await fs.stat(source).catch(() => undefined);
    if (stats?.isDirectory()) await copyFolder(repo, folder, source, target);
    else if (stats) await fs.copyFile(source, target);
  }
  await fs.writeFile(stampFile, stamp);
}

function installationStamp(repo: Repo, paths: string[]): string {
  const stamped = paths.flatMap((path) => {
    const parent = posix.dirname(path);
    const lockFiles = readdirSync(join(repo.root, parent)).filter(isLockFile);
    return [
      ...lockFiles.map((name) => `${parent}/${name}`),
      ...INSTALL_RECORDS.map((name) => `${path}/${name}`),
      path,
    ];
  });
  return JSON.stringify(stamped.map((path) => [path, statAt(repo, path)?.mtimeMs]));
}

async function copyFolder(repo: Repo, scratch: string, source: string, target: string) {
  await fs.mkdir(target);
  const entries = await fs.readdir(source, { withFileTypes: true });
  const copies = entries.map(async (entry) => {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.isDirectory()) await copyFolder(repo, scratch, from, to);
    else if (entry.isSymbolicLink()) await copyLink(repo, scratch, from, to);
    else if (entry.isFile()) await copyFile(repo, scratch, from, to);
  });
  await Promise.all(copies);
}

/** A link into the checkout leads into the copy. One that leaves it leads where it did. */
async function copyLink(repo: Repo, scratch: string, from: string, to: string): Promise<void> {
  const text = await fs.readlink(from);
  const destination = resolve(dirname(from), text);
  const inside = relativeToRepo(repo, destination);
  const absolute = inside === undefined ? destination : join(scratch, inside);
  await fs.symlink(inside === undefined || isAbsolute(text) ? absolute : text, to, 'junction');
}

async function copyFile(repo: Repo, scratch: string, from: string, to: string): Promise<void> {
  await fs.copyFile(from, to, constants.COPYFILE_FICLONE);
  if (!NAMES_THE_CHECKOUT.test(from) || (await fs.stat(to)).size > LARGEST_LAUNCHER) return;
  const bytes = await fs.readFile(to);
  if (isBinary(bytes) || !bytes.includes(repo.root)) return;
  await fs.writeFile(to, redirected(bytes.toString(), repo.root, scratch));
}

/** The text with each mention of the checkout's folder turned to the copy. */
export function redirected(text: string, root: string, scratch: string): string {
  const [first = '', ...rest] = text.split(root);
  const isOtherName = (after: string) => /^[\w.-]/.test(after);
  return first + rest.map((after) => (isOtherName(after) ? root : scratch) + after).join('');
}
