import { existsSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { toPairError } from '../../core/base/errors';
import { relativeToRepo } from '../../core/base/paths';
import type { Repo } from '../../core/base/repo';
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
  return (await plan(repo, options)).report;
}

export async function applySetup(repo: Repo, options: SetupOptions = {}): Promise<SetupReport> {
  const { report, outcomes, listWrites } = await plan(repo, options);
  // The launcher comes before what calls it, and a file is hidden from git before it exists.
  if (!options.isRemoval) {
    writeLauncher();
    removeFile(launcherFailureFile());
  }
  for (const write of listWrites) perform(write, repo);
  for (const { writes, problems } of outcomes.values()) {
    try {
      for (const write of writes) perform(write, repo);
    } catch (error) {
      problems.push(toPairError(error).message);
    }
  }
  if (!options.isRemoval) removeFile(join(pairFolder(repo), STOPPED_FILE));
  return { ...report, isDryRun: false };
}

export async function planHosts(repo: Repo, names: readonly SetupName[], mode: Mode) {
  const parts = await Promise.all(names.map((name) => SETUPS[name].parts(repo)));
  const planner = await Planner.open(repo, mode, parts.flat());
  const outcomes = new Map(names.map((name, at) => [name, planner.planHost(parts[at] ?? [])]));
  return { outcomes, listWrites: planner.listWrites() };
}

async function plan(repo: Repo, { hosts = [], ...mode }: SetupOptions) {
  const isRemoval = mode.isRemoval === true;
  const isChosen = (name: SetupName) =>
    hosts.length > 0 ? hosts.includes(name) : isRemoval || isInstalled(name);
  const { outcomes, listWrites } = await planHosts(repo, SETUP_NAMES.filter(isChosen), mode);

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
  // Copilot CLI and VS Code share a file.
  const distinct = [...new Map(changes.map((change) => [change.file, change])).values()];
  const report = { isDryRun: true, isRemoval, launcher, changes: distinct, hosts: reports };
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

function perform({ path, content }: Write, repo: Repo): void {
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
