import { existsSync } from 'node:fs';
import { PairError } from '../base/errors';
import { randomId } from '../base/ids';
import type { Scope } from '../base/repo';
import { createRelay } from '../git/relay';
import { fetchHeads, pushHead, type Route, routeTo, TransferError } from '../git/transfer';
import { memoryFolders } from '../memory/folders';
import { readBoard } from '../state/board/reader';
import { readFolds } from '../state/folds/read';
import { isRemoteName } from '../state/model/participant';
import { firstFreeName } from '../state/participants/identify';
import { updateConsent } from '../store/consent';
import { problemFrom, runOf } from './exchange';
import { asOnlyExchange } from './leases';
import { readLedger, writeLedger } from './memory-ledger';
import { type Progress, readProgress, readSync } from './progress';
import type { SyncProposal } from './proposal';
import { BOARD_START } from './receive';
import { forgetRosters } from './rosters';
import { commitBatch, commitNews } from './send';
import { announceStatus } from './status';

const MOST_ATTEMPTS_TO_JOIN = 5;

/** The caller has the person's consent to the proposal. Joining needs the remote to answer. */
export async function turnOn(
  scope: Scope,
  proposal: SyncProposal,
  mayPrompt: boolean,
): Promise<void> {
  const { repo } = scope;
  const { remote, address, kinds } = proposal;
  await asOnlyExchange(scope, async (save) => {
    await createRelay(repo);
    const route = await routeTo(repo, remote, mayPrompt);
    const before = readSync(repo);
    // Events from before this change are sent or withheld by the kinds that were allowed then.
    if (before) await commitNews(runOf(scope, route, before.consent, before.progress, save));

    const progress = await resumeOrJoin(scope, route, proposal).catch((error) => {
      if (!(error instanceof TransferError)) throw error;
      const { code, message } = problemFrom(error, remote);
      throw new PairError('git', `Nothing was changed. ${message}`, { problem: code });
    });
    const wasOn = before?.progress.key === progress.key;
    applySwitches(scope, progress, wasOn ? before.consent.kinds : undefined, kinds);
    await save({ ...progress, root: repo.root, address, problem: undefined });
    await updateConsent(repo, (consent) => {
      consent.sync = { remote, address, kinds, key: progress.key };
    });
  });
  announceStatus(scope);
}

/** Uses no network. What has arrived stays on the board. */
export async function turnOff(scope: Scope): Promise<void> {
  if (!readSync(scope.repo)) return;
  await updateConsent(scope.repo, (consent) => {
    consent.sync = undefined;
  });
  forgetRosters(scope.repo);
  announceStatus(scope);
}

async function resumeOrJoin(scope: Scope, route: Route, proposal: SyncProposal): Promise<Progress> {
  const stored = readProgress(scope.repo);
  const isCopy = stored && stored.root !== scope.repo.root && existsSync(stored.root);
  const earlier = isCopy ? undefined : stored;
  if (earlier?.address === proposal.address) return earlier;

  for (let attempt = 1; ; attempt++) {
    const heads = await fetchHeads(route, scope.signal);
    // If the remote has our history, it is the same repository at a new address. Any other remote
    // has other readers, and starts a new history.
    if (earlier?.pushed && heads.get(earlier.person) === earlier.pushed) return earlier;
    const person = firstFreeName(proposal.person, (name) => heads.has(name));
    try {
      const joined = await joinAs(scope, route, person);
      // Tasks that were shared through one remote must not be sent to another.
      const isElsewhere = stored !== undefined && stored.address !== proposal.address;
      return { ...joined, privateTasks: tasksSoFar(scope, { withRemote: isElsewhere }) };
    } catch (error) {
      const isTaken = error instanceof TransferError && error.reason === 'rewritten';
      if (!isTaken || attempt === MOST_ATTEMPTS_TO_JOIN) throw error;
    }
  }
}

/** Only one checkout can create a ref, which makes the name its own. */
async function joinAs(scope: Scope, route: Route, person: string): Promise<Progress> {
  const { repo } = scope;
  const key = randomId();
  const tip = await commitBatch(route, { person, key }, { time: scope.now() });
  await pushHead(route, { name: person, head: tip.head }, scope.signal);

  forgetRosters(repo);
  const folders = memoryFolders(repo);
  const ledger = readLedger(folders);
  for (const noted of ledger.values()) noted.isUnsent = true;
  if (ledger.size > 0) await writeLedger(folders, ledger);

  const end = boardEnd(scope);
  return {
    key,
    root: repo.root,
    address: '',
    person,
    joined: scope.now(),
    ...tip,
    pushed: tip.head,
    ...end,
    privateTasks: [],
    peers: [],
    commitsSincePacking: 0,
  };
}

function tasksSoFar({ repo }: Scope, { withRemote }: { withRemote: boolean }): string[] {
  const tasks = readFolds(repo).tasks.filter(({ creator }) => withRemote || !isRemoteName(creator));
  return tasks.map(({ id }) => id);
}

function boardEnd(scope: Scope): Pick<Progress, 'cursor' | 'passed'> {
  return readBoard(scope.repo, (board) => ({
    cursor: board.cursorAt(board.end),
    passed: { stamp: board.lastStamp(), time: scope.now() },
  }));
}

/** `before` is undefined when sync was off. */
function applySwitches(
  scope: Scope,
  progress: Progress,
  before: string[] | undefined,
  kinds: string[],
): void {
  const end = boardEnd(scope);
  if (!kinds.includes('tasks')) progress.stepsHeldFrom ??= progress.cursor;
  else if (progress.stepsHeldFrom !== undefined) {
    progress.cursor = progress.stepsHeldFrom;
    progress.stepsHeldFrom = undefined;
  }
  if (!before?.includes('tasks')) {
    progress.offUntil = end.cursor;
    progress.passed = end.passed;
  }
  // Without its cursor, nothing tells which part of a board was written while sync was off.
  const isCursorLost =
    readBoard(scope.repo, (board) => board.offsetOf(progress.cursor)) === undefined;
  if (isCursorLost) Object.assign(progress, end);

  if (!before) progress.sentRoster &&= { digest: '', at: 0 };
  // The peers' histories are read again from the start, for the memory entries and rosters that
  // were skipped or dropped while sync was off.
  if (!before || (kinds.includes('memory') && !before.includes('memory'))) {
    progress.peers = progress.peers.map(({ person }) => {
      return { person, isBacklog: true, mayRepeatFrom: BOARD_START };
    });
    progress.lastFetch = undefined;
  }
}
