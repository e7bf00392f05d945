import { DAY } from '../../base/format';
import type { Scope } from '../../base/repo';
import type { Journal } from '../../journal/journal';
import type { Version } from '../../journal/records';
import { versionsByFile } from '../../journal/version-logs';
import { versionsOf } from '../../journal/versions';
import { type Move, type Span, spansOf } from '../../state/folds/spans';
import { isRemoteName } from '../../state/model/participant';
import type { State } from '../../state/model/state';
import { worksElsewhere } from '../../state/participants/worktrees';
import { readState } from '../../state/update';
import { type ClaimEvidence, claimEvidence } from '../authors';
import { readPlainCommits } from './plain-commits';

/** What the work of tasks is worked out from. Asked for the oldest task first, it reads each part once. */
export class Sources {
  readonly scope: Scope;
  readonly journal: Journal;
  readonly moves: readonly Move[];
  /** Of this checkout's drivers. */
  readonly spans: Span[];
  readonly state: State;
  readonly byClaims: ClaimEvidence;
  /** These may also give what is earlier. */
  readonly versionsSince = keptBackTo((time) => readVersions(this.journal, time));
  readonly commitsSince = keptBackTo((time) => readPlainCommits(this.scope.repo, this.moves, time));

  constructor(scope: Scope, journal: Journal, moves: readonly Move[]) {
    this.scope = scope;
    this.journal = journal;
    this.moves = moves;
    this.state = readState(scope);
    const isHere = (name: string) => !isRemoteName(name) && !worksElsewhere(this.state, name);
    this.spans = spansOf(moves).filter(({ driver }) => isHere(driver));
    this.byClaims = claimEvidence(scope);
  }
}

/** Reads again only when asked to go further back. */
function keptBackTo<Value>(read: (time: number) => Value): (time: number) => Value {
  let kept: { time: number; value: Value } | undefined;
  return (time) => {
    if (!kept || time < kept.time) kept = { time, value: read(time) };
    return kept.value;
  };
}

/** The versions, oldest first, of each file that is changed or may have a version since then. */
function readVersions(journal: Journal, time: number): Map<string, Version[]> {
  const recent = [...versionsByFile(journal, 1)]
    .flat()
    // A version that was noticed late is dated by its file, and a network disk's clock may be far from ours.
    .filter((last) => last.time > time - DAY);
  const paths = new Set([...recent.map(({ path }) => path), ...journal.changedPaths()]);
  return new Map([...paths].map((path) => [path, versionsOf(journal, path).reverse()]));
}
