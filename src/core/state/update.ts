import { join as joinPath } from 'node:path';
import { toPairError } from '../base/errors';
import { randomId } from '../base/ids';
import type { Scope } from '../base/repo';
import { commonGitFolder, mainWorktree, otherWorktrees } from '../git/folders';
import {
  BOARD_FILE,
  CLAIMS_FILE,
  CONFIG_FILE,
  createPairFolder,
  DAMAGED_MARK,
  hasPairFolder,
  LOCK_FILE,
  PAIR_FOLDER,
} from '../store/folders';
import { acquireLock } from '../store/lock';
import { type Transaction, transact } from '../store/transaction';
import { type BoardEvent, type Stamp, serializeEvent } from './board/event';
import { readBoard } from './board/reader';
import { vouchFor } from './board/vouching';
import { changedFiles, loadState } from './load';
import { newConfigText, renewalInterval } from './model/config';
import { type Caller, PAIR_ITSELF, PERSON } from './model/participant';
import type { Draft, State } from './model/state';
import { setAsideAbsent } from './participants/absent';
import { nameOf } from './participants/identify';
import { join } from './participants/join';
import { teamWorktrees, worksElsewhere } from './participants/worktrees';
import { serveQueue, settle } from './settle';
import { COPIED_FILE, copyNews, isBehind, isShared } from './team-board';

/**
 * Bounds how far an event from another checkout can advance our Lamport clock, so that a forged one
 * cannot make it overflow.
 */
const LONGEST_CLOCK_LEAP = 2 ** 30;
/** In the git folder that the worktrees share. It is taken before any other lock. */
export const TEAM_LOCK_FILE = 'pair-team.lock';

/**
 * The only way to change `.pair/`. Runs `change` on the current state under the lock, and stores
 * what it did. `change` may run more than once, so it must have no effect outside the draft.
 */
export async function updateState<Result>(
  scope: Scope,
  change: (draft: Draft) => Result,
): Promise<Result> {
  if (otherWorktrees(scope.repo).length === 0) return store(scope, change);
  try {
    return await store(scope, (draft, events) => {
      const known = new Set(draft.participants);
      const result = change(draft);
      const hasNewcomer = draft.participants.some((each) => !known.has(each));
      if (hasNewcomer || events.some(isShared)) throw CONCERNS_TEAM;
      return result;
    });
  } catch (error) {
    if (error !== CONCERNS_TEAM) throw error;
    return storeForTeam(scope, change);
  }
}

const CONCERNS_TEAM = Symbol();

/**
 * For a change that gives out a name, or says something. The worktrees make those one at a time,
 * each knowing of all before it. A sandbox has neither the lock nor the others' folders: what it
 * says is passed on by the hook after its command.
 */
async function storeForTeam<Result>(scope: Scope, change: (draft: Draft) => Result) {
  const lockPath = joinPath(commonGitFolder(scope.repo), TEAM_LOCK_FILE);
  const lock = await acquireLock(lockPath, scope.signal).catch(ignoreStorageError);
  try {
    await catchUp(scope);
    const result = await store(scope, (draft, events) => {
      const outcome = change(draft);
      for (const event of events.filter(isShared)) {
        if (worksElsewhere(draft, event.to)) event.isForBearer = true;
      }
      return outcome;
    });
    await spreadNews(scope);
    return result;
  } finally {
    lock?.release();
  }
}

/** Brings the other worktrees' messages and tasks onto this board, where it can be written. */
export async function catchUp(scope: Scope): Promise<void> {
  if (!isBehind(scope.repo, teamWorktrees(scope.repo))) return;
  await store(scope, (draft, _events, transaction) => {
    const ofPerson: BoardEvent[] = [];
    transaction.write(
      COPIED_FILE,
      copyNews(draft, (event) => ofPerson.push(event)),
    );
    try {
      vouchFor(scope.repo, ofPerson);
    } catch (error) {
      // A sandbox cannot write receipts. The words then arrive as anyone's.
      ignoreStorageError(error);
    }
  }).catch(ignoreStorageError);
}

/**
 * Lets every other worktree catch up, which wakes those who wait there. The main one does even if
 * nobody works there, so that tasks outlive the worktree in which they began.
 */
export async function spreadNews(scope: Scope): Promise<void> {
  const main = mainWorktree(scope.repo);
  const unused = main && !hasPairFolder(main) ? [main] : [];
  for (const repo of [...unused, ...teamWorktrees(scope.repo)])
    await catchUp({ repo, now: scope.now, warn() {} });
}

function ignoreStorageError(error: unknown): undefined {
  if (toPairError(error).code !== 'storage') throw error;
}

async function store<Result>(
  scope: Scope,
  change: (draft: Draft, events: BoardEvent[], transaction: Transaction) => Result,
): Promise<Result> {
  const lockPath = joinPath(createPairFolder(scope.repo), LOCK_FILE);
  const { result, warnings } = await transact(
    lockPath,
    (transaction) => {
      const loaded = loadState(scope.repo, scope.now());
      const { draft, events } = settledDraft(loaded.state);
      const repairs = loaded.damaged.map((name) => keepAside(transaction, draft, name));
      const result = change(draft, events, transaction);
      serveQueue(draft);
      setAsideAbsent(draft, transaction);
      const ofPerson = events.filter(({ agent }) => agent === PERSON);
      if (draft.isByPerson) vouchFor(scope.repo, ofPerson);

      for (const [name, text] of changedFiles(loaded, draft)) transaction.write(name, text);
      if (!loaded.texts.has(CONFIG_FILE)) transaction.write(CONFIG_FILE, newConfigText(draft.now));
      if (events.length > 0) transaction.append(BOARD_FILE, events.map(serializeEvent));
      return {
        result,
        warnings: draft.configProblem ? [...repairs, draft.configProblem] : repairs,
      };
    },
    scope.signal,
  );
  for (const warning of warnings) scope.warn(warning);
  return result;
}

/** The state as it stands now, with expired claims and dead sessions gone. It writes nothing. */
export function readState(scope: Scope): State {
  return settledDraft(loadState(scope.repo, scope.now()).state).draft;
}

/**
 * The state for a call that only reads. It stores what is due, such as an expiry, a repair or the
 * renewal of the caller's claims, and still answers where it cannot write.
 */
export async function observeState(scope: Scope, caller: Caller = {}): Promise<State> {
  await catchUp(scope);
  const loaded = loadState(scope.repo, scope.now());
  const { draft, events } = settledDraft(loaded.state);
  const renews = isRenewalDue(draft, caller);
  if (!renews && events.length === 0 && loaded.damaged.length === 0) return draft;

  try {
    return await updateState(scope, (current) => {
      if (renews) join(current, caller);
      return current;
    });
  } catch (error) {
    if (toPairError(error).code !== 'storage') throw error;
    for (const name of loaded.damaged) scope.warn(`${PAIR_FOLDER}/${name} is damaged.`);
    return draft;
  }
}

function isRenewalDue(state: State, caller: Caller): boolean {
  const name = nameOf(state, caller);

  const times = [
    ...state.claims.filter(({ agent }) => agent === name).map(({ renewed }) => renewed),
    ...state.participants.filter((each) => each.name === name).map(({ lastSeen }) => lastSeen),
  ];
  return times.some((time) => state.now - time >= renewalInterval(state.config));
}

function settledDraft(state: State): { draft: Draft; events: BoardEvent[] } {
  const events: BoardEvent[] = [];
  const draft: Draft = {
    ...state,
    post(posted) {
      const last = events.at(-1)?.stamp ?? readBoard(state.repo, (board) => board.lastStamp());
      const stamp = nextStamp(last, posted.source);
      const ts = new Date(state.now).toISOString();
      const event = { id: String(stamp.seq), ts, ...posted, refs: posted.refs ?? [], stamp };
      events.push(event);
      return event;
    },
  };
  settle(draft);
  return { draft, events };
}

function nextStamp(last: Stamp | undefined, source: Stamp | undefined): Stamp {
  const { origin, seq, clock } = last ?? { origin: randomId(), seq: 0, clock: 0 };
  const seen = Math.min(source?.clock ?? 0, clock + LONGEST_CLOCK_LEAP);
  return { origin, seq: seq + 1, clock: Math.max(clock + 1, seen) };
}

function keepAside(transaction: Transaction, draft: Draft, name: string): string {
  const copy = `${name}${DAMAGED_MARK}${new Date(draft.now).toISOString().replace(/[:.]/g, '-')}`;
  transaction.copy(name, copy);
  const outcome = name === CLAIMS_FILE ? 'Claims were rebuilt from the board' : 'It starts afresh';
  const text = `${PAIR_FOLDER}/${name} was damaged, and is kept as ${copy}. ${outcome}.`;
  draft.post({ agent: PAIR_ITSELF, kind: 'repair', text });
  return text;
}
