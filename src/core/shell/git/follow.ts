import { realPath } from '../../base/paths';
import { type Repo, repoAround } from '../../base/repo';
import type { GitStatus } from '../../git/status';
import { leadsToFolder } from '../model/disk';
import { SHELL_LIMITS } from '../model/limits';
import { type GitStep, isResolved, type PairStep, type ShellStep } from '../model/reading';
import { OverLimit } from '../model/shell';
import { CheckoutState } from './checkout-state';
import { clean, stash } from './clearing';
import { GitCommand, type Subcommand, type Surroundings } from './command';
import { apply, merge, pick, pull, rebase } from './merging';
import { followScript, submodule, worktree } from './nested';
import { followOtherIndex } from './other-index';
import { push } from './pushing';
import { checkoutIndex, readTree, reset, restore } from './restoring';
import { add, commit, mv, rm } from './staging';
import { bisect, branch, checkout, switchBranch, updateRef } from './switching';

const changesRefs: Subcommand = async (git) => {
  git.state.hasNewRefs = true;
};

const unforeseeable: Subcommand = async (git) => git.noteUnknown();

const SUBCOMMANDS = new Map<string, Subcommand>(
  Object.entries({
    add,
    stage: add,
    commit,
    rm,
    mv,
    reset,
    restore,
    checkout,
    switch: switchBranch,
    clean,
    stash,
    merge,
    pull,
    rebase,
    'cherry-pick': pick,
    revert: pick,
    am: pick,
    apply,
    bisect,
    branch,
    worktree,
    submodule,
    'read-tree': readTree,
    'checkout-index': checkoutIndex,
    'update-ref': updateRef,
    'symbolic-ref': updateRef,
    // It leaves changed files alone, so it removes no uncommitted work.
    'sparse-checkout': unforeseeable,
    fetch: changesRefs,
    remote: changesRefs,
    tag: changesRefs,
    push,
  }),
);

const ASK_BEFORE_STATUS = new Set(['commit', 'checkout', 'switch', 'reset', 'merge', 'rebase']);

/** Follows the git commands of one shell command, each on what those before it have left. */
export class GitEffects {
  private readonly checkouts = new Map<string, CheckoutState>();
  private readonly statuses = new Map<string, Promise<GitStatus>>();
  private readonly newRepos = new Set<string>();
  private readonly around: Surroundings;
  private stepsLeft: number = SHELL_LIMITS.gitSteps;

  constructor(around: Surroundings) {
    const statusOf = (repo: Repo) => {
      const status = this.statuses.get(repo.root) ?? around.statusOf(repo);
      this.statuses.set(repo.root, status);
      return status;
    };
    this.around = { ...around, statusOf };
  }

  async follow(step: ShellStep & GitStep): Promise<void> {
    if (--this.stepsLeft < 0) throw new OverLimit();
    const folder = realPath(step.folder);
    const repo = repoAround(folder);
    if (!repo || !leadsToFolder(folder) || this.isNewRepo(step, folder, repo)) {
      this.around.impact.unknowns.push(step.program);
      return;
    }
    // Started now, the status runs beside the small questions that come first. It fails where awaited.
    if (ASK_BEFORE_STATUS.has(step.subcommand)) this.around.statusOf(repo).catch(() => {});
    const git = new GitCommand({ ...step, folder }, this.stateOf(repo), this.around);
    if (step.indexFile !== undefined) await followOtherIndex(git, step.indexFile);
    else await (SUBCOMMANDS.get(step.subcommand) ?? followAlias)(git);
  }

  /** Pair rules on its own commands as they run. Here they only move HEAD for the later steps. */
  followPair({ folder, command, args, program, mayBeSkipped }: ShellStep & PairStep): void {
    const repo = repoAround(realPath(folder));
    if (!repo || args.some((arg) => /^(--dry-run|--help|-h)$/.test(arg))) return;
    const state = this.stateOf(repo);
    state.hasMoved = true;
    if (command === 'switch') state.ownBranch = args.find((arg) => !arg.startsWith('-'));
    if (command !== 'commit') return;
    const kind = args.includes('--amend') ? 'amend' : 'commit';
    const { ownBranch } = state;
    this.around.impact.headChanges.push({ repo, kind, program, mayBeSkipped, ownBranch });
  }

  /** After `git init` in a folder, later commands there no longer reach the repository around it. */
  private isNewRepo(step: GitStep, folder: string, repo: Repo): boolean {
    const isHere = step.args.every((arg) => arg === '.' || arg.startsWith('-'));
    if (step.subcommand === 'init' && isHere && folder !== repo.root) this.newRepos.add(folder);
    return this.newRepos.has(folder);
  }

  private stateOf(repo: Repo): CheckoutState {
    const state =
      this.checkouts.get(repo.root) ?? new CheckoutState(repo, () => this.around.statusOf(repo));
    this.checkouts.set(repo.root, state);
    return state;
  }
}

async function followAlias(git: GitCommand): Promise<void> {
  const { subcommand, folder } = git.step;
  const alias = await git.setting(`alias.${subcommand.toLowerCase()}`);
  if (alias === undefined || !isResolved(alias)) {
    git.noteUnknown();
    return;
  }
  const args = git.args.map((arg) => `'${arg.replaceAll("'", `'\\''`)}'`).join(' ');
  if (alias.startsWith('!')) await followScript(git, `${alias.slice(1)} ${args}`, git.repo.root);
  // No shell sees such an alias, so its globs reach git as they are.
  else
    await followScript(git, `git ${alias.replace(QUOTED_OR_SPECIAL, keptLiteral)} ${args}`, folder);
}

const QUOTED_OR_SPECIAL = /'[^']*'|"[^"]*"|[*?[(){}<>|&;$~#]/g;

function keptLiteral(text: string): string {
  return text.length === 1 ? `\\${text}` : text;
}
