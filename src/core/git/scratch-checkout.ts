import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { idOf } from '../base/ids';
import { isRepoRoot, type Repo } from '../base/repo';
import { removeFile, unlessMissing } from '../store/files';
import { readSettings } from './config';
import { asVariables } from './confine';
import { commonGitFolder, gitFolder } from './folders';
import { HEADS } from './refs';
import { emptyTree } from './revisions';
import { gitEnvironment, gitText, runGit, WITHOUT_HOOKS } from './run';

/** What decides how files are checked out. Remotes and hooks stay behind. */
const CHECKOUT_SETTINGS = /^(filter\.|core\.(autocrlf|eol|symlinks)$)/;

/**
 * Makes `folder` a checkout of `head`, with its submodules, in a repository of its own that only
 * borrows objects. Ignored files and the `kept` paths stay, so a second call writes little.
 */
export async function checkOutInto(repo: Repo, head: string, folder: string, kept: string[] = []) {
  const scratch = { ...repo, root: folder };
  const common = commonGitFolder(repo);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, '.git', 'HEAD'))) {
    const format = await gitText(repo, ['rev-parse', '--show-object-format']);
    await runGit(scratch, ['init', '-q', '--template=', `--object-format=${format}`]);
  }
  mkdirSync(join(folder, '.git', 'info'), { recursive: true });
  writeFileSync(join(folder, '.git', 'objects', 'info', 'alternates'), join(common, 'objects'));
  for (const name of ['shallow', 'info/attributes', 'info/exclude']) {
    const content = unlessMissing(() => readFileSync(join(common, name)));
    if (content) writeFileSync(join(folder, '.git', name), content);
  }

  const settings = (await readSettings(repo)).filter(([key]) => CHECKOUT_SETTINGS.test(key));
  const env = asVariables(gitEnvironment(), [...settings, ['lfs.storage', join(common, 'lfs')]]);
  const checkout =
    head === ''
      ? ['read-tree', '--reset', '-u', await emptyTree(repo)]
      : ['checkout', '-q', '--force', '--detach', '--no-recurse-submodules', head];
  await runGit(scratch, [...WITHOUT_HOOKS, ...checkout], { env });
  await runGit(scratch, ['clean', '-ffdq', ...kept.flatMap((path) => ['-e', `/${path}`])]);

  if (!existsSync(join(folder, '.gitmodules'))) return;
  const listing = await gitText(scratch, ['ls-files', '-z', '--stage']);
  for (const [, oid = '', path = ''] of listing.matchAll(/(?:^|\0)160000 (\w+) 0\t([^\0]+)/g)) {
    const root = join(repo.root, path);
    if (isRepoRoot(root)) await checkOutInto({ ...repo, root }, oid, join(folder, path));
  }
}

/**
 * Makes `folder` a worktree whose HEAD is `branch`, with `tree` in its index and its files. Git is
 * not told of it, so the branch does not count as checked out. A second call writes only what differs.
 */
export async function checkOutAsBranch(repo: Repo, branch: string, tree: string, folder: string) {
  const own = join(gitFolder(repo), 'pair', 'checkouts', idOf(folder));
  for (const each of [own, folder]) mkdirSync(each, { recursive: true });
  writeFileSync(join(own, 'commondir'), commonGitFolder(repo));
  writeFileSync(join(own, 'HEAD'), `ref: ${HEADS}${branch}\n`);
  // The caller has this folder to itself, so a lock here was left by a process that was killed.
  removeFile(join(own, 'index.lock'));
  writeFileSync(join(folder, '.git'), `gitdir: ${own}\n`);
  const scratch = { ...repo, root: folder };
  const reading = ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree];
  await runGit(scratch, [...WITHOUT_HOOKS, ...reading]);
  await runGit(scratch, ['clean', '-ffdq']);
  return scratch;
}
