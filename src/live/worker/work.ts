import { HOUR } from '../../core/base/format';
import type { Scope } from '../../core/base/repo';
import { type Fault, recentFaults } from '../../core/guard/health';
import { pausedUntil } from '../../core/guard/overrule';
import { readBranches } from '../../core/journal/branches';
import { readJournal } from '../../core/journal/journal';
import { touchesIn } from '../../core/state/participants/touches';
import { readState } from '../../core/state/update';
import { loggedTurns } from '../../core/work/check-log';
import {
  type AuthorWork,
  type BranchWork,
  workByAuthor,
  workByBranch,
} from '../../webview/authors';
import { LIVE_LIMITS } from '../limits';
import { type AuthorTurns, turnsByAuthor } from '../turns';

/** Who has changed what in a checkout, and how its guard fares. */
export interface Work {
  authors: AuthorWork[];
  branches: BranchWork[];
  turns: AuthorTurns[];
  /** The agents that have a touch on each file, the latest writer first. */
  touches: Map<string, string[]>;
  pausedUntil?: number;
  /** The guard's latest, if that was within the hour. */
  fault?: Fault;
}

export function readWork(scope: Scope): Work {
  const journal = readJournal(scope.repo);
  const summaries = journal.summaries();
  const touches = new Map<string, string[]>();
  const latestFirst = touchesIn(readState(scope), summaries).sort((a, b) => b.time - a.time);
  for (const { path, agent } of latestFirst)
    touches.set(path, [...(touches.get(path) ?? []), agent]);
  return {
    authors: workByAuthor(summaries, LIVE_LIMITS.listedFilesPerAuthor),
    branches: workByBranch(
      summaries,
      readBranches(scope.repo).all,
      LIVE_LIMITS.listedFilesPerAuthor,
    ),
    turns: turnsByAuthor(loggedTurns(journal), scope.now()),
    touches,
    pausedUntil: pausedUntil(scope),
    fault: recentFaults(scope).findLast(({ at }) => scope.now() - at < HOUR),
  };
}
