import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { coveredBy } from '../../base/overlap';
import type { Repo, Scope } from '../../base/repo';
import { type CommitSettings, runCommitHook, writeTree } from '../../git/commit';
import { asVariables } from '../../git/confine';
import { gitFolder } from '../../git/folders';
import { listIgnored } from '../../git/ignored';
import { gitEnvironment } from '../../git/run';
import { checkOutAsBranch } from '../../git/scratch-checkout';
import { treeChanges } from '../../git/trees';
import { runEachHook } from '../commit-hooks';
import { isDependency } from '../dependencies';
import { withScratchTree } from '../scratch-folder';
import type { Entries } from '../shared-index';

// Hooks ask which branch is checked out, and hide or rewrite files while they run. Those of a commit
// to a branch therefore get a checkout of their own, whose HEAD is that branch.

const LOCAL_SETTINGS = /(^|\/)(\.env[^/]*|\.husky\/_)$/;

interface Hooked {
  branch: string;
  tree: string;
  settings: CommitSettings;
}

/** Runs the hooks that come before the commit. Gives its message, and the files that they staged. */
export function runBranchHooks(scope: Scope, hooked: Hooked, message: string) {
  return inOwnCheckout(scope, hooked, async (repo, env, linked) => {
    const messageFile = join(gitFolder(repo), 'COMMIT_EDITMSG');
    const run = { hooks: hooked.settings.hooks, env, messageFile, message };
    await runEachHook({ ...scope, repo }, run);
    const changes = await treeChanges(repo, hooked.tree, await writeTree(repo, {}));
    const isLinked = coveredBy(repo, linked);
    const staged: Entries = new Map([...changes].filter(([path]) => !isLinked(path)));
    return { message: run.message, staged };
  });
}

export async function runBranchHookAfter(scope: Scope, hooked: Hooked): Promise<void> {
  if (!hooked.settings.hooks.has('post-commit')) return;
  await inOwnCheckout(scope, hooked, (repo, env) =>
    runCommitHook(repo, 'post-commit', [], { env }),
  );
}

function inOwnCheckout<Result>(
  { repo }: Scope,
  { branch, tree, settings }: Hooked,
  use: (repo: Repo, env: Record<string, string>, linked: string[]) => Promise<Result>,
): Promise<Result> {
  return withScratchTree(repo, '.hooks', async (folder) => {
    const [own, ignored] = await Promise.all([
      checkOutAsBranch(repo, branch, tree, folder),
      listIgnored(repo),
    ]);
    const linked = ignored.filter((path) => isDependency(path) || LOCAL_SETTINGS.test(path));
    for (const path of linked) {
      const link = join(folder, path);
      mkdirSync(dirname(link), { recursive: true });
      if (!existsSync(link)) symlinkSync(join(repo.root, path), link, 'junction');
    }
    return use(own, asVariables(gitEnvironment(), [['core.hooksPath', settings.folder]]), linked);
  });
}
