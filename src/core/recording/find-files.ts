import { inBackground } from '../base/async';
import { count, mention, someOf } from '../base/format';
import { groupBy } from '../base/lists';
import { coveredBy } from '../base/overlap';
import { isInternal } from '../base/paths';
import type { Repo, Scope } from '../base/repo';
import { headAt, headStamp } from '../git/head';
import { differences } from '../git/revisions';
import { changedIn, type IndexState, listChanges } from '../git/status';
import { watchOf } from '../git/watches';
import { type Journal, readJournal } from '../journal/journal';
import { JOURNAL_LIMITS } from '../journal/records';
import { describeStat, readWorkingFile, statAt } from '../journal/working-file';
import { readSnapshots, type Snapshot } from '../store/snapshots';
import { contentIdOf } from './writer';

/** When HEAD has moved, looking up so few changed files again is quicker than comparing the commits. */
const FEW_CHANGED = 30;

export interface SurveyOptions {
  /** Repo paths of files or folders. Without any, the whole tree. */
  paths?: readonly string[];
  /** Asks git again how each file is converted, as a commit must. */
  isThorough?: boolean;
  /** A watch may say what has changed, where this process has one. That is for the guard's hooks. */
  mayUseWatch?: boolean;
}

/** The files that may have changed, and what is known of them so far. */
export interface Survey {
  journal: Journal;
  /** From `headStamp`, and the commit that it stands for. */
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
  /** Only where git was asked about a folder, and no watch. */
  index?: IndexState;
}

/** The first step of a recording: finds the files that may differ from what the journal has. */
export async function findFiles(scope: Scope, options: SurveyOptions): Promise<Survey> {
  const { repo } = scope;
  const named = (options.paths ?? ['']).filter((path) => !isInternal(path));
  const stats = new Map(named.map((path) => [path, statAt(repo, path)]));
  const folders = new Set(named.filter((path) => stats.get(path)?.isDirectory()));
  // Git works while the journal is read, and the files that it knows are looked at.
  const listing = folders.size > 0 ? inBackground(listIn(repo, [...folders], options)) : undefined;
  const journal = readJournal(repo);
  const stamp = headStamp(repo);
  const { header } = journal;
  const head = header.stamp === stamp ? (header.head ?? '') : await headAt(repo, stamp);
  const isNamed = coveredBy(repo, named);
  // A named path that is missing may have been a folder.
  const mayCoverOthers = folders.size > 0 || named.some((path) => !stats.get(path));
  const hasMoved = header.head !== head;
  const changed = hasMoved || mayCoverOthers ? journal.changedPaths() : [];
  const differing =
    hasMoved && changed.length > FEW_CHANGED
      ? await pathsBetween(scope, header.head, head)
      : undefined;
  const known = changed.filter((path) => hasMoved || isNamed(path));
  const snapshots = readSnapshots(repo).filter(({ path }) => isNamed(path));
  const isAsRecorded = (path: string) => {
    const isRebased = hasMoved && (differing?.has(path) ?? true);
    const entry = isRebased || options.isThorough ? undefined : journal.basedEntry(path);
    if (!entry || entry.isRacy) return false;
    return entry.stat === describeStat(stats.get(path) ?? statAt(repo, path));
  };
  const unchanged = new Set(known.filter(isAsRecorded));

  const { changed: found = [], touched = [], index } = (await listing) ?? {};
  const listed = new Set(withUsableNames(scope, found));
  const unasked = new Set(touched.filter(isNamed));
  const isInFolder = coveredBy(repo, [...folders]);
  const isListed = (path: string) =>
    listed.has(path) || (isInFolder(path) && !unasked.has(path) ? false : undefined);
  // Git and the journal can also disagree on a file that has not changed, as after a new ignore rule.
  const isStale = (path: string) =>
    unchanged.has(path)
      ? isListed(path) === false && journal.summary(path)?.shares.length !== 0
      : !isAsRecorded(path) || (listed.has(path) && journal.entry(path)?.basis.isIgnored);
  const files = named.filter((path) => !folders.has(path));
  const candidates = new Set([...files, ...unasked, ...listed, ...known]);
  const stale = [...candidates].filter(isStale);
  const withinLimit =
    stale.length > JOURNAL_LIMITS.alwaysRecorded ? withinFileLimit(scope, journal, stale) : stale;
  const paths = new Set([...withinLimit, ...snapshots.map(({ path }) => path)]);
  return {
    journal,
    stamp,
    head,
    differing,
    paths: [...paths],
    isNamed,
    isListed,
    snapshots,
    index,
  };
}

interface Listing {
  changed: string[];
  /** Written since git was last asked. The journal compares these with HEAD itself. */
  touched?: string[];
  index?: IndexState;
}

async function listIn(repo: Repo, folders: string[], options: SurveyOptions): Promise<Listing> {
  const seen = options.mayUseWatch ? await watchOf(repo)?.glance() : undefined;
  if (!seen) return listChanges(repo, folders);
  return { changed: await changedIn(repo, folders, seen.status), touched: seen.touched };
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

/** Undefined when git cannot tell, as for a commit that is gone, or when new attributes may affect any file. */
async function pathsBetween({ repo }: Scope, before: string | undefined, after: string) {
  if (!before || !after) return undefined;
  const found = await differences(repo, before, after).catch(() => undefined);
  const paths = found && [...found.keys()];
  return paths && !paths.some((path) => path.endsWith('.gitattributes'))
    ? new Set(paths)
    : undefined;
}

/**
 * The paths that the journal has room for. Past its limit, the newly changed files of the fullest
 * folder are left out, so that a flood in one place costs no other work its protection.
 */
function withinFileLimit(scope: Scope, journal: Journal, paths: string[]): string[] {
  const { changedFiles, alwaysRecorded } = JOURNAL_LIMITS;
  const room = Math.max(alwaysRecorded, changedFiles - journal.changedPaths().length);
  const leftOut = new Set<string>();
  for (
    let newlyChanged = paths.filter((path) => !journal.summary(path));
    newlyChanged.length > room;
  ) {
    const { folder, files } = fullestFolder(newlyChanged);
    for (const path of files) leftOut.add(path);
    newlyChanged = newlyChanged.filter((path) => !leftOut.has(path));
    scope.warn(
      `Pair records up to ${changedFiles} changed files, and leaves out ${count(files.length, 'file')} in ${mention(folder || '.')}. Commit them with git, or ignore them.`,
    );
  }
  return paths.filter((path) => !leftOut.has(path));
}

/**
 * The folder to leave out: the top-level one with the most files, narrowed to a subfolder for as
 * long as that holds more than half of them. Files that lie directly in a folder count as one group.
 */
function fullestFolder(files: string[], folder = ''): { folder: string; files: string[] } {
  const parts = groupBy(
    files,
    (path) => path.slice(0, path.indexOf('/', folder.length) + 1) || folder,
  );
  const [fullest, itsFiles] = [...parts].reduce((most, part) =>
    part[1].length > most[1].length ? part : most,
  );
  if (folder !== '' && itsFiles.length * 2 <= files.length) return { folder, files };
  return fullest === folder ? { folder, files: itsFiles } : fullestFolder(itsFiles, fullest);
}

/** Whether the journal has nothing to take in. */
export function isUpToDate(
  { journal, stamp, paths, snapshots }: Survey,
  options: SurveyOptions,
): boolean {
  if (journal.header.stamp !== stamp) return false;
  if (paths.length === 0) return true;
  if (!options.paths || options.isThorough) return false;
  // A file that was recorded just after a write is found again, since its stat proves nothing. That
  // happens before most repeat edits, and comparing its content here spares them the lock.
  const isUnchanged = (path: string) => {
    const entry = journal.basedEntry(path);
    if (!entry?.isRacy) return false;
    if (entry.stat !== describeStat(statAt(journal.repo, path))) return false;
    return entry.content === contentIdOf(readWorkingFile(journal.repo, path));
  };
  return snapshots.length === 0 && paths.every(isUnchanged);
}
