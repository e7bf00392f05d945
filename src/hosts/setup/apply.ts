import { existsSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { toPairError } from '../../core/base/errors';
import { groupBy } from '../../core/base/lists';
import { realPath, relativeToRepo } from '../../core/base/paths';
import type { Repo } from '../../core/base/repo';
import { word } from '../../core/base/safe-text';
import { readExcludeList } from '../../core/git/exclude-list';
import { isCheckedOut, mainWorktree, worktreesOf } from '../../core/git/folders';
import { isPresent } from '../../core/state/participants/presence';
import { readState } from '../../core/state/update';
import { readText, removeFile } from '../../core/store/files';
import { launcherFailureFile, pairFolder, STOPPED_FILE } from '../../core/store/folders';
import { writeUserFile } from '../../core/store/user-files';
import { launcherPath } from '../launcher';
import { SETUP_NAMES, type SetupName } from '../signs';
import { isInstalled, SETUPS } from './hosts';
import { launcherText, writeLauncher } from './launcher-file';
import { type Mode, type Outcome, Planner, type Write } from './planner';

export interface SetupOptions extends Mode {
  /** By default those that are installed, and for a removal all. */
  hosts?: SetupName[];
}

export interface SetupChange {
  /** A repo path, or an absolute one outside the repository. */
  file: string;
  action: 'create' | 'update' | 'delete';
}

export interface HostReport {
  name: SetupName;
  title: string;
  isFromDocs: boolean;
  changes: SetupChange[];
  /** What only the user can do. */
  steps: string[];
  /** The participants whose sessions began before they could load the hooks. */
  toRestart: string[];
  notes: string[];
  problems: string[];
}

/** It holds no file's content, since settings often hold keys. */
export interface SetupReport {
  isDryRun: boolean;
  isRemoval: boolean;
  launcher: string;
  /** Every change: the hosts' own, and those to the launcher and Pair's lists. */
  changes: SetupChange[];
  hosts: HostReport[];
}

/** What `applySetup` would do. */
export async function planSetup(repo: Repo, options: SetupOptions = {}): Promise<SetupReport> {
  const reports: SetupReport[] = [];
  for (const place of placesOf(repo, options)) reports.push((await plan(repo, place)).report);
  return merged(reports);
}

/** Wires every worktree of the repository. */
export async function applySetup(repo: Repo, options: SetupOptions = {}): Promise<SetupReport> {
  const reports: SetupReport[] = [];
  for (const place of placesOf(repo, options)) reports.push(await applyIn(repo, place));
  return merged(reports);
}

/** Gives each worktree that was made since the setup the hosts that the main one has. */
export async function wireNewWorktrees(repo: Repo): Promise<void> {
  const main = mainWorktree(repo);
  const linked = worktreesOf(repo).filter((each) => each.root !== main?.root && isCheckedOut(each));
  if (!main || linked.length === 0) return;
  const wiredIn = async (worktree: Repo) =>
    [...(await planHostsIn(worktree, SETUP_NAMES, {})).outcomes].flatMap(([name, { wasWired }]) =>
      wasWired ? name : [],
    );
  const wanted = (await wiredIn(main)).filter((name) => !READ_MAIN_WORKTREE.includes(name));
  for (const worktree of wanted.length > 0 ? linked : []) {
    const wired = await wiredIn(worktree);
    const hosts = wanted.filter((name) => !wired.includes(name));
    if (hosts.length > 0) perform(await plan(repo, { worktree, hosts }), worktree);
  }
}

/** In a linked worktree, these hosts read the settings of the main one. */
const READ_MAIN_WORKTREE: SetupName[] = ['claude'];

/** What is to be done in one worktree. */
interface Place extends Mode {
  worktree: Repo;
  hosts: SetupName[];
}

/** The main worktree comes first. Tracked files change only where setup is run. */
function placesOf(repo: Repo, { hosts: named = [], isShared, isRemoval }: SetupOptions): Place[] {
  const chosen = SETUP_NAMES.filter((name) =>
    named.length > 0 ? named.includes(name) : isRemoval || isInstalled(name),
  );
  const main = mainWorktree(repo);
  return worktreesOf(repo).flatMap((worktree) => {
    const isHere = worktree.root === repo.root;
    const isNeeded = (name: SetupName) => {
      if (isRemoval || (isShared && isHere)) return true;
      return main && READ_MAIN_WORKTREE.includes(name) ? worktree.root === main.root : !isShared;
    };
    const hosts = chosen.filter(isNeeded);
    return isHere || hosts.length > 0
      ? { worktree, hosts, isShared: isShared && isHere, isRemoval }
      : [];
  });
}

function merged(reports: SetupReport[]): SetupReport {
  const distinct = (changes: SetupChange[]) =>
    changes.filter(({ file }, at) => changes.findIndex((each) => each.file === file) === at);
  const hosts = [
    ...groupBy(
      reports.flatMap((each) => each.hosts),
      ({ name }) => name,
    ).values(),
  ].map((parts) => {
    const all = (list: 'toRestart' | 'notes' | 'problems') => [
      ...new Set(parts.flatMap((each) => each[list])),
    ];
    const changes = distinct(parts.flatMap((each) => each.changes));
    return {
      ...(parts[0] as HostReport),
      changes,
      toRestart: all('toRestart'),
      notes: all('notes'),
      problems: all('problems'),
    };
  });
  // Copilot CLI and VS Code share a file, and worktrees those in the home.
  return {
    ...(reports[0] as SetupReport),
    changes: distinct(reports.flatMap((each) => each.changes)),
    hosts,
  };
}

async function applyIn(repo: Repo, place: Place): Promise<SetupReport> {
  const { worktree, isRemoval } = place;
  const planned = await plan(repo, place);
  // The launcher comes before what calls it, and a file is hidden from git before it exists.
  if (!isRemoval) {
    writeLauncher();
    removeFile(launcherFailureFile());
  }
  perform(planned, worktree);
  if (!isRemoval) removeFile(join(pairFolder(worktree), STOPPED_FILE));
  return { ...planned.report, isDryRun: false };
}

function perform(
  { outcomes, listWrites }: Awaited<ReturnType<typeof planHostsIn>>,
  worktree: Repo,
): void {
  for (const write of listWrites) performWrite(write, worktree);
  for (const { writes, problems } of outcomes.values()) {
    try {
      for (const write of writes) performWrite(write, worktree);
    } catch (error) {
      problems.push(toPairError(error).message);
    }
  }
}

/** How each host is wired for a session in this worktree. */
export async function planHosts(repo: Repo, names: readonly SetupName[], mode: Mode) {
  const { outcomes } = await planHostsIn(repo, names, mode);
  const main = mainWorktree(repo);
  const inherited = names.filter(
    (name) => READ_MAIN_WORKTREE.includes(name) && !outcomes.get(name)?.wasWired,
  );
  if (!main || main.root === repo.root) return { outcomes };
  return {
    outcomes: new Map([...outcomes, ...(await planHostsIn(main, inherited, mode)).outcomes]),
  };
}

async function planHostsIn(repo: Repo, names: readonly SetupName[], mode: Mode) {
  const parts = await Promise.all(names.map((name) => SETUPS[name].parts(repo)));
  const planner = await Planner.open(repo, mode, parts.flat());
  const outcomes = new Map(names.map((name, at) => [name, planner.planHost(parts[at] ?? [])]));
  return {
    outcomes,
    listWrites: planner.listWrites().filter((write) => !isHiddenAlready(repo, write, outcomes)),
  };
}

/** Worktrees share the exclude list, where a block for each would outlive it. */
function isHiddenAlready(repo: Repo, { path }: Write, outcomes: Map<SetupName, Outcome>): boolean {
  const main = mainWorktree(repo);
  const own = readExcludeList(repo);
  if (!main || main.root === repo.root || own.hidden.length > 0 || path !== realPath(own.path))
    return false;
  const { hidden } = readExcludeList(main);
  const written = [...outcomes.values()].flatMap(({ writes }) =>
    writes.flatMap((each) => relativeToRepo(repo, each.path) ?? []),
  );
  return written.every((each) => hidden.includes(each));
}

/** Paths in the report are as seen from `repo`. */
async function plan(repo: Repo, { worktree, hosts, ...mode }: Place) {
  const isRemoval = mode.isRemoval === true;
  const { outcomes, listWrites } = await planHostsIn(worktree, hosts, mode);
  if (worktree.root !== repo.root) {
    const placed = (text: string) => `In ${word(worktree.root)}: ${text}`;
    for (const outcome of outcomes.values()) outcome.problems = outcome.problems.map(placed);
  }

  const reports = [...outcomes]
    .map(([name, outcome]) => reportOf(repo, name, outcome, isRemoval))
    .filter((each, index, all) => !isRemoval || hasNews(each, all.slice(0, index)));
  const launcher = launcherPath();
  const isStale = !isRemoval && readText(launcher) !== launcherText();
  const ownWrites = [...(isStale ? [{ path: launcher, content: '' }] : []), ...listWrites];
  const changes = [
    ...ownWrites.map((write) => changeOf(repo, write)),
    ...reports.flatMap((each) => each.changes),
  ];
  const report = { isDryRun: true, isRemoval, launcher, changes, hosts: reports };
  return { report, outcomes, listWrites };
}

/** A removal looks at every host, but speaks only of those that it concerns. */
function hasNews({ changes, notes, problems }: HostReport, earlier: HostReport[]): boolean {
  const told = earlier.flatMap((each) => each.changes.map(({ file }) => file));
  return notes.length + problems.length > 0 || changes.some(({ file }) => !told.includes(file));
}

function reportOf(repo: Repo, name: SetupName, outcome: Outcome, isRemoval: boolean): HostReport {
  const { title, isFromDocs = false, steps } = SETUPS[name];
  const { writes, notes, problems } = outcome;
  return {
    name,
    title,
    isFromDocs,
    changes: writes.map((write) => changeOf(repo, write)),
    steps: isRemoval ? [] : steps,
    toRestart: isRemoval ? [] : unguardedOf(repo, name),
    notes,
    problems,
  };
}

/** The host's present participants whose hooks have never fired. */
export function unguardedOf(repo: Repo, host: string): string[] {
  const state = readState({ repo, now: Date.now, warn() {} });
  return state.participants
    .filter((each) => each.session?.host === host && each.lastHook === undefined)
    .filter((each) => isPresent(each, state.now))
    .map(({ name }) => name);
}

function changeOf(repo: Repo, { path, content }: Write): SetupChange {
  const file = relativeToRepo(repo, path) ?? path;
  if (content === undefined) return { file, action: 'delete' };
  return { file, action: existsSync(path) ? 'update' : 'create' };
}

function performWrite({ path, content }: Write, repo: Repo): void {
  if (content !== undefined) {
    mkdirSync(dirname(path), { recursive: true });
    writeUserFile(path, content);
    return;
  }
  removeFile(path);
  // The host's own folder in the home stays, since it may be what shows that it is installed.
  const isSpent = (folder: string) =>
    folder !== repo.root &&
    dirname(folder) !== homedir() &&
    existsSync(folder) &&
    readdirSync(folder).length === 0;
  for (let folder = dirname(path); isSpent(folder); folder = dirname(folder)) rmdirSync(folder);
}
