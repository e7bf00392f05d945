import { hasRef } from '../../git/revisions';
import { type Arguments, optionReader } from '../model/options';
import { isResolved } from '../model/reading';
import type { GitCommand } from './command';
import { isElsewhere, isRevision, restorePaths } from './restoring';
import { forceTo, inTheWayOf, NO_DIFFERENCES } from './rewrite';

const SHARED = `f|force m|merge d|detach orphan= t|track? q|quiet guess progress conflict=
  recurse-submodules? overwrite-ignore ignore-other-worktrees`;

const readCheckout = optionReader(`${SHARED} b|create= B|force-create= l p|patch 2|ours 3|theirs
  overlay pathspec-from-file= pathspec-file-nul`);

const readSwitch = optionReader(`${SHARED} c|create= C|force-create= discard-changes`);

export async function checkout(git: GitCommand): Promise<void> {
  const args = readCheckout(git.args);
  const [first, ...others] = args.operands;
  const namesBranch = args.has('create', 'force-create', 'orphan', 'detach', 'track');
  const hasSource =
    first !== undefined &&
    (namesBranch ||
      (await isRevision(git, first, args.dashesAt)) ||
      (others.length === 0 && args.dashesAt === undefined && (await isOnRemote(git, first))));
  const paths = hasSource ? others : args.operands;
  if (paths.length === 0 && !args.has('patch', 'pathspec-from-file')) {
    // An unresolved word may as well name a file.
    if (!isResolved(first ?? '') && !namesBranch) git.noteUnknown();
    await switchTo(git, args, first);
    return;
  }

  const pathspec = git.pathspec(paths, args);
  if (!pathspec || namesBranch) return;
  const isOverlay = args.choice('overlay') ?? true;
  const source = hasSource ? first : undefined;
  await Promise.all([
    restorePaths(git, pathspec, { source, toIndex: hasSource, toWorktree: true, isOverlay }),
    git.noteHooks('post-checkout'),
  ]);
}

export async function switchBranch(git: GitCommand): Promise<void> {
  const args = readSwitch(git.args);
  const [first] = args.operands;
  if (first !== undefined || args.has('create', 'force-create', 'orphan', 'detach')) {
    await switchTo(git, args, first);
  }
}

function isOnRemote(git: GitCommand, name: string): Promise<boolean> | false {
  return /^\w[^*?[\0]*$/.test(name) && hasRef(git.repo, `refs/remotes/*/${name}`);
}

async function switchTo(git: GitCommand, args: Arguments, start = 'HEAD'): Promise<void> {
  const created = args.value('create') ?? args.value('force-create') ?? args.value('orphan');
  const [id, isTaken] = await Promise.all([
    git.resolve(start),
    args.has('create') && git.resolve(`refs/heads/${created}`),
    git.noteHooks('post-checkout'),
  ]);
  const isFound = id || start === 'HEAD' || git.mayAppear(start) || (await isOnRemote(git, start));
  if (!isFound || (isTaken && !git.state.hasNewRefs)) return;
  if (args.has('recurse-submodules')) git.noteUnknown();
  if (await carryChanges(git, args, id)) await moveTo(git, args, start, created);
}

async function moveTo(git: GitCommand, args: Arguments, start: string, created?: string) {
  const branch = await git.branch();
  const isSameBranch = isResolved(start) && (created ?? start) === branch;
  if (args.has('orphan')) git.moveHead('switch', created);
  else if (created === undefined) {
    if (args.has('detach')) git.moveHead('switch', start);
    else if (!isSameBranch && start !== 'HEAD')
      git.moveHead('switch', start, await isFresh(git, start));
  } else if (isSameBranch) {
    if (await isElsewhere(git, start)) git.moveHead('reset', start);
  } else git.moveHead((await isElsewhere(git, start)) ? 'switch' : 'new-branch', created, true);
}

/** Whether this is a branch at HEAD's commit, as `git branch x` leaves it, or one that the command made. */
async function isFresh(git: GitCommand, name: string): Promise<boolean> {
  if (!isResolved(name) || !/^\w/.test(name)) return false;
  const [tip, { head }] = await Promise.all([git.resolve(`refs/heads/${name}`), git.snapshot()]);
  return tip ? tip === head : Boolean(git.state.hasNewRefs) && !(await git.resolve(name));
}

/** What becomes of uncommitted files on the way to a commit. False when git would refuse. */
async function carryChanges(git: GitCommand, args: Arguments, id?: string): Promise<boolean> {
  const hasFiles = (await git.files()).length > 0;
  const target = id && hasFiles ? await git.differencesTo(id) : NO_DIFFERENCES;
  if (args.has('force', 'discard-changes')) {
    await forceTo(git, target);
    return true;
  }
  const inTheWay = await inTheWayOf(git, target);
  if (args.has('merge')) {
    for (const file of inTheWay) git.report(file.path, { action: 'set-aside' });
    return true;
  }
  // What was compared is out of date once another step has changed a file or a ref.
  if (!git.isForeseen || git.state.hasMoved || git.state.hasNewRefs) return true;
  // Git lets a switch pass where the staged content happens to be the target's.
  return inTheWay.every((file) => file.index === file.worktree);
}

const readBisect = optionReader('no-checkout term-old= term-new= term-good= term-bad=');

export async function bisect(git: GitCommand): Promise<void> {
  const args = readBisect(git.args);
  const [verb] = args.operands;
  const revisions = (args.dashesAt ?? args.operands.length) - 1;
  const isUnderWay = git.hasMarker('BISECT_START') || git.state.hasNewRefs;
  if (verb === 'start') git.state.hasNewRefs = true;
  if (verb === 'run') git.noteUnknown();
  const moves = verb === 'start' ? revisions > 1 : isUnderWay || verb === 'replay';
  if (moves && !args.has('no-checkout') && !git.hasMarker('BISECT_HEAD')) git.moveHead('switch');
}

const readBranch = optionReader('m|move M c|copy C d|delete D f|force r|remotes');

export async function branch(git: GitCommand): Promise<void> {
  git.state.hasNewRefs = true;
  const args = readBranch(git.args);
  const [name, newName] = args.operands;
  const { impact } = git.around;
  const removals = removedBy(args).map((name) => ({ repo: git.repo, name }));
  if (removals.length > 0) impact.branchRemovals = [...(impact.branchRemovals ?? []), ...removals];
  if (!args.has('move', 'M') || name === undefined) return;
  if (newName === undefined || name === (await git.branch())) {
    git.moveHead('new-branch', newName ?? name);
  }
}

function removedBy(args: Arguments): string[] {
  if (!args.has('force', 'D', 'M', 'C') || args.has('remotes')) return [];
  if (args.has('delete', 'D')) return args.operands;
  return args.has('move', 'M', 'copy', 'C') ? args.operands.slice(-1) : args.operands.slice(0, 1);
}

const readRefUpdate = optionReader('m= d|delete stdin');

export async function updateRef(git: GitCommand): Promise<void> {
  const [ref, value] = readRefUpdate(git.args).operands;
  if (ref !== undefined && value !== undefined) {
    const branch = await git.branch();
    const isSymbolic = git.step.subcommand === 'symbolic-ref';
    const isCurrent = ref === 'HEAD' || ref === `refs/heads/${branch}`;
    const moves = isSymbolic ? value !== `refs/heads/${branch}` : await isElsewhere(git, value);
    if (isCurrent && moves) git.moveHead(isSymbolic ? 'switch' : 'reset', value);
    git.state.hasNewRefs = true;
  }
}
