import { PairError } from '../errors';
import { join } from '../participants/join';
import type { Caller } from '../participants/participant';
import { requirePerson } from '../participants/person-only';
import { coveredBy } from '../repo/overlap';
import type { Scope } from '../scope';
import type { Draft } from '../state/state';
import { updateState } from '../state/update';
import { word } from '../text/safe';
import { releasePaths } from './changes';
import { indexClaims, pathsHeldBy } from './claim';

export interface Released {
  agent: string;
  released: string[];
  /** What the caller still holds. */
  held: string[];
}

/** Ends the caller's claims on the repo paths and inside them. The root ends them all. */
export function release(scope: Scope, caller: Caller, paths: string[]): Promise<Released> {
  return updateState(scope, (draft) => {
    const agent = join(draft, caller).name;
    checkReleasable(draft, agent, paths);
    const released = releasePaths(draft, agent, paths, { reason: 'released' });
    return { agent, released, held: pathsHeldBy(draft.claims, agent) };
  });
}

/** Ends whichever claims overlap the repo paths, and tells their holders. */
export function forceRelease(scope: Scope, caller: Caller, paths: string[]): Promise<Released> {
  requirePerson(caller, "release someone else's claim");
  return updateState(scope, (draft) => {
    const agent = join(draft, caller).name;
    const held = indexClaims(draft.repo, draft.claims);
    const targets = [
      ...paths,
      ...paths.flatMap((path) => held.covering(path).map((at) => at.path)),
    ];
    const holders = new Set(draft.claims.map((claim) => claim.agent));
    const released = [...holders].flatMap((holder) =>
      releasePaths(draft, holder, targets, {
        reason: holder === agent ? 'released' : 'forced',
        by: agent,
      }),
    );
    return { agent, released, held: pathsHeldBy(draft.claims, agent) };
  });
}

/** A path that would stay held must not be reported as released. */
function checkReleasable(draft: Draft, agent: string, paths: string[]): void {
  const held = indexClaims(draft.repo, draft.claims);
  const isNamed = coveredBy(draft.repo, paths);
  for (const path of paths) {
    const covering = held.covering(path);
    const own = covering.filter(({ claim }) => claim.agent === agent);
    const isOwnEntry = own.some((each) => isNamed(each.path));
    const [blocker] = own.length > 0 ? own : covering;
    if (!blocker || isOwnEntry) continue;
    const reason =
      own.length > 0
        ? `lies inside your claim on ${word(blocker.path)}. Release that, then claim what you still need`
        : `is claimed by ${word(blocker.claim.agent)}, not by you`;
    throw new PairError('refused', `Nothing was released: ${word(path)} ${reason}.`);
  }
}
