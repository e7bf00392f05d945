import { readFileSync, writeFileSync } from 'node:fs';
import { PairError } from '../base/errors';
import { mention, someOf } from '../base/format';
import type { Scope } from '../base/repo';
import { framed } from '../base/safe-text';
import { type CommitHook, runCommitHook, withOwnIndex, writeTree } from '../git/commit';
import { treeChanges } from '../git/trees';
import type { Journal } from '../journal/journal';
import { losersIn } from '../journal/lost-work';
import { sheetsOfBlobs, UNSEEN } from '../journal/staged';
import { versionsOf } from '../journal/versions';
import { everythingIn } from '../ownership/revise';
import { recordChanges } from '../recording/record';
import { recoverAll } from './restore';
import { type Authors, showAuthor } from './selection';
import type { Entries } from './shared-index';

const OUTPUT_LENGTH = 4000;

/** What git's hooks need of a commit that is being made. They may change its message. */
export interface HookRun {
  hooks: Set<CommitHook>;
  env: Record<string, string>;
  messageFile: string;
  message: string;
}

/** A commit to HEAD. Its hooks run in the shared checkout, and may change its tree and entries. */
export interface Pending extends Pick<HookRun, 'hooks' | 'message'> {
  /** As it was before any hook ran. */
  journal: Journal;
  authors: Authors;
  tree: string;
  entries: Entries;
}

/** Runs the hooks that come before a commit, in the scope's checkout. Refuses if one fails. */
export async function runEachHook(
  { repo, signal }: Scope,
  run: HookRun,
  afterEach?: (hook: CommitHook) => Promise<void>,
): Promise<void> {
  const { hooks, env, messageFile } = run;
  const steps: [CommitHook, string[]][] = [
    ['pre-commit', []],
    ['prepare-commit-msg', [messageFile, 'message']],
    ['commit-msg', [messageFile]],
  ];
  for (const [hook, args] of steps.filter(([name]) => hooks.has(name))) {
    if (args.length > 0) writeFileSync(messageFile, run.message);
    const { hasPassed, output } = await runCommitHook(repo, hook, args, { env, signal });
    if (!hasPassed) throw hookFailure(hook, output);
    if (args.length > 0) run.message = readFileSync(messageFile, 'utf8');
    await afterEach?.(hook);
  }
}

/** Also refuses if a hook stages another's lines. */
export async function runHooksBefore(scope: Scope, pending: Pending): Promise<void> {
  if (pending.hooks.size === 0) return;
  try {
    await withOwnIndex(scope.repo, pending.tree, async (env, messageFile) => {
      const run = { ...pending, env, messageFile };
      await runEachHook(scope, run, (hook) => acceptStaged(scope, pending, hook, env));
      pending.message = run.message;
    });
  } finally {
    await repairDamage({ ...scope, signal: undefined }, pending);
  }
}

export async function runHookAfter(scope: Scope, pending: Pending): Promise<void> {
  if (!pending.hooks.has('post-commit')) return;
  await runCommitHook(scope.repo, 'post-commit', [], {});
  await repairDamage(scope, pending);
}

function hookFailure(hook: CommitHook, output: string): PairError {
  const shown = output === '' ? '' : `\n${framed(output.slice(-OUTPUT_LENGTH))}`;
  return new PairError('refused', `Nothing was committed: the ${hook} hook failed.${shown}`);
}

async function acceptStaged(
  scope: Scope,
  pending: Pending,
  hook: CommitHook,
  env: HookRun['env'],
): Promise<void> {
  const tree = await writeTree(scope.repo, env);
  if (tree === pending.tree) return;
  const changes = await treeChanges(scope.repo, pending.tree, tree);
  for (const { path, entry, sheet } of await sheetsOfBlobs(pending.journal, changes)) {
    const foreign = everythingIn(sheet).find(
      ({ owner }) => owner !== UNSEEN && !pending.authors.includes(owner.author),
    );
    if (!foreign || entry.basis.isGenerated) continue;
    throw new PairError(
      'refused',
      `Nothing was committed: the ${hook} hook staged changes by ${showAuthor(foreign.owner.author)} in ${mention(path)}. Commit other paths, or wait until those changes are committed.`,
    );
  }
  pending.tree = tree;
  pending.entries = new Map([...pending.entries, ...changes]);
}

/** Hooks such as lint-staged set unstaged work aside, and do not always bring it back. */
async function repairDamage(scope: Scope, { journal, authors, entries }: Pending): Promise<void> {
  const [author] = authors;
  const { changes: own } = await recordChanges(scope, {
    paths: [...entries.keys()],
    attribute: () => (author === undefined ? undefined : { author, evidence: 'inferred' }),
  });
  const { changes: others } = await recordChanges(scope, { paths: journal.changedPaths() });
  const damagingVersions = [
    ...own,
    ...others.filter((change) => [undefined, author].includes(change.author)),
  ]
    .flatMap(({ path }) => versionsOf(journal, path, 1))
    .filter((version) => losersIn(version, undefined).length > 0);
  if (damagingVersions.length === 0) return;
  await recoverAll(scope, damagingVersions, { time: scope.now() });
  const paths = someOf(damagingVersions.map(({ path }) => path));
  scope.warn(`A git hook discarded uncommitted work in ${paths}. Pair put it back.`);
}
