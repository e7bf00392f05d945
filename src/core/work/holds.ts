import { type Conflict, indexClaims } from '../claims/claim';
import { conflictError } from '../claims/refusal';
import { participantsOfSession } from '../participants/identify';
import type { Caller } from '../participants/participant';
import type { State } from '../state/state';
import { type Authors, namesOfCaller } from './authors';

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
  const ofSession = caller.session ? participantsOfSession(state, caller.session) : [];
  const own = [...authors, ...namesOfCaller(state, caller), ...ofSession.map(({ name }) => name)];
  const held = indexClaims(state.repo, state.claims);
  const conflicts = files.flatMap(({ path, written = Infinity }) =>
    held
      .covering(path)
      .filter(({ claim }) => !own.includes(claim.agent) && written > claim.since)
      .map(({ path: heldPath, claim: { agent, note, since } }): Conflict => {
        return { path, heldPath, holder: agent, note, since };
      }),
  );
  if (conflicts.length === 0) return;
  const advice = caller.isPerson
    ? 'Wait for the release, or end the claim with: pair release --force <path>'
    : 'Ask the holder to release it, or name only other paths.';
  throw conflictError('refused', { headline, advice }, conflicts, state.now);
}
