import { join as joinPath } from 'node:path';
import { toPairError } from '../base/errors';
import { randomId } from '../base/ids';
import type { Scope } from '../base/repo';
import {
  BOARD_FILE,
  CLAIMS_FILE,
  CONFIG_FILE,
  createPairFolder,
  DAMAGED_MARK,
  LOCK_FILE,
  PAIR_FOLDER,
} from '../store/folders';
import { type Transaction, transact } from '../store/transaction';
import { type BoardEvent, type Stamp, serializeEvent } from './board/event';
import { readBoard } from './board/reader';
import { vouchFor } from './board/vouching';
import { changedFiles, loadState } from './load';
import { newConfigText, renewalInterval } from './model/config';
import { type Caller, PAIR_ITSELF, PERSON } from './model/participant';
import type { Draft, State } from './model/state';
import { nameOf } from './participants/identify';
import { join } from './participants/join';
import { serveQueue, settle } from './settle';

/**
 * Bounds how far an event from another checkout can advance our Lamport clock, so that a forged one
 * cannot make it overflow.
 */
const LONGEST_CLOCK_LEAP = 2 ** 30;

/**
 * The only way to change `.pair/`. Runs `change` on the current state under the lock, and stores
 * what it did. `change` may run more than once, so it must have no effect outside the draft.
 */
export async function updateState<Result>(
  scope: Scope,
  change: (draft: Draft) => Result,
): Promise<Result> {
  const lockPath = joinPath(createPairFolder(scope.repo), LOCK_FILE);
  const { result, warnings } = await transact(
    lockPath,
    (transaction) => {
      const loaded = loadState(scope.repo, scope.now());
      const { draft, events } = settledDraft(loaded.state);
      const repairs = loaded.damaged.map((name) => keepAside(transaction, draft, name));
      const result = change(draft);
      serveQueue(draft);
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
