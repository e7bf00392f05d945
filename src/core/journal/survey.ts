import { inBackground } from '../background';
import { headAt, headStamp } from '../git/head';
import { coveredBy } from '../repo/overlap';
import { isInternal } from '../repo/paths';
import type { Scope } from '../scope';
import { readSnapshots, type Snapshot } from '../store/snapshots';
import { someOf } from '../text/format';
import { type Journal, readJournal } from './journal';
import { JOURNAL_LIMITS } from './limits';
import { describeStat, statAt } from './working-file';

/** Up to this many changed files, looking each up again is quicker than comparing two commits. */
const FEW_CHANGED = 30;

export interface SurveyOptions {
  /** Repo paths of files or folders. Without any, the whole tree. */
  paths?: readonly string[];
  /** Asks git again how each file is converted, as a commit must. */
  isThorough?: boolean;
}

/** The files that may have changed, and what is known of them so far. */
export interface Survey {
  journal: Journal;
  stamp: string;
  head: string;
  /** Where `head` differs from the journal's, if it has moved and that was worth asking. */
  differing?: Set<string>;
  paths: string[];
  /** Whether the caller asked about the path. A move of HEAD brings up others too. */
  isNamed(path: string): boolean;
  /** Whether `git status` listed the path. Undefined when it was not asked. */
  isListed(path: string): boolean | undefined;
  snapshots: Snapshot[];
}

export async function surveyFiles(scope: Scope, options: SurveyOptions): Promise<Survey> {
  const { repo } = scope;
  const named = (options.paths ?? ['']).filter((path) => !isInternal(path));
  const stats = new Map(named.map((path) => [path, statAt(repo, path)]));
  const folders = new Set(named.filter((path) => stats.get(path)?.isDirectory()));
  // Git works while the journal is read, and the files that it knows are looked at.
  const listing =
    folders.size > 0
      ? inBackground((await import('../git/changed')).listChanged(repo, [...folders]))
      : [];
  const journal = readJournal(repo);
  const stamp = headStamp(repo);
  const { header } = journal;
  const head = header.stamp === stamp ? (header.head ?? '') : await headAt(repo, stamp);
  const isNamed = coveredBy(repo, named);
  const mayHideMore = folders.size > 0 || named.some((path) => !stats.get(path));
  const hasMoved = header.head !== head;
  const changed = hasMoved || mayHideMore ? journal.changedPaths() : [];
  const differing =
    hasMoved && changed.length > FEW_CHANGED ? await compare(scope, header.head, head) : undefined;
  const known = changed.filter((path) => hasMoved || isNamed(path));
  const snapshots = readSnapshots(repo).filter(({ path }) => isNamed(path));
  const isAsRecorded = (path: string) => {
    const isRebased = hasMoved && (differing?.has(path) ?? true);
    const entry = isRebased || options.isThorough ? undefined : journal.basedEntry(path);
    if (!entry || entry.isRacy) return false;
    return entry.stat === describeStat(stats.get(path) ?? statAt(repo, path));
  };
  const resting = new Set(known.filter(isAsRecorded));

  const listed = new Set(withUsableNames(scope, await listing));
  const isInFolder = coveredBy(repo, [...folders]);
  const isListed = (path: string) =>
    listed.has(path) || (folders.size > 0 && isInFolder(path) ? false : undefined);
  // Git and the journal can also disagree on a file that has not changed, as after a new ignore rule.
  const isStale = (path: string) =>
    resting.has(path)
      ? isListed(path) === false
      : !isAsRecorded(path) || (listed.has(path) && journal.entry(path)?.basis.isIgnored);
  const candidates = new Set([...named.filter((path) => !folders.has(path)), ...listed, ...known]);
  const stale = [...candidates].filter(isStale);
  const admitted =
    stale.length > JOURNAL_LIMITS.alwaysRecorded
      ? (await import('./surplus')).withoutSurplus(scope, journal, stale)
      : stale;
  const paths = new Set([...admitted, ...snapshots.map(({ path }) => path)]);
  return { journal, stamp, head, differing, paths: [...paths], isNamed, isListed, snapshots };
}

/** A name that is not UTF-8 reaches us altered, and its file would seem to have been deleted. */
function withUsableNames(scope: Scope, paths: string[]): string[] {
  const altered = new Set(
    paths.filter((path) => path.includes('\ufffd') && !statAt(scope.repo, path)),
  );
  if (altered.size === 0) return paths;
  scope.warn(`Pair leaves out ${someOf([...altered])}: the name is not UTF-8.`);
  return paths.filter((path) => !altered.has(path));
}

/** Undefined when git cannot tell, as for a commit that is gone, or when any basis may differ. */
async function compare({ repo }: Scope, before: string | undefined, after: string) {
  if (!before || !after) return undefined;
  const { differences } = await import('../git/previews');
  const found = await differences(repo, before, after).catch(() => undefined);
  const paths = found && [...found.keys()];
  return paths && !paths.some((path) => path.endsWith('.gitattributes'))
    ? new Set(paths)
    : undefined;
}
