import { quickHash } from '../base/ids';
import { coveredBy, PathIndex } from '../base/overlap';
import type { Scope } from '../base/repo';
import { journalFolder } from '../journal/journal';
import type { Attribute, Authorship } from '../journal/records';
import { versionsOf } from '../journal/versions';
import type { Attribution, Evidence } from '../ownership/sheet';
import type { BoardEvent } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { indexClaims } from '../state/model/claim';
import { type CallInFlight, PERSON } from '../state/model/participant';
import type { State } from '../state/model/state';
import { commonAncestor } from '../state/participants/family';
import { namesInSessionOf, participantNamed } from '../state/participants/identify';
import { BELIEVED_RUNNING_MS, callsInFlight } from '../state/participants/presence';
import { readState } from '../state/update';
import { actsUnderWay } from '../state/windows';

export interface Viewpoint {
  /** The call that has just ended, when the hook after it is recording. */
  finishing?: { agent: string; id: string; hasFailed?: boolean };
  /** The agent whose turn has ended with calls that never reported their end. */
  abandoning?: string;
  /**
   * The agent whose call is about to start. It has written nothing yet, so it is never the author.
   */
  starting?: string;
}

/** A version that Pair writes has the time at which it was planned, which is up to this much earlier. */
const PLANNING_MS = 2000;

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
  const byPerson = attributionToActs(state);
  if (suspects.length === 0) return byPerson;
  const held = indexClaims(state.repo, state.claims);
  const inBackground = state.participants
    .filter(({ activity }) => (activity?.backgroundUntil ?? 0) > state.now)
    .map(({ name }) => name);

  const isBelieved = ({ call, isFinishing }: Suspect) =>
    isFinishing || state.now - call.started < BELIEVED_RUNNING_MS;
  const conclude = (
    candidates: Suspect[],
    evidence: Evidence,
    others: string[] = [],
  ): Authorship | undefined => {
    // What any of a session's subagents may have written is their parent's.
    const author = commonAncestor(state, [...candidates.map(({ agent }) => agent), ...others]);
    if (author === undefined || !candidates.some(isBelieved)) return undefined;
    // A git command such as `stash pop` may bring back others' lines. They get their old authors
    // back only if this attribution is an inferred one.
    const isGit = candidates.some(({ call }) => call.isGit);
    const isTargeted = candidates.every(({ call }) => call.isTargeted) || undefined;
    return {
      author,
      evidence: isGit && evidence === 'observed' ? 'inferred' : evidence,
      isTargeted,
    };
  };

  const notStarting = (found: Authorship | undefined) =>
    found?.author === viewpoint.starting ? undefined : found;

  const amongUnknown = (
    path: string,
    bytes: Buffer | undefined,
    editors: string[],
  ): Authorship | undefined => {
    const unknown = suspects.filter(({ call }) => call.isUnknown);
    // Only git leaves conflict markers, whatever else is running.
    const merging = unknown.filter(({ call }) => call.isGit);
    const merger = hasMergeConflict(bytes) && notStarting(conclude(merging, 'inferred'));
    if (merger) return { ...merger, evidence: 'observed' };

    const naming = unknown.filter(({ call }) => isLikelyTarget(call, path));
    if (naming.length === 0 && unknown.every(({ isDoubted }) => isDoubted)) return undefined;
    const found = notStarting(
      naming.length > 0
        ? conclude(naming, 'observed', editors)
        : conclude(unknown, 'timing', [...inBackground, ...editors]),
    );
    const holders = held.covering(path).map(({ claim }) => claim.agent);
    return found && !holders.some((holder) => worksUnseen(state, holder, found.author))
      ? found
      : undefined;
  };

  return (path, bytes) => {
    const aiming = suspects.filter(({ targets }) => targets(path));
    const foreseen = ({ call }: Suspect) => expectedDigest(call, path);
    const hash = bytes && aiming.some(foreseen) ? quickHash(bytes) : '';
    const exact = aiming.find((suspect) => foreseen(suspect) === hash);
    if (exact)
      return {
        author: exact.agent,
        evidence: 'observed',
        isTargeted: exact.call.isTargeted,
        isWritten: true,
      };

    const expected = (suspect: Suspect) =>
      foreseen(suspect) !== undefined && !wasOvertaken(state, suspect.call, path);
    const hasRun = (suspect: Suspect) => suspect.isFinishing && !viewpoint.finishing?.hasFailed;
    const plausible = aiming.filter((suspect) => !expected(suspect) || hasRun(suspect));

    const act = byPerson(path, bytes);
    if (act && !plausible.some(({ call }) => call.paths.includes(path))) return act;

    // The content is not what any edit was expected to leave, but each may have written a part of
    // it.
    const editors = aiming.filter(isBelieved).map(({ agent }) => agent);
    if (plausible.length > 0) {
      return notStarting(
        conclude(plausible, plausible.some(expected) ? 'inferred' : 'observed', editors),
      );
    }

    return amongUnknown(path, bytes, editors);
  };
}

/** What the person is doing in an editor without a buffer, such as a rename or a discard. */
function attributionToActs(state: State): Attribute {
  const acts = actsUnderWay(state).map(({ paths, evidence }) => ({
    covers: coveredBy(state.repo, paths),
    evidence,
  }));
  return (path) => {
    const act = acts.find(({ covers }) => covers(path));
    return act && { author: PERSON, evidence: act.evidence };
  };
}

/** Whether an undo or a pull rewrote the file as the call began, so that it cannot come out as foreseen. */
function wasOvertaken({ repo }: State, { started }: CallInFlight, path: string): boolean {
  const [latest, earlier] = versionsOf({ folder: journalFolder(repo) }, path, 2);
  const isByPair = latest?.cause !== undefined && latest.content !== earlier?.content;
  return isByPair && latest.time > started - PLANNING_MS;
}

function expectedDigest({ expected = {} }: CallInFlight, path: string): string | undefined {
  return Object.hasOwn(expected, path) ? expected[path] : undefined;
}

/**
 * Whether the file has the markers of a merge. Those of a stash do not count, since one side of
 * them is someone's uncommitted work.
 */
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

export function digestOfPath(path: string): string {
  return quickHash(Buffer.from(path));
}

function isLikelyTarget({ likely }: CallInFlight, path: string): boolean {
  return Array.isArray(likely) && likely.includes(digestOfPath(path));
}

const MOST_EVENTS_READ = 1000;
/** A file's time lags the clock by up to a tick, so a write just after a claim can seem older. */
const CLOCK_LAG_MS = 20;

interface ClaimPeriod {
  agent: string;
  since: number;
  until: number;
}

/**
 * Who had claimed the path at the time `changed`. `isAtClaim` says that the content was copied as a
 * claim began, so that this new claim cannot be the answer.
 */
export type ClaimEvidence = (
  path: string,
  changed: number,
  isAtClaim?: boolean,
) => Attribution | undefined;

/**
 * Infers authors from claims. That is only for agents without hooks, since hooks report the changes
 * of the others. The claims are read on first use.
 */
export function claimEvidence(scope: Scope): ClaimEvidence {
  let periods: PathIndex<ClaimPeriod> | undefined;
  return (path, changed, isAtClaim) => {
    periods ??= readClaimPeriods(scope);
    const latestStart = isAtClaim ? changed : changed + CLOCK_LAG_MS;
    const [period] = periods
      .covering(path)
      .filter(({ since, until }) => since <= latestStart && changed < until + 1)
      .sort((a, b) => b.since - a.since);
    return period && { author: period.agent, evidence: 'inferred' };
  };
}

function readClaimPeriods(scope: Scope): PathIndex<ClaimPeriod> {
  const { claims, participants, config, repo } = readState(scope);
  const guarded = new Set(participants.filter((each) => each.lastHook).map(({ name }) => name));
  const periods = new PathIndex<ClaimPeriod>(repo);
  const named = participants.filter(({ session, chosen }) => session && chosen === undefined);
  const joined = new Map(named.map((each) => [each.name, each.joined]));
  const add = (path: string, period: ClaimPeriod) => {
    // The name may since have been given to a newcomer, who must not inherit the lines.
    const isOfNamesake = period.until <= (joined.get(period.agent) ?? 0);
    if (!guarded.has(period.agent) && !isOfNamesake) periods.add(path, period);
  };
  const ends = new Map<string, number>();
  for (const { agent, paths, since } of claims) {
    for (const path of paths) {
      add(path, { agent, since, until: Infinity });
      ends.set(`${agent}\0${path}`, Infinity);
    }
  }

  for (const { kind, agent, refs, ts, data, stamp } of claimEvents(scope)) {
    const time = Date.parse(ts);
    const holder = (kind === 'release' && data?.holder) || agent;
    // `pair` 0.1 posts nothing when a claim expires, so its claims last their time to live. We post
    // every end. If one of our claims has no end and is not held, a crash kept it from being
    // stored.
    const expiry = stamp ? -Infinity : time + config.claimTtlMs;
    for (const path of refs) {
      const key = `${holder}\0${path}`;
      if (kind === 'release') ends.set(key, time);
      else add(path, { agent, since: time, until: ends.get(key) ?? expiry });
    }
  }
  return periods;
}

/** Newest first. */
function claimEvents({ repo }: Scope): BoardEvent[] {
  const events = readBoard(repo, (board) => board.latest(MOST_EVENTS_READ));
  return events.filter(({ kind }) => kind === 'claim' || kind === 'release');
}
