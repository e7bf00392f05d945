import { MINUTE } from '../base/format';
import { PathIndex } from '../base/overlap';
import { readFolds } from '../state/folds/read';
import { navigatorsOf } from '../state/folds/task';
import type { Claim } from '../state/model/claim';
import { PERSON } from '../state/model/participant';
import type { State } from '../state/model/state';
import { hasAllowed, hasGivenLeave } from '../state/participants/allowing';
import { withKin } from '../state/participants/family';
import { participantNamed } from '../state/participants/identify';
import { presenceOf } from '../state/participants/presence';
import { touchesSince } from '../state/participants/touches';
import { unsavedPaths } from '../state/windows';

/** What a call does to someone's lines. */
export type Act = 'edit' | 'discard' | 'set-aside' | 'commit';

/** What protects those lines. */
export type Hold =
  'active-claim' | 'idle-claim' | 'working-touch' | 'idle-touch' | 'unsaved' | 'person' | 'none';

export type Ruling = 'allow' | 'ask' | 'refuse';

const TABLE: Record<Hold, Record<Act, Ruling>> = {
  'active-claim': { edit: 'refuse', discard: 'refuse', 'set-aside': 'refuse', commit: 'refuse' },
  'idle-claim': { edit: 'ask', discard: 'ask', 'set-aside': 'ask', commit: 'ask' },
  'working-touch': { edit: 'refuse', discard: 'refuse', 'set-aside': 'refuse', commit: 'refuse' },
  'idle-touch': { edit: 'allow', discard: 'ask', 'set-aside': 'allow', commit: 'ask' },
  unsaved: { edit: 'refuse', discard: 'refuse', 'set-aside': 'refuse', commit: 'allow' },
  person: { edit: 'allow', discard: 'ask', 'set-aside': 'allow', commit: 'allow' },
  none: { edit: 'allow', discard: 'allow', 'set-aside': 'allow', commit: 'allow' },
};

/** Work that is not recorded could not be restored, so discarding it asks at the least. */
export function rulingFor(hold: Hold, act: Act, isRecorded = true): Ruling {
  const verdict = TABLE[hold][act];
  return verdict === 'allow' && act === 'discard' && !isRecorded ? 'ask' : verdict;
}

export function strictest(verdicts: readonly Ruling[]): Ruling {
  return (['refuse', 'ask'] as const).find((each) => verdicts.includes(each)) ?? 'allow';
}

const IDLE_CLAIM_MS = 10 * MINUTE;

/** A hold on a whole file or folder. */
export interface PathHold {
  hold: Hold;
  holder: string;
  path: string;
  claim?: Claim;
}

/** Everyone else's holds in a checkout, as they stand against one session. */
export class Holds {
  readonly state: State;
  private readonly names: ReadonlySet<string>;
  /** With their kin. */
  private readonly own: ReadonlySet<string>;
  private readonly byPath: PathIndex<PathHold>;
  private navigators: Set<string> | undefined;
  readonly all: PathHold[];

  constructor(state: State, names: ReadonlySet<string>) {
    const own = withKin(state, names);
    this.state = state;
    this.names = names;
    this.own = own;
    const holders = new Set(state.claims.map(({ agent }) => agent));
    const holdOf = new Map([...holders].map((holder) => [holder, claimHold(state, holder)]));
    const claimed = state.claims
      .filter(({ agent }) => !own.has(agent))
      .flatMap((claim) => {
        const hold = holdOf.get(claim.agent) as Hold;
        return claim.paths.map((path): PathHold => ({ hold, holder: claim.agent, path, claim }));
      });
    const unsaved = unsavedPaths(state).map(
      (path): PathHold => ({ hold: 'unsaved', holder: PERSON, path }),
    );
    this.all = [...claimed, ...unsaved];
    this.byPath = new PathIndex(state.repo);
    for (const each of this.all) this.byPath.add(each.path, each);
  }

  isOwn(author: string | undefined): boolean {
    return author !== undefined && this.own.has(author);
  }

  /** Whether the holder has let this session edit and commit its lines at the path. */
  isAllowedBy(holder: string | undefined, path: string, mayFollowOn = true): boolean {
    return (mayFollowOn ? hasAllowed : hasGivenLeave)(this.state, holder, this.names, path);
  }

  /** For a subagent: the siblings that ran beside it, and have left these turns to their parent. */
  finishedSiblingsIn(changes: readonly { turn?: number; author?: string }[]): string[] {
    const caller = participantNamed(this.state, [...this.names][0]);
    if (caller?.parent === undefined) return [];
    const turns = changes.filter(({ author }) => this.isOwn(author)).map(({ turn }) => turn);
    return this.state.participants
      .filter(({ name, gone = 0 }) => !this.isOwn(name) && gone > caller.joined)
      .filter(({ passed }) => passed?.some((turn) => turns.includes(turn)))
      .map(({ name }) => name);
  }

  onPath(path: string): PathHold[] {
    return path === '' ? this.all : this.byPath.overlapping(path);
  }

  /** What protects the lines that `author` last wrote at `time`. */
  onLines(author: string | undefined, time: number, act: Act): Hold {
    const { state } = this;
    if (author === PERSON) return 'person';
    if (author === undefined) return this.mayBeOfAgent(time) ? 'none' : 'person';
    const participant = participantNamed(state, author);
    const { presence } = presenceOf(state, author);
    if (presence === 'gone') return 'none';

    // Once a touch has lapsed, others may edit those lines, but still not commit them.
    const since = participant && touchesSince(state, participant);
    if (act !== 'commit' && (since === undefined || time < since)) return 'none';
    const isWriting = presence === 'working' && !this.isOwnNavigator(author);
    return isWriting ? 'working-touch' : 'idle-touch';
  }

  /** A change without an author that was made while no agent's call ran is taken for the person's. */
  private mayBeOfAgent(time: number): boolean {
    return this.state.participants.some(({ activity }) =>
      activity?.overlaps?.some(({ start, end }) => start <= time && time <= end),
    );
  }

  /** Whether something that this session started in the background may have been running. */
  wasInBackground(time: number): boolean {
    return this.state.participants.some(
      ({ name, activity }) => this.isOwn(name) && time < (activity?.backgroundUntil ?? 0),
    );
  }

  /** After a swap the old driver is busy reviewing, and the new one must be able to go on. */
  private isOwnNavigator(name: string): boolean {
    this.navigators ??= navigatorsOf(readFolds(this.state.repo).tasks, this.own);
    return this.navigators.has(name);
  }
}

function claimHold(state: State, holder: string): Hold {
  const { presence, lastSeen } = presenceOf(state, holder);
  return presence !== 'working' && state.now - lastSeen >= IDLE_CLAIM_MS
    ? 'idle-claim'
    : 'active-claim';
}
