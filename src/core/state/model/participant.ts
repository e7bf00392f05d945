import { PairError } from '../../base/errors';
import type { ProcessRef } from '../../base/processes';

/** The person's reserved name. */
export const PERSON = 'human';
/** The author of events that no participant caused. */
export const PAIR_ITSELF = 'pair';

/** What one call shows of the host session that it comes from. */
export interface SessionEvidence {
  /** The host's short name, after which Pair names the participant. */
  host: string;
  id?: string;
  /** A process that serves this session alone. */
  process?: ProcessRef;
  /**
   * A process whose death ends the session. It may serve other sessions too, so it does not
   * identify one.
   */
  lifeline?: ProcessRef;
  /** An MCP connection of an unknown host, which a shell has no way to recognise. */
  isBareConnection?: boolean;
  /** The host's id for the subagent that calls. `id` is then that of its session, or of its parent. */
  subagent?: string;
}

export interface Caller {
  /** A name that the caller chose. */
  name?: string;
  session?: SessionEvidence;
  /** It runs in a host's shell, also where nothing tells which session that is. */
  isInHost?: boolean;
  isPerson?: boolean;
}

export const THE_PERSON: Caller = { isPerson: true };

export interface Session {
  host: string;
  /** A host gives one session new ids, as on /clear. */
  ids: string[];
  process?: ProcessRef;
  lifelines: ProcessRef[];
  isBareConnection?: boolean;
  subagent?: string;
}

export interface Turn {
  start: number;
  /** Absent while it runs, and after an interrupt, which fires no hook. */
  end?: number;
}

/** What a participant's hooks have shown of it. */
export interface Activity {
  /** The start of its latest prompt. */
  prompt?: string;
  /** The recent ones, oldest first. */
  turns: Turn[];
  calls: CallInFlight[];
  /** Until when something that it started may still write in the background. */
  backgroundUntil?: number;
  /** Some of that was detached by the shell, so the host cannot tell when it ends. */
  hasDetached?: boolean;
  /** The roots of other checkouts in which it has worked. */
  elsewhere?: string[];
  canBeWoken?: boolean;
  /** When its commands ran while files changed whose author could not be told. */
  overlaps?: { start: number; end: number }[];
  /** The stat in which it left each file like `.env` that it made, by path. */
  ownSecretFiles?: Record<string, string>;
  /** Its coming calls to Pair, where its host does not say which subagent makes one. */
  expected?: ExpectedCall[];
}

export interface ExpectedCall {
  /** That of the tool call which makes it. */
  id: string;
  time: number;
  /** Short digests of its words. The text could be a secret. */
  words: string[];
  surface: 'cli' | 'tool';
  /** `late`: the tool call has returned, but may go on in the background. */
  stage: 'due' | 'made' | 'late';
}

/** Something that one process does for a participant, void when that process dies. */
export interface Lease {
  ticket: string;
  process: ProcessRef;
  until: number;
}

export interface Participant {
  name: string;
  /** The name that the caller asked for. Absent when Pair chose. */
  chosen?: string;
  session?: Session;
  /** Present for a subagent: the participant that started it. */
  parent?: string;
  /** The journal's turns that went to its parent when it ended. They return if it is resumed. */
  passed?: number[];
  /** Its session is one of the chats in a window. */
  isChat?: boolean;
  joined: number;
  lastSeen: number;
  /** When one of its hooks last fired. Until one has, it is unguarded. */
  lastHook?: number;
  /** When it quit or died. */
  gone?: number;
  /** The board cursor up to which it has been given its messages. */
  inbox: string;
  /** The time of the latest message that it was given, which another worktree need not repeat. */
  heard?: string;
  activity?: Activity;
  /** Its lines or its task still bear its name, so no newcomer may be given that. */
  keepsName?: boolean;
  /** A process is delivering its next messages. The key is part of the stored format. */
  loan?: Lease;
  /** It is blocked in `wait`. */
  waiting?: Lease;
  /** A process will wake it when a message comes. */
  waker?: Lease;
  /** The memory entries that it has been told of. */
  advised?: string[];
  /** Digests of the files and peers in other worktrees whose same lines it was warned of. */
  warned?: string[];
  /** The ids of the latest stashes that it made. */
  stashes?: string[];
  /** Those whom it lets edit and commit its lines. */
  allows?: { peer: string; paths: string[]; until: number }[];
}

/** A participant of another checkout is called `name@person`. No local name holds an `@`. */
export function isRemoteName(name: string | undefined): boolean {
  return name?.includes('@') ?? false;
}

/** The person of this checkout, or of another one: `human@someone`. */
export function isAnyPerson(name: string): boolean {
  return name === PERSON || name.startsWith(`${PERSON}@`);
}

/** The person in whose checkout the participant works. */
export function personBeside(name: string): string {
  return isRemoteName(name) ? PERSON + name.slice(name.indexOf('@')) : PERSON;
}

/** Where git stands. */
export interface GitPosition {
  /** Empty before the first commit. */
  head: string;
  /** A merge, a rebase or their like that has stopped midway. */
  operation?: string;
}

/** A tool call that may write, between its two hooks. */
export interface CallInFlight {
  id: string;
  started: number;
  /** The repo paths that it is known to change. */
  paths: string[];
  /** A digest of the content that it is expected to leave, by path. */
  expected?: Record<string, string>;
  /** It may change any file. */
  isUnknown?: boolean;
  isGit?: boolean;
  /** It is an edit tool that aims at certain lines, and writes no whole file. */
  isTargeted?: boolean;
  /** What it takes from the working tree goes into a stash. */
  setsAside?: boolean;
  /** It makes a stash, and later pops or drops the newest. */
  willPop?: boolean;
  /** It commits with a hook, which may hide the unstaged lines while it runs. */
  mayHideLines?: boolean;
  /** The files like `.env` among its paths that hold nothing of anyone else. */
  ownSecretFiles?: string[];
  /** The branch that it creates at HEAD and switches to. */
  newBranch?: string;
  /** Digests of the paths that its unknown parts probably write. The text could be a secret. */
  likely?: string[];
  /** Its agent has made another call since, so this one may have been denied or interrupted. */
  isDoubted?: boolean;
  /** Where git stood before a call that moves HEAD. */
  gitBefore?: GitPosition;
  /** The last thing that it does to HEAD is `git commit`. */
  commits?: boolean;
  /** The branch or commit that it switches to, as typed. Empty when that is not known. */
  switchesTo?: string;
}

export function personOnlyError(act: string): PairError {
  return new PairError(
    'refused',
    `Only the person can ${act}, in the editor or at a terminal outside any agent.`,
  );
}

export function requirePerson(caller: Caller, act: string): void {
  if (!caller.isPerson) throw personOnlyError(act);
}
