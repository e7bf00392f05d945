import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { toPairError } from '../core/base/errors';
import { MINUTE } from '../core/base/format';
import { PathIndex } from '../core/base/overlap';
import { liveness, type ProcessRef } from '../core/base/processes';
import type { Repo, Scope } from '../core/base/repo';
import { commonGitFolder, otherWorktrees } from '../core/git/folders';
import { findProblems, STATE_FILES } from '../core/state/load';
import { type HeldPath, indexClaims } from '../core/state/model/claim';
import { PARTICIPANTS_FILE } from '../core/state/model/files';
import type { State } from '../core/state/model/state';
import { presenceDeadlines } from '../core/state/participants/presence';
import {
  type ClaimView,
  type ParticipantView,
  type Roster,
  rosterOf,
} from '../core/state/participants/roster';
import { statesElsewhere } from '../core/state/participants/worktrees';
import { observeState, TEAM_LOCK_FILE } from '../core/state/update';
import { unsavedPaths } from '../core/state/windows';
import { BOARD_FILE, CONFIG_FILE, PAIR_FOLDER, STOPPED_FILE } from '../core/store/folders';
import { type Watcher, watchFiles, watchPairFiles } from '../core/store/watch';
import { assignLooks, type Look } from '../webview/looks';
import type { Session, Topic } from '../webview/protocol';
import { coalesced } from './coalesced';

/** No file changes when a process dies, and the system tells only its parent. */
const LIVENESS_POLL_MS = 2000;

/** One repository's state, kept current for a front end that stays open. It creates nothing. */
export class LiveRepo {
  readonly repo: Repo;
  readonly name: string;
  roster: Roster = { participants: [], claims: [] };
  held: PathIndex<HeldPath>;
  /** The claims of other checkouts, which stop nobody here. */
  heldElsewhere: PathIndex<{ path: string; claim: ClaimView }>;
  looks = new Map<string, Look>();
  problems: string[] = [];
  /** Whether anything has written Pair's state here, and the setup is not removed. Otherwise nothing is recorded. */
  isInUse = false;
  /** The editor windows that have reported, and the files that they hold as unsaved. */
  windowIds: string[] = [];
  unsaved: string[] = [];
  /** Reads the state again, and tells the listeners if it differs. */
  readonly refresh = coalesced(() => this.read());

  private readonly scope: Scope;
  private readonly closing = new AbortController();
  private readonly listeners = new Set<(topic: Topic) => void>();
  private readonly watchers;
  private readonly worktreeWatchers = new Map<string, Watcher>();
  private timers: NodeJS.Timeout[] = [];
  private lastRead = '';

  constructor(repo: Repo, warn: Scope['warn']) {
    this.repo = repo;
    this.name = basename(repo.root);
    this.held = indexClaims(repo, []);
    this.heldElsewhere = new PathIndex(repo);
    this.scope = { repo, now: Date.now, warn, signal: this.closing.signal };
    const announceBoard = coalesced(async () => this.emit('board'));
    this.watchers = [
      watchPairFiles(repo, [...STATE_FILES, STOPPED_FILE], this.refresh),
      watchPairFiles(repo, [BOARD_FILE], announceBoard),
      ...watchWorktreeList(repo, this.refresh),
    ];
    void this.refresh();
  }

  onChange(listener: (topic: Topic) => void): { dispose(): void } {
    this.listeners.add(listener);
    return { dispose: () => this.listeners.delete(listener) };
  }

  participant(name: string | undefined): ParticipantView | undefined {
    return this.roster.participants.find((each) => each.name === name);
  }

  sessionFor(you: string | undefined): Session {
    const { repo, name, roster, looks, problems } = this;
    return { ...repo, name, you, ...roster, looks: [...looks], problems };
  }

  dispose(): void {
    this.closing.abort();
    this.listeners.clear();
    for (const watcher of [...this.watchers, ...this.worktreeWatchers.values()]) watcher.close();
    this.stopTimers();
  }

  private async read(): Promise<void> {
    try {
      const state = await observeState(this.scope);
      if (this.closing.signal.aborted) return;
      this.watchWorktrees();
      this.roster = rosterOf(state);
      this.held = indexClaims(this.repo, state.claims);
      this.heldElsewhere = new PathIndex(this.repo);
      for (const claim of this.roster.claims.filter(({ isRemote }) => isRemote)) {
        for (const path of claim.paths) this.heldElsewhere.add(path, { path, claim });
      }
      this.looks = assignLooks(inOrderOfArrival(state, this.roster));
      this.problems = findProblems(state);
      const has = (name: string) => existsSync(join(this.repo.root, PAIR_FOLDER, name));
      this.isInUse = has(CONFIG_FILE) && !has(STOPPED_FILE);
      this.windowIds = state.windows.map(({ id }) => id);
      this.unsaved = unsavedPaths(state);
      this.awaitSilentChanges(state);
    } catch (error) {
      this.problems = [toPairError(error).message];
    }
    const read = JSON.stringify([
      this.roster,
      this.problems,
      this.isInUse,
      this.windowIds.toSorted(),
    ]);
    if (read === this.lastRead) return;
    this.lastRead = read;
    this.emit('state');
  }

  private watchWorktrees(): void {
    const others = otherWorktrees(this.repo);
    for (const [root, watcher] of this.worktreeWatchers) {
      if (others.some((each) => each.root === root)) continue;
      watcher.close();
      this.worktreeWatchers.delete(root);
    }
    for (const other of others.filter(({ root }) => !this.worktreeWatchers.has(root))) {
      const watcher = watchPairFiles(other, [PARTICIPANTS_FILE, BOARD_FILE], this.refresh);
      this.worktreeWatchers.set(other.root, watcher);
    }
  }

  /** Expiry and death change the state without touching a file. */
  private awaitSilentChanges(state: State): void {
    this.stopTimers();
    const delay = nextDeadline(state, this.roster);
    if (delay !== undefined) this.timers.push(setTimeout(this.refresh, delay));

    const processes = [state, ...statesElsewhere(state)].flatMap(watchedProcesses);
    if (processes.length === 0) return;
    const refreshIfAnyDied = () => {
      if (processes.some((each) => liveness(each) === 'dead')) void this.refresh();
    };
    this.timers.push(setInterval(refreshIfAnyDied, LIVENESS_POLL_MS));
  }

  private stopTimers(): void {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
  }

  protected emit(topic: Topic): void {
    for (const listener of this.listeners) listener(topic);
  }
}

/** A worktree's first participant joins under the team's lock, which is how a new one is noticed. */
function watchWorktreeList(repo: Repo, onChange: () => void): Watcher[] {
  try {
    return [watchFiles(commonGitFolder(repo), [TEAM_LOCK_FILE], onChange)];
  } catch {
    // A broken `.git` shows among the problems.
    return [];
  }
}

function inOrderOfArrival(state: State, roster: Roster): string[] {
  const arrivals = new Map(state.claims.toReversed().map(({ agent, since }) => [agent, since]));
  const everyone = [...statesElsewhere(state), state].flatMap(({ participants }) => participants);
  for (const { name, joined } of everyone) arrivals.set(name, joined);
  // Those who have left lines behind keep their look.
  const authors = state.participants.filter(({ keepsName }) => keepsName);
  const names = new Set([...roster.participants, ...authors].map(({ name }) => name));
  return [...names].sort((a, b) => (arrivals.get(a) ?? 0) - (arrivals.get(b) ?? 0));
}

/** Timers stand still while the machine sleeps, so a long one would end late. */
const LONGEST_WAIT_MS = MINUTE;

/** How long until time alone may change the roster. Undefined when it never will. */
function nextDeadline(state: State, roster: Roster): number | undefined {
  const ahead = [
    ...roster.claims.map(({ expires }) => expires),
    ...[state, ...statesElsewhere(state)].flatMap(presenceDeadlines),
    ...state.queue.map(({ until }) => until),
  ].filter((time) => time > state.now);
  if (ahead.length === 0) return undefined;
  return ahead.reduce((wait, time) => Math.min(wait, time - state.now), LONGEST_WAIT_MS);
}

/** The processes whose death would change the roster. */
function watchedProcesses(state: State): ProcessRef[] {
  const ofSessions = state.participants.flatMap(({ session, gone }) =>
    session && gone === undefined ? [session.process ?? [], session.lifelines].flat() : [],
  );
  return [...ofSessions, ...state.queue.map(({ process }) => process)];
}
