import type { Claim } from '../claims/claim';
import { readFolds } from '../folds/read';
import { participantNamed } from '../participants/identify';
import { PERSON } from '../participants/participant';
import { presenceOf } from '../participants/presence';
import { touchesSince } from '../participants/touches';
import { unsavedPaths } from '../participants/windows';
import { PathIndex } from '../repo/overlap';
import type { State } from '../state/state';
import { navigatorsOf } from '../tasks/task';
import { MINUTE } from '../text/format';
import type { Act, Hold } from './table';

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
  private readonly state: State;
  private readonly own: ReadonlySet<string>;
  private readonly byPath: PathIndex<PathHold>;
  private navigators: Set<string> | undefined;
  readonly all: PathHold[];

  constructor(state: State, own: ReadonlySet<string>) {
    this.state = state;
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

  onPath(path: string): PathHold[] {
    return path === '' ? this.all : this.byPath.overlapping(path);
  }

  /** What protects the lines that `author` last wrote at `time`. */
  onLines(author: string | undefined, time: number, act: Act): Hold {
    const { state } = this;
    if (author === PERSON) return state.windows.length > 0 ? 'person' : 'none';
    const participant = participantNamed(state, author);
    const presence = author === undefined ? 'gone' : presenceOf(state, author).presence;
    if (author === undefined || presence === 'gone') return 'none';

    // A lapsed touch no longer guards the lines, but they are still not another's to commit.
    const since = participant && touchesSince(state, participant);
    if (act !== 'commit' && (since === undefined || time < since)) return 'none';
    const isWriting = presence === 'working' && !this.isOwnNavigator(author);
    return isWriting ? 'working-touch' : 'idle-touch';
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
