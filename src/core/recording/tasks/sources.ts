import { join } from 'node:path';
import { DAY } from '../../base/format';
import type { Scope } from '../../base/repo';
import type { Journal } from '../../journal/journal';
import type { Version } from '../../journal/records';
import { versionsOf } from '../../journal/versions';
import { type Move, type Span, spansOf } from '../../state/folds/spans';
import { isRemoteName } from '../../state/model/participant';
import type { State } from '../../state/model/state';
import { worksElsewhere } from '../../state/participants/worktrees';
import { readState } from '../../state/update';
import { listStored, readRecords, VERSIONS_FOLDER } from '../../store/journal-files';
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
  const folder = join(journal.folder, VERSIONS_FOLDER);
  const files = new Map<string, Version[]>();
  // A network disk's clock may be far from ours.
  for (const { name } of listStored(folder).filter((log) => log.time > time - DAY)) {
    const versions = readRecords<Version>(join(folder, name), Infinity).reverse();
    if (versions[0]) files.set(versions[0].path, versions);
  }
  for (const path of journal.changedPaths()) {
    if (!files.has(path)) files.set(path, versionsOf(journal, path).reverse());
  }
  return files;
}
