import { HOUR } from '../../base/format';
import { coveredBy } from '../../base/overlap';
import type { Participant } from '../model/participant';
import type { State } from '../model/state';
import { chatsLeftFor } from './chats';
import { areKin, withAncestors } from './family';
import { namesInSessionOf, participantNamed } from './identify';

export const ALLOWANCE_MS = HOUR;
const MOST_ALLOWANCES = 50;

/** Lets `peer` edit and commit the owner's lines at or under `paths`, for a while. */
export function addAllowance(owner: Participant, peer: string, paths: string[], now: number): void {
  const current = (owner.allows ?? []).filter(({ until }) => until > now).slice(-MOST_ALLOWANCES);
  owner.allows = [...current, { peer, paths, until: now + ALLOWANCE_MS }];
}

/** Whether `owner` lets one of the names in `peers` edit and commit its lines at the path. */
export function hasAllowed(
  state: State,
  owner: string | undefined,
  peers: Iterable<string>,
  path: string,
): boolean {
  const names = [...peers];
  return (
    hasGivenLeave(state, owner, names, path) ||
    namesLeftFor(state, names).some((each) => each === owner)
  );
}

/** The finished chats that the person left for one of these, or for the one that it works for. */
export function namesLeftFor(state: State, names: Iterable<string>): string[] {
  if (!state.participants.some(({ isChat }) => isChat)) return [];
  return [...withAncestors(state, names)]
    .flatMap((name) => participantNamed(state, name) ?? [])
    .flatMap((chat) => chatsLeftFor(state, chat).map(({ name }) => name));
}

/** As `hasAllowed`, without chats that were left. Kin need no leave. */
export function hasGivenLeave(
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
