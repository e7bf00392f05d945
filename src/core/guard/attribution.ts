import { indexClaims } from '../claims/claim';
import { quickHash } from '../hash';
import type { Attribute } from '../journal/entry';
import type { Attribution } from '../journal/slot';
import type { CallInFlight } from '../participants/call';
import { isLikelyTarget } from '../participants/call';
import { namesInSessionOf, participantNamed } from '../participants/identify';
import { BELIEVED_RUNNING_MS, callsInFlight } from '../participants/presence';
import { coveredBy } from '../repo/overlap';
import type { Scope } from '../scope';
import type { State } from '../state/state';
import { readState } from '../state/update';

export interface Viewpoint {
  /** The call whose second hook is recording. */
  finishing?: { agent: string; id: string; hasFailed?: boolean };
  /** The agent whose calls are given up, since their turn is over. */
  abandoning?: string;
  /** The agent whose first hook is recording. What is found then is never its work. */
  starting?: string;
}

interface Suspect {
  agent: string;
  call: CallInFlight;
  isFinishing: boolean;
  /** It may have been denied or interrupted. */
  isDoubted: boolean;
  targets(path: string): boolean;
}

/**
 * Each call records before it starts and after it ends, so a change that is found now was made
 * while just the calls now in flight ran. It has an author only if all that could have made it are
 * one agent's. Among commands of unknown effect, those that name the file come first.
 */
export function attributeToCalls(scope: Scope, viewpoint: Viewpoint = {}): Attribute {
  let attribute: Attribute | undefined;
  return (path, bytes) => {
    attribute ??= attributionIn(readState(scope), viewpoint);
    return attribute(path, bytes);
  };
}

function attributionIn(state: State, viewpoint: Viewpoint): Attribute {
  const suspects = suspectsIn(state, viewpoint);
  if (suspects.length === 0) return () => undefined;
  const held = indexClaims(state.repo, state.claims);
  const inBackground = state.participants
    .filter(({ activity }) => (activity?.backgroundUntil ?? 0) > state.now)
    .map(({ name }) => name);

  const isBelieved = ({ call, isFinishing }: Suspect) =>
    isFinishing || state.now - call.started < BELIEVED_RUNNING_MS;
  const conclude = (
    candidates: Suspect[],
    isObserved: boolean,
    others: string[] = [],
  ): Attribution | undefined => {
    const [author, ...rest] = new Set([...candidates.map(({ agent }) => agent), ...others]);
    if (author === undefined || rest.length > 0 || !candidates.some(isBelieved)) return undefined;
    // What git brings back may be others' lines, which regain their authors only if inferred.
    const isGit = candidates.some(({ call }) => call.isGit);
    return { author, evidence: isObserved && !isGit ? 'observed' : 'inferred' };
  };

  return (path, bytes) => {
    const aiming = suspects.filter(({ targets }) => targets(path));
    const expected = ({ call }: Suspect) =>
      call.expected && Object.hasOwn(call.expected, path) ? call.expected[path] : undefined;
    const hash = bytes && aiming.some(expected) ? quickHash(bytes) : '';
    const exact = aiming.find((suspect) => expected(suspect) === hash);
    if (exact) return { author: exact.agent, evidence: 'observed' };

    const hasRun = (suspect: Suspect) => suspect.isFinishing && !viewpoint.finishing?.hasFailed;
    const plausible = aiming.filter(
      (suspect) => expected(suspect) === undefined || hasRun(suspect),
    );
    const notStarting = (found: Attribution | undefined) =>
      found?.author === viewpoint.starting ? undefined : found;
    // An edit that has not left what it foresaw may still have written a part of what is there.
    const editors = aiming.filter(isBelieved).map(({ agent }) => agent);
    if (plausible.length > 0) {
      return notStarting(conclude(plausible, !plausible.some(expected), editors));
    }

    const unknown = suspects.filter(({ call }) => call.isUnknown);
    // Only git leaves conflict markers, whatever else is running.
    const merging = unknown.filter(({ call }) => call.isGit);
    const merger = hasMergeConflict(bytes) && notStarting(conclude(merging, false));
    if (merger) return { ...merger, evidence: 'observed' };

    const naming = unknown.filter(({ call }) => isLikelyTarget(call, path));
    if (naming.length === 0 && unknown.every(({ isDoubted }) => isDoubted)) return undefined;
    const found = notStarting(
      naming.length > 0
        ? conclude(naming, false, editors)
        : conclude(unknown, false, [...inBackground, ...editors]),
    );
    const holders = held.covering(path).map(({ claim }) => claim.agent);
    return found && !holders.some((holder) => worksUnseen(state, holder, found.author))
      ? found
      : undefined;
  };
}

/** The conflict of a stash is no such thing: one side of it is someone's uncommitted work. */
export function hasMergeConflict(bytes: Buffer | undefined): boolean {
  return bytes?.includes('\n>>>>>>> ') === true && !bytes.includes('\n>>>>>>> Stashed changes');
}

function suspectsIn(state: State, { finishing, abandoning }: Viewpoint): Suspect[] {
  return state.participants.flatMap((participant) =>
    callsInFlight(participant, state.now).map((call) => {
      const agent = participant.name;
      const isFinishing = agent === finishing?.agent && call.id === finishing.id;
      const isDoubted = !isFinishing && (call.isDoubted === true || agent === abandoning);
      return { agent, call, isFinishing, isDoubted, targets: coveredBy(state.repo, call.paths) };
    }),
  );
}

/** A holder without hooks may be editing its claim at any moment, and is the likelier author. */
function worksUnseen(state: State, holder: string, suspect: string): boolean {
  const isGuarded = participantNamed(state, holder)?.lastHook !== undefined;
  return !isGuarded && !namesInSessionOf(state, suspect).has(holder);
}
