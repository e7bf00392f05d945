import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { quickHash } from '../base/ids';
import { relativeToRepo } from '../base/paths';
import { type Repo, repoAround } from '../base/repo';
import { readGitStatus } from '../git/status';
import { watchOf } from '../git/watches';
import { digestOfPath } from '../recording/authors';
import type {
  BranchRemoval,
  Effect,
  HeadChange,
  Impact,
  Push,
  StashUse,
  StateChange,
} from '../shell/model/effects';
import { isWithin } from '../shell/model/places';
import type { Reading } from '../shell/model/reading';
import type { CallInFlight } from '../state/model/participant';
import { hasPairFolder } from '../store/folders';
import { impactOfEdits } from './edits';
import type { ToolCall } from './events';

/** A call with more targets is treated as one that may change anything. */
const MOST_PATHS = 200;
/** What these write may come from a stash or a commit, and so be the lines of others. */
const MAY_BRING_BACK = /^git (?!(mv|rm)$)/;

/** What a call would do in one checkout. */
export interface CheckoutPlan {
  repo: Repo;
  effects: Effect[];
  headChanges: HeadChange[];
  pushes: Push[];
  stashUses: StashUse[];
  branchRemovals?: BranchRemoval[];
  /** Some part of it may change any file. */
  isUnknown: boolean;
  /** The repo paths that such a part probably writes. */
  likelyTargets: string[];
  /** The deletions of whole repositories inside it in which Pair is not in use. */
  nestedRemovals: Effect[];
  /** It commits, and a hook of the repository runs first. */
  runsCommitHook: boolean;
}

export interface Plan {
  /** The session's own, and the others that it touches in which Pair is in use. */
  checkouts: CheckoutPlan[];
  stateChanges: StateChange[];
  /** The subcommands of Pair that it runs. */
  pairCommands: string[];
  signals: Reading['signals'];
  runsInBackground: boolean;
}

/** Undefined for a call that only reads. */
export async function planCall(call: ToolCall, cwd: string): Promise<Plan | undefined> {
  if (call.type !== 'shell') {
    const impact = impactOfEdits(call.edits);
    if (call.type === 'other') impact.unknowns.push(call.tool);
    return toPlan(impact, cwd, {
      pairCommands: [],
      signals: [],
      likelyTargets: call.type === 'other' ? call.likelyTargets : [],
      runsInBackground: false,
    });
  }
  const read = call.isPowerShell
    ? (await import('../shell/powershell/read')).readPowerShell
    : (await import('../shell/bash/read')).readCommand;
  const place = { cwd, home: homedir() };
  let reading = read(call.command, place);
  if (reading.isReadOnly) return undefined;
  if (reading.questions.size > 0) {
    const { withAnswers } = await import('../shell/answers');
    reading = await withAnswers(reading, (answers) => read(call.command, { ...place, answers }));
  }
  const statusOf = (repo: Repo) =>
    watchOf(repo)?.read() ?? readGitStatus(repo, { untracked: 'all' });
  const impact = await (await import('../shell/impact')).impactOf(reading, { statusOf });
  if (call.isFolderUnsure) impact.unknowns.push('its folder');
  const runsInBackground = reading.runsInBackground || (call.isBackground ?? false);
  return toPlan(impact, cwd, { ...reading, runsInBackground });
}

function toPlan(
  impact: Impact,
  cwd: string,
  reading: Pick<Reading, 'pairCommands' | 'signals' | 'likelyTargets' | 'runsInBackground'>,
): Plan {
  const { pairCommands, signals, likelyTargets, runsInBackground } = reading;
  const home = repoAround(cwd);
  const unknownIn =
    impact.unknowns.length > 0 ? [...(home ? [home] : []), ...(impact.unknownIn ?? [])] : [];
  const touched = [
    ...impact.effects,
    ...impact.headChanges,
    ...impact.pushes,
    ...(impact.stashUses ?? []),
    ...(impact.branchRemovals ?? []),
  ].map(({ repo }) => repo);
  const repos = new Map(
    [...(home ? [home] : []), ...touched, ...unknownIn].map((repo) => [repo.root, repo]),
  );

  const checkouts = [...repos.values()]
    .filter((repo) => repo.root === home?.root || hasPairFolder(repo))
    .map((repo) => {
      const isHere = (each: { repo: Repo }) => each.repo.root === repo.root;
      return {
        repo,
        effects: impact.effects.filter(isHere),
        headChanges: impact.headChanges.filter(isHere),
        pushes: impact.pushes.filter(isHere),
        stashUses: impact.stashUses?.filter(isHere) ?? [],
        branchRemovals: impact.branchRemovals?.filter(isHere),
        nestedRemovals: impact.effects.filter(
          (effect) =>
            effect.action === 'discard' &&
            effect.path === '' &&
            !isHere(effect) &&
            isWithin(effect.repo.root, repo.root) &&
            !hasPairFolder(effect.repo),
        ),
        runsCommitHook: impact.unknowns.includes('the pre-commit hook'),
        isUnknown: unknownIn.some(({ root }) => root === repo.root),
        likelyTargets: likelyTargets.flatMap((path) => relativeToRepo(repo, resolve(path)) ?? []),
      };
    });
  return { checkouts, stateChanges: impact.stateChanges, pairCommands, signals, runsInBackground };
}

export function movesEveryone({ kind }: HeadChange): boolean {
  return kind === 'switch' || kind === 'rebase' || kind === 'reset';
}

/** Every path that the plan names, with the targets of its moves. */
export function pathsOf({ repo, effects }: CheckoutPlan): string[] {
  const targets = effects.flatMap((effect) =>
    effect.action === 'move' && effect.to?.repo.root === repo.root ? [effect.to.path] : [],
  );
  return [...new Set([...effects.map(({ path }) => path), ...targets])];
}

function writesOf({ effects }: CheckoutPlan): Effect[] {
  return effects.filter(
    ({ action, stashedAt, isInScript }) =>
      action !== 'stage' && action !== 'commit' && !stashedAt && !isInScript,
  );
}

/** Whether the whole tree must be recorded around the call. */
export function mayChangeAnything(plan: CheckoutPlan): boolean {
  const targets = pathsOf({ ...plan, effects: writesOf(plan) });
  return plan.isUnknown || targets.length > MOST_PATHS || plan.headChanges.some(movesEveryone);
}

function isKnownEdit(effect: Effect): boolean {
  return effect.action === 'edit' && effect.content !== undefined;
}

/** What must be remembered of a call until its second hook. */
export function flightOf(id: string, started: number, plan: CheckoutPlan): CallInFlight {
  const { headChanges, likelyTargets } = plan;
  const switching = headChanges.findLast(({ kind }) => kind === 'switch');
  const writes = writesOf(plan);
  const paths = pathsOf({ ...plan, effects: writes });
  const expected: Record<string, string> = {};
  for (const effect of paths.length > MOST_PATHS ? [] : writes) {
    if ('content' in effect && effect.content) expected[effect.path] = quickHash(effect.content);
    else delete expected[effect.path];
  }
  return {
    id,
    started,
    paths: paths.length > MOST_PATHS ? [] : paths,
    expected,
    isGit:
      [...writes, ...headChanges].some(({ program }) => MAY_BRING_BACK.test(program)) || undefined,
    isTargeted: (writes.length > 0 && !plan.isUnknown && writes.every(isKnownEdit)) || undefined,
    mayHideLines: plan.runsCommitHook || undefined,
    setsAside: writes.some(({ action }) => action === 'set-aside') || undefined,
    willPop:
      plan.stashUses.some(({ verb, place }) => verb !== 'push' && place === undefined) || undefined,
    likely: likelyTargets.length > 0 ? likelyTargets.map(digestOfPath) : undefined,
    commits: headChanges.at(-1)?.program === 'git commit' || undefined,
    switchesTo: switching && (switching.to ?? ''),
    newBranch: headChanges.findLast(({ kind }) => kind === 'new-branch')?.to,
  };
}
