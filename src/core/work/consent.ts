import { PairError } from '../base/errors';
import { SECOND, someOf } from '../base/format';
import { coveredBy } from '../base/overlap';
import type { Scope } from '../base/repo';
import { asOperand, shellWord, word } from '../base/safe-text';
import { say } from '../messages/say';
import { currentJournal } from '../recording/record';
import { isMessage } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { PARTICIPANTS_FILE } from '../state/model/files';
import { type Caller, PERSON } from '../state/model/participant';
import type { State } from '../state/model/state';
import { addAllowance, hasAllowed } from '../state/participants/allowing';
import { knownName, namesOfSession, requireName } from '../state/participants/identify';
import { join } from '../state/participants/join';
import { presenceOf } from '../state/participants/presence';
import { readState, updateState } from '../state/update';
import { BOARD_FILE, CLAIMS_FILE } from '../store/folders';
import { waitFor } from '../store/watch';
import { stateWithCaller, summariesIn } from './selection';

/** A commit with plain git changes none of the files that are watched. */
const RETRY_MS = 2 * SECOND;
const EVENTS_SEARCHED = 50;

/** Lets a peer edit and commit the caller's lines at or under `paths`, and tells it so. */
export function allowPeer(scope: Scope, caller: Caller, typed: string, paths: string[]) {
  return updateState(scope, (draft) => {
    const owner = join(draft, caller);
    const peer = knownName(draft, typed);
    if (namesOfSession(draft, caller).has(peer))
      throw new PairError('usage', `You are ${word(peer)}.`);
    if (!draft.participants.some(({ name }) => name === peer)) {
      throw new PairError('not-found', `There is no participant ${word(peer)}. See pair status.`);
    }
    addAllowance(owner, peer, paths, draft.now);
    const text = `You may edit and commit my uncommitted lines ${describePlaces(paths)}.`;
    draft.post({ agent: owner.name, kind: 'note', text, refs: paths.filter(Boolean), to: peer });
    return peer;
  });
}

export function describePlaces(paths: readonly string[]): string {
  return paths.includes('') ? 'in every file' : `in ${someOf(paths)}`;
}

/** Why the wait for an owner ended. */
export type Answer = 'allowed' | 'free' | 'replied' | 'idle' | 'gone';

export interface Question {
  owner: string;
  paths: string[];
  reason?: string;
  waitMs: number;
}

/** Asks an owner for leave, and waits. Undefined when the time ran out. */
export async function askOwner(
  scope: Scope,
  caller: Caller,
  { owner: typed, paths, reason, waitMs }: Question,
): Promise<{ owner: string; answer?: Answer; reply?: string }> {
  const state = await stateWithCaller(scope, caller);
  const [asker, owner] = [requireName(state, caller), knownName(state, typed)];
  const settled = await settledAnswer(scope, caller, owner, paths);
  if (settled) return { owner, answer: settled };

  const allow = [
    'pair allow',
    ...[asker, ...paths.map((path) => asOperand(path || '.'))].map(shellWord),
  ];
  const text = `May I edit and commit your uncommitted lines ${describePlaces(paths)}? ${reason ? `${reason} ` : ''}If so, run from the root: ${allow.join(' ')}`;
  const question = await say(scope, caller, {
    kind: 'question',
    text,
    refs: paths.filter(Boolean),
    to: owner,
  });

  let mayBeWoken = question.reach === 'woken';
  const files = [PARTICIPANTS_FILE, BOARD_FILE, CLAIMS_FILE];
  const outcome = await waitFor(
    scope,
    { files, timeoutMs: waitMs, retryMs: RETRY_MS },
    async () => {
      const reply = replyTo(scope, question.ts, owner, asker);
      // An allowance reaches the board before it is stored. Taking the lock waits for the rest.
      if (reply !== undefined) await updateState(scope, () => {});
      const answer = await settledAnswer(scope, caller, owner, paths);
      if (answer) return { answer };
      if (reply !== undefined) return { answer: 'replied' as const, reply };
      const isWorking =
        owner === PERSON || presenceOf(readState(scope), owner).presence === 'working';
      mayBeWoken &&= !isWorking;
      return isWorking || mayBeWoken ? undefined : { answer: 'idle' as const };
    },
  );
  return { owner, ...outcome };
}

/** The answer, where nothing is left to ask. */
async function settledAnswer(
  scope: Scope,
  caller: Caller,
  owner: string,
  paths: string[],
): Promise<Answer | undefined> {
  const state = readState(scope);
  const held = summariesIn(await currentJournal(scope, paths), {
    authors: [owner],
    paths,
    takesCommitted: true,
  });
  const wanted = [...held.map(({ path }) => path), ...claimedAmong(state, owner, paths)];
  if (wanted.length === 0) return 'free';
  const names = namesOfSession(state, caller);
  if (wanted.every((path) => hasAllowed(state, owner, names, path))) return 'allowed';
  return owner !== PERSON && presenceOf(state, owner).presence === 'gone' ? 'gone' : undefined;
}

function claimedAmong({ repo, claims }: State, owner: string, paths: string[]): string[] {
  const claimed = claims.filter(({ agent }) => agent === owner).flatMap((claim) => claim.paths);
  return [...paths.filter(coveredBy(repo, claimed)), ...claimed.filter(coveredBy(repo, paths))];
}

function replyTo({ repo }: Scope, since: string, owner: string, asker: string): string | undefined {
  return readBoard(repo, (board) => board.latest(EVENTS_SEARCHED)).find(
    (event) => isMessage(event) && event.agent === owner && event.to === asker && event.ts > since,
  )?.text;
}
