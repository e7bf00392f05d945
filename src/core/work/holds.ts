import { type Conflict, indexClaims } from '../claims/claim';
import { conflictError } from '../claims/refusal';
import { PairError } from '../errors';
import { pausedUntil } from '../guard/overrule';
import { namesOfSession } from '../participants/identify';
import type { Caller } from '../participants/participant';
import { unsavedPaths } from '../participants/windows';
import { coveredBy } from '../repo/overlap';
import type { State } from '../state/state';
import { refuseNavigator } from '../tasks/navigator';
import { someOf } from '../text/format';
import type { Authors } from './authors';

/** A file to act on. `written` is when the lines in question were last written. */
export interface Wanted {
  path: string;
  written?: number;
}

/** Refuses files under another's claim. Lines from before the claim stay their author's to take. */
export function checkHolds(
  state: State,
  { caller, authors = [] }: { caller: Caller; authors?: Authors },
  files: readonly Wanted[],
  headline: string,
): void {
  refuseNavigator(state, caller);
  const own = [...authors, ...namesOfSession(state, caller)];
  const held = indexClaims(state.repo, state.claims);
  const conflicts = files.flatMap(({ path, written = Infinity }) =>
    held
      .covering(path)
      .filter(({ claim }) => !own.includes(claim.agent) && written > claim.since)
      .map(({ path: heldPath, claim: { agent, note, since } }): Conflict => {
        return { path, heldPath, holder: agent, note, since };
      }),
  );
  if (conflicts.length === 0 || isPaused(state)) return;
  const advice = caller.isPerson
    ? 'Wait for the release, or end the claim with: pair release --force <path>'
    : 'Ask the holder to release it, or name only other paths.';
  throw conflictError('refused', { headline, advice }, conflicts, state.now);
}

function isPaused({ repo, now }: State): boolean {
  return pausedUntil({ repo, now: () => now, warn() {} }) !== undefined;
}

/** An agent writes no file in which the person has unsaved edits. */
export function checkSaved(
  state: State,
  caller: Caller,
  files: readonly Wanted[],
  headline: string,
): void {
  const isUnsaved = coveredBy(state.repo, caller.isPerson ? [] : unsavedPaths(state));
  const unsaved = files.map(({ path }) => path).filter(isUnsaved);
  if (unsaved.length === 0 || isPaused(state)) return;
  const reason = `The person has unsaved edits in ${someOf(unsaved)}. Try again once they are saved.`;
  throw new PairError('refused', `${headline} ${reason}`);
}
