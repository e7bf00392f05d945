import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { toPairError } from '../../core/base/errors';
import { count, duration, someOf } from '../../core/base/format';
import type { Scope } from '../../core/base/repo';
import { quoted, word } from '../../core/base/safe-text';
import { otherWorktrees } from '../../core/git/folders';
import { gitText } from '../../core/git/run';
import { type GuardHealth, readGuardHealth, recentFaults } from '../../core/guard/health';
import { findDamage } from '../../core/journal/damage';
import { findProblems } from '../../core/state/load';
import { readState } from '../../core/state/update';
import { findOnPath, isOurProgram, launcherPath, ownCommand, pairCommand } from '../launcher';
import { isHostName, SETUP_NAMES, type SetupName } from '../signs';
import { planHosts, unguardedOf } from './apply';
import { isInstalled, SETUPS } from './hosts';
import { isRunnable, needsEditor, readLauncherTarget } from './launcher-file';
import type { Outcome } from './planner';
import { readSettings } from './settings-file';
import { isOlder, obstacleOfAge, versionIn } from './versions';
import type { SettingsReader, SetupFinding } from './wiring';

const OLDEST_GIT = '2.36';
const FAULTS_SHOWN = 3;

export interface HostHealth {
  name: SetupName;
  title: string;
  isWired: boolean;
  /** When one of its hooks last fired in this repository. */
  lastHook?: number;
}

export interface Diagnosis {
  /** The hosts that are installed or wired. */
  hosts: HostHealth[];
  findings: SetupFinding[];
}

type Remark = Omit<SetupFinding, 'subject'>;

const about = (subject: string, remarks: Remark[]): SetupFinding[] =>
  remarks.map((remark) => ({ subject, ...remark }));

/** Looks, and changes nothing. `isInTerminals` says that the editor that asks gives its terminals `pair`. */
export async function diagnose(scope: Scope, { isInTerminals = false } = {}): Promise<Diagnosis> {
  const findings = about('git', [await checkGit(scope)]);
  const hosts: HostHealth[] = [];
  try {
    findings.push(
      ...about('Pair', [checkLauncher(), checkPath(isInTerminals)]),
      ...about('Journal', checkJournal(scope)),
    );
    const health = readGuardHealth(scope);
    for (const [name, outcome] of (await planHosts(scope.repo, SETUP_NAMES, {})).outcomes) {
      const lastHook = health.lastHooks[name];
      const isWired = outcome.wasWired || outcome.writes.length + outcome.problems.length === 0;
      if (!isInstalled(name) && !outcome.wasWired && lastHook === undefined) continue;
      // The two share a file, which alone does not show that both are used.
      const isCopilots = name === 'vscode' && hosts.some((each) => each.name === 'copilot');
      if (isCopilots && !isInstalled(name) && lastHook === undefined) continue;
      const host = { name, title: SETUPS[name].title, isWired, lastHook };
      hosts.push(host);
      findings.push(...about(host.title, checkHost(scope, host, outcome)));
    }
    findings.push(...(await Promise.all(hosts.map(checkAge))).flat());
    if (!hosts.some(({ isWired }) => isWired)) findings.push(nothingWired());
    findings.push(...about('Worktrees', await checkWorktrees(scope, hosts)));
    findings.push(...about('Guard', checkPause(scope, health)));
    const problems = findProblems(readState(scope));
    findings.push(
      ...about(
        '.pair',
        problems.map((message) => ({ level: 'problem', message })),
      ),
    );
  } catch (error) {
    findings.push({ level: 'problem', subject: 'Pair', message: toPairError(error).message });
  }
  return { hosts, findings: [...findings, ...about('Guard', checkFaults(scope))] };
}

function runSetup(...hosts: string[]): string {
  const command = launcherFault() ? ownCommand : pairCommand;
  return `Run ${[command(process.env.PATH), 'setup', ...hosts].join(' ')}`;
}

function nothingWired(): SetupFinding {
  const message = 'No host is wired here, so nothing is guarded.';
  return { level: 'problem', subject: 'Guard', message, fix: runSetup() };
}

async function checkGit({ repo }: Scope): Promise<Remark> {
  const fix = `Install git ${OLDEST_GIT} or later.`;
  try {
    const version = versionIn(await gitText(repo, ['version'])) ?? '';
    const isTooOld = isOlder(version, OLDEST_GIT);
    if (isTooOld) return { level: 'problem', message: `Version ${version} is too old.`, fix };
    return { level: 'ok', message: `Version ${version}.` };
  } catch (error) {
    return { level: 'problem', message: toPairError(error).message, fix };
  }
}

function checkJournal({ repo }: Scope): Remark[] {
  return findDamage(repo).map((message) => ({ level: 'problem', message }));
}

function launcherFault(): string | undefined {
  const target = readLauncherTarget();
  if (!target) return 'is missing or damaged';
  if (!isRunnable(target)) return 'starts a Pair or a Node.js that is gone';
  try {
    accessSync(launcherPath(), constants.X_OK);
    return undefined;
  } catch {
    return 'is not executable';
  }
}

function checkLauncher(): Remark {
  const launcher = `The launcher ${word(launcherPath())}`;
  const [target, fault] = [readLauncherTarget(), launcherFault()];
  if (!target || fault) {
    return {
      level: 'problem',
      message: `${launcher} ${fault}, so hooks do nothing.`,
      fix: runSetup(),
    };
  }
  if (needsEditor(target)) {
    return {
      level: 'note',
      message: `${launcher} uses the runtime of an AppImage or a Flatpak, which hosts outside that editor may lack.`,
      fix: 'Put Node.js 20 or later on their PATH.',
    };
  }
  return { level: 'ok', message: `${launcher} starts ${word(target.script)} (${target.version}).` };
}

function checkPath(isInTerminals: boolean): Remark {
  if (isInTerminals)
    return { level: 'ok', message: "The editor's terminals have pair on the PATH." };
  const found = findOnPath('pair', process.env.PATH);
  if (found && isOurProgram(found)) {
    return { level: 'ok', message: `pair on the PATH is this one: ${word(found)}.` };
  }
  const situation = found
    ? `pair on the PATH is another program or copy: ${word(found)}.`
    : 'There is no pair on the PATH.';
  return {
    level: 'note',
    message: `${situation} Agents are given the launcher's full path.`,
    fix: `Put ${word(dirname(launcherPath()))} first on the PATH.`,
  };
}

function checkHost(scope: Scope, host: HostHealth, outcome: Outcome): Remark[] {
  const { name, isWired } = host;
  const remarks = outcome.problems.map((message): Remark => ({ level: 'problem', message }));
  if (!isWired) {
    const message = 'It is installed but not wired here, so its agents are unguarded.';
    return [...remarks, { level: 'note', message, fix: runSetup(name) }];
  }
  if (outcome.writes.length > 0) {
    const files = someOf(outcome.writes.map(({ path }) => path));
    const message = `The wiring is incomplete or out of date in ${files}.`;
    remarks.push({ level: 'problem', message, fix: runSetup(name) });
  }
  const isComplete = remarks.length === 0;
  for (const obstacle of SETUPS[name].obstacles?.(scope.repo, readOrEmpty) ?? []) {
    // A flag can stand in for a setting, and hooks that have fired show that one did.
    remarks.push({ level: host.lastHook === undefined ? 'problem' : 'note', ...obstacle });
  }
  const firing = isComplete || host.lastHook !== undefined ? [checkFiring(scope, host)] : [];
  return [...firing, ...remarks, ...checkSessions(scope, name)];
}

async function checkAge({ name, title, isWired }: HostHealth): Promise<SetupFinding[]> {
  const obstacles = isWired ? await obstacleOfAge(SETUPS[name]) : [];
  return obstacles.map((obstacle) => ({ level: 'problem', subject: title, ...obstacle }));
}

function checkFiring(scope: Scope, { name, lastHook }: HostHealth): Remark {
  if (!isHostName(name)) return { level: 'note', message: 'It has the tools, and no hooks.' };
  if (lastHook !== undefined) {
    return { level: 'ok', message: `A hook last fired ${duration(scope.now() - lastHook)} ago.` };
  }
  const fix = [...SETUPS[name].steps, 'Then start a new session and give it a prompt.'].join(' ');
  return { level: 'note', message: 'It is wired, but no hook has fired yet.', fix };
}

function checkSessions({ repo }: Scope, name: SetupName): Remark[] {
  const unguarded = isHostName(name) ? unguardedOf(repo, name) : [];
  if (unguarded.length === 0) return [];
  const message = `Unguarded, since no hook of theirs has fired: ${someOf(unguarded)}.`;
  return [{ level: 'problem', message, fix: 'Restart those sessions.' }];
}

/** A worktree that was made after the setup lacks the files that wire most hosts. */
async function checkWorktrees({ repo }: Scope, hosts: HostHealth[]): Promise<Remark[]> {
  const others = otherWorktrees(repo);
  const wired = hosts.flatMap(({ name, isWired }) => (isWired ? name : []));
  const remarks: Remark[] = [];
  for (const worktree of wired.length > 0 ? others : []) {
    const { outcomes } = await planHosts(worktree, wired, {});
    const titles = [...outcomes].flatMap(([name, outcome]) =>
      !outcome.wasWired && outcome.writes.length > 0 ? SETUPS[name].title : [],
    );
    const message = `Not wired in ${word(worktree.root)}: ${titles.join(', ')}.`;
    if (titles.length > 0) remarks.push({ level: 'note', message, fix: runSetup() });
  }
  if (others.length === 0 || remarks.length > 0) return remarks;
  return [
    {
      level: 'ok',
      message: `All ${others.length + 1} share their names, messages and tasks.`,
    },
  ];
}

function checkPause(scope: Scope, { pausedUntil }: GuardHealth): Remark[] {
  if (pausedUntil === undefined) return [];
  const left = duration(pausedUntil - scope.now());
  return [{ level: 'note', message: `Refusals are paused for ${left} more. Recording goes on.` }];
}

function checkFaults(scope: Scope): Remark[] {
  const faults = recentFaults(scope);
  if (faults.length === 0) return [];
  const latest = [...new Map(faults.map((fault) => [fault.message, fault])).values()];
  const summary = `${count(faults.length, 'call')} went through unguarded in the last day.`;
  const details = latest.slice(-FAULTS_SHOWN).map(({ at, host, message }): Remark => {
    // A session that met a dead launcher keeps the empty server that it got.
    const fix =
      host === 'launcher' ? `Restart the sessions that are open. ${runSetup()}` : undefined;
    const when = `${duration(scope.now() - at)} ago, on ${word(host)}`;
    return { level: 'problem', message: `${when}: ${quoted(message)}`, fix };
  });
  return [{ level: 'problem', message: summary }, ...details];
}

const readOrEmpty: SettingsReader = (path) => {
  try {
    return readSettings(path).settings;
  } catch {
    return {};
  }
};
