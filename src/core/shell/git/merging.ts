import { join, posix } from 'node:path';
import { previewPatch } from '../../git/previews';
import { mergeBase } from '../../git/revisions';
import { type Arguments, optionReader } from '../model/options';
import { isResolved } from '../model/reading';
import { isStaged } from './checkout-state';
import type { GitCommand } from './command';
import { autostash, dropStaged, forceTo, inTheWayOf, NO_DIFFERENCES } from './rewrite';
import { commitFiles } from './staging';

// Git refuses to merge over uncommitted work, unless it is told to stash it. What a merge writes to
// other files, conflicts included, is not worked out: its effect is noted as unknown.

const SHARED = `abort continue skip quit autostash s|strategy= X|strategy-option= S|gpg-sign?
  cleanup= q|quiet v|verbose`;

const readMerge = optionReader(`${SHARED} ff ff-only squash commit m|message= F|file= into-name=`);
const readPull = optionReader(`${SHARED} ff ff-only squash r|rebase? dry-run all depth= j|jobs?`);
const readRebase = optionReader(`${SHARED} onto= root i|interactive x|exec= f|force-rebase no-ff
  autosquash edit-todo show-current-patch empty= whitespace= C= r|rebase-merges? keep-base`);
const readPick = optionReader(`${SHARED} n|no-commit m|mainline= show-current-patch?`);

type Relation = 'contained' | 'ahead' | 'diverged' | 'unknown';

/** How a revision stands to HEAD. Undefined when git would not know it. */
async function relationOf(git: GitCommand, revision: string): Promise<Relation | undefined> {
  const [id, { head }] = await Promise.all([git.resolve(revision), git.snapshot()]);
  if (git.state.hasMoved) return 'unknown';
  if (id === undefined) return git.mayAppear(revision) ? 'unknown' : undefined;
  const base = head === undefined || id === head ? head : await mergeBase(git.repo, head, id);
  // A fetch adds commits to the revision, which then still holds HEAD if it did before.
  if (git.state.hasNewRefs) return base === head ? 'ahead' : 'unknown';
  if (base === id) return 'contained';
  return base === head ? 'ahead' : 'diverged';
}

async function stashes(git: GitCommand, args: Arguments, key: string): Promise<boolean> {
  return args.choice('autostash') ?? git.isOn(key);
}

/** Follows `--abort` and its like. False when the command starts something new. */
async function resumes(git: GitCommand, args: Arguments, markers: string[]): Promise<boolean> {
  if (!args.has('abort', 'skip', 'continue', 'quit', 'edit-todo', 'show-current-patch'))
    return false;
  if (!git.hasMarker(...markers)) {
    // An earlier step may have started it, which git does only when no staged work is in the way.
    if (git.state.hasMoved) git.noteUnknown();
    return true;
  }
  const isRebase = git.step.subcommand === 'rebase';
  if (args.has('abort', 'skip')) await (isRebase ? forceTo : dropStaged)(git, NO_DIFFERENCES);
  else if (args.has('continue')) {
    const files = await git.files();
    if (files.some((file) => file.isConflicted)) return true;
    commitFiles(git, files);
  } else return true;
  git.noteUnknown();
  // The start of the rebase was ruled on already. Refusing its end would leave everyone in
  // mid-rebase, so it counts as a plain commit.
  if (isRebase || !args.has('abort')) git.moveHead('commit');
  return true;
}

export async function merge(git: GitCommand): Promise<void> {
  const args = readMerge(git.args);
  if (await resumes(git, args, ['MERGE_HEAD'])) return;
  const [revision = '@{upstream}'] = args.operands;
  const [relation, isStashing] = await Promise.all([
    args.operands.length > 1 ? 'diverged' : relationOf(git, revision),
    stashes(git, args, 'merge.autostash'),
  ]);
  if (!relation || relation === 'contained') return;
  if (relation === 'diverged' && args.has('ff-only')) return;

  const isForward = relation === 'ahead' && args.choice('ff') !== false && !args.has('squash');
  if (isStashing) await autostash(git);
  else if (isForward && (await isBlocked(git, revision))) return;
  await git.noteHooks('post-merge');
  if (isForward || args.has('ff-only')) git.moveHead('fast-forward', revision);
  else {
    git.noteUnknown();
    if (!args.has('squash')) git.moveHead('commit', revision);
  }
}

async function isBlocked(git: GitCommand, revision: string): Promise<boolean> {
  const id = (await git.files()).length > 0 && (await git.resolve(revision));
  return !!id && (await inTheWayOf(git, await git.differencesTo(id))).length > 0;
}

export async function pull(git: GitCommand): Promise<void> {
  const args = readPull(git.args);
  if (args.has('dry-run')) return;
  git.state.hasNewRefs = true;
  const [{ branch, upstream }] = await Promise.all([git.snapshot(), git.noteHooks('post-merge')]);
  const branchKey = `branch.${branch?.toLowerCase()}.rebase`;
  const rebaseKey = (await git.setting(branchKey)) === undefined ? 'pull.rebase' : branchKey;
  const asked = args.value('rebase') === 'false' ? false : args.choice('rebase');
  const isRebase = asked ?? (await git.isOn(rebaseKey));
  const hasOwnSetting = (await git.setting('pull.autostash')) !== undefined;
  const stashKey = `${isRebase ? 'rebase' : 'merge'}.autostash`;

  if (await stashes(git, args, hasOwnSetting ? 'pull.autostash' : stashKey)) await autostash(git);
  else if (isRebase && (await git.isTooDirtyToRebase())) return;

  const source = args.operands.join('/');
  const isFromUpstream = args.operands.length < 2 || source === upstream?.name;
  const isOnlyBehind = isFromUpstream && upstream?.ahead === 0 && !git.state.hasMoved;
  if (args.has('ff-only') || (isOnlyBehind && args.choice('ff') !== false && !args.has('squash'))) {
    git.moveHead('fast-forward');
  } else {
    git.noteUnknown();
    git.moveHead(isRebase ? 'rebase' : 'commit');
  }
}

export async function rebase(git: GitCommand): Promise<void> {
  const args = readRebase(git.args);
  if (await resumes(git, args, ['rebase-merge', 'rebase-apply'])) return;
  const [onto = '@{upstream}', other] = args.operands;
  const [relation, isStashing, branch] = await Promise.all([
    args.has('root') ? 'diverged' : relationOf(git, onto),
    stashes(git, args, 'rebase.autostash'),
    git.branch(),
  ]);
  if (!relation) return;
  if (isStashing) await autostash(git);
  else if (await git.isTooDirtyToRebase()) return;

  const isPlain =
    !args.has('onto', 'interactive', 'exec', 'force-rebase', 'no-ff', 'autosquash') &&
    (other ?? branch) === branch;
  if (isPlain && relation === 'contained') return;
  await git.noteHooks('pre-rebase', 'post-checkout');
  if (isPlain && relation === 'ahead') git.moveHead('fast-forward', onto);
  else {
    git.noteUnknown();
    git.moveHead('rebase', onto);
  }
}

/** `cherry-pick`, `revert` and `am`, which add commits of their own. */
export async function pick(git: GitCommand): Promise<void> {
  const args = readPick(git.args);
  const isMail = git.step.subcommand === 'am';
  const markers = isMail ? ['rebase-apply'] : ['CHERRY_PICK_HEAD', 'REVERT_HEAD', 'sequencer'];
  if (await resumes(git, args, markers)) return;
  const commits = isMail || !args.has('no-commit');
  if (commits && (await git.files()).some(isStaged)) return;
  git.noteUnknown();
  if (commits) git.moveHead('commit');
}

const readApply = optionReader(`check stat numstat summary apply cached index 3|3way R|reverse
  reject p= C= directory= include= exclude= whitespace= unsafe-paths`);

export async function apply(git: GitCommand): Promise<void> {
  const args = readApply(git.args);
  if (args.has('check', 'stat', 'numstat', 'summary') && !args.has('apply')) return;
  // A patch may hold only the agent's own hunks. A later commit is judged by the index.
  if (args.has('cached') && !git.leadsToCommit) return;
  const options = ['p', 'directory', 'include', 'exclude'].flatMap((name) =>
    args.values(name).map((value) => (name === 'p' ? `-p${value}` : `--${name}=${value}`)),
  );
  if (args.has('reverse')) options.push('--reverse');
  for (const name of args.operands.length > 0 ? args.operands : ['-']) {
    const patch = git.around.files.bytes(
      name === '-' ? git.step.input : { file: git.pathOf(name) },
    );
    const paths =
      patch &&
      options.every(isResolved) &&
      (await previewPatch(git.repo, git.step.folder, options, patch));
    // Git's list leaves out the old name of a renamed file, and the files that hold rejected hunks.
    if (!paths || args.has('reject') || patch.includes('\nrename from ')) git.noteUnknown();
    if (paths) await reportPatched(git, args, paths, patch);
  }
}

async function reportPatched(git: GitCommand, args: Arguments, paths: string[], patch: Buffer) {
  if (args.has('cached')) {
    for (const path of paths) git.report(path, { action: 'stage' });
    return;
  }
  const patches = (await import('../files/patches')).filePatchesIn(patch, args.has('reverse'));
  const byName = new Map(
    patches.map(({ name, rewrite }) => [name.replace(/^[^/]*\//, ''), rewrite]),
  );
  for (const path of paths) {
    const rewrite = byName.get(path) ?? byName.get(posix.relative(git.prefix, path));
    const content = rewrite && git.around.files.rewritten(join(git.repo.root, path), rewrite);
    git.report(path, { action: 'edit', content });
  }
}
