import { HOUR } from '../../base/format';
import { coveredBy } from '../../base/overlap';
import type { Participant } from '../model/participant';
import type { State } from '../model/state';
import { namesInSessionOf, participantNamed } from './identify';

export const ALLOWANCE_MS = HOUR;
const MOST_ALLOWANCES = 50;

/** Lets `peer` edit and commit the owner's lines at or under `paths`, for a while. */
export function addAllowance(owner: Participant, peer: string, paths: string[], now: number): void {
  const current = (owner.allows ?? []).filter(({ until }) => until > now).slice(-MOST_ALLOWANCES);
  owner.allows = [...current, { peer, paths, until: now + ALLOWANCE_MS }];
}

/** Whether `owner` has allowed one of the names in `peers` at the path. */
export function hasAllowed(
  state: State,
  owner: string | undefined,
  peers: Iterable<string>,
  path: string,
): boolean {
  if (owner === undefined || !state.participants.some(({ allows }) => allows)) return false;
  const names = new Set([...peers].flatMap((peer) => [...namesInSessionOf(state, peer)]));
  return [...namesInSessionOf(state, owner)]
    .flatMap((name) => participantNamed(state, name)?.allows ?? [])
    .some(({ peer, paths, until }) => {
      return until > state.now && names.has(peer) && coveredBy(state.repo, paths)(path);
    });
}
