import type { CallInFlight } from '../participants/call';
import { coveredBy } from '../repo/overlap';
import type { Scope } from '../scope';
import { sleep } from '../sleep';
import type { State } from '../state/state';
import { readState } from '../state/update';
import { SECOND } from '../text/format';

// Writers of one file take turns, so that neither undoes the other, and each change has one author.

/** An edit takes milliseconds. One that is older is waiting at a permission prompt. */
const SAME_FILE_WAIT_MS = 1.5 * SECOND;
export const SAME_FILE_POLL_MS = 10;

/** Whether a call of someone other than `agent` is about to write one of the paths. */
export function isBeingWritten(
  state: State,
  agent: string | undefined,
  wanted: readonly string[],
): boolean {
  const isWanted = coveredBy(state.repo, wanted);
  const overlaps = ({ paths }: CallInFlight) =>
    paths.some(isWanted) || wanted.some(coveredBy(state.repo, paths));
  return state.participants
    .filter(({ name }) => name !== agent)
    .flatMap(({ activity }) => activity?.calls ?? [])
    .some((other) => Math.abs(state.now - other.started) < SAME_FILE_WAIT_MS && overlaps(other));
}

export async function waitForWriters(
  scope: Scope,
  agent: string | undefined,
  paths: readonly string[],
): Promise<void> {
  for (let waited = 0; waited < SAME_FILE_WAIT_MS; waited += SAME_FILE_POLL_MS) {
    if (!isBeingWritten(readState(scope), agent, paths)) return;
    await sleep(SAME_FILE_POLL_MS, scope.signal);
  }
}
