import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRepoRoot, type Repo } from '../base/repo';
import { unlessMissing } from '../store/files';
import { readSettings } from './config';
import { asVariables } from './confine';
import { commonGitFolder } from './folders';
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
