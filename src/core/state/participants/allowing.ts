import { HOUR } from '../../base/format';
import { coveredBy } from '../../base/overlap';
import type { Participant } from '../model/participant';
import type { State } from '../model/state';
import { areKin, withAncestors } from './family';
import { namesInSessionOf, participantNamed } from './identify';

export const ALLOWANCE_MS = HOUR;
const MOST_ALLOWANCES = 50;

/** Lets `peer` edit and commit the owner's lines at or under `paths`, for a while. */
export function addAllowance(owner: Participant, peer: string, paths: string[], now: number): void {
  const current = (owner.allows ?? []).filter(({ until }) => until > now).slice(-MOST_ALLOWANCES);
  owner.allows = [...current, { peer, paths, until: now + ALLOWANCE_MS }];
}

/** Whether `owner` has allowed one of the names in `peers` at the path. Kin need no leave. */
export function hasAllowed(
  state: State,
  owner: string | undefined,
  peers: Iterable<string>,
  path: string,
): boolean {
  if (owner === undefined || !state.participants.some(({ allows, parent }) => allows || parent))
    return false;
  const asking = [...peers].flatMap((peer) => [...namesInSessionOf(state, peer)]);
  if (asking.some((name) => areKin(state, name, owner))) return true;
  const names = withAncestors(state, asking);
  return [...namesInSessionOf(state, owner)]
    .flatMap((name) => participantNamed(state, name)?.allows ?? [])
    .some(({ peer, paths, until }) => {
      return until > state.now && names.has(peer) && coveredBy(state.repo, paths)(path);
    });
}
