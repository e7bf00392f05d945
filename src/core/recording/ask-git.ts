import { join } from 'node:path';
import { idOf } from '../base/ids';
import { FOLDER_MODE, LINK_MODE } from '../base/modes';
import { parentsOf } from '../base/overlap';
import { isRepoRoot, type Repo, type Scope } from '../base/repo';
import {
  type Attributes,
  checkedOut,
  type FileSettings,
  readAttributes,
  readFileSettings,
} from '../git/attributes';
import { isObjectId } from '../git/head';
import { findIgnored, findInstalled } from '../git/ignored';
import { type ObjectReader, type TreeEntry, withObjects } from '../git/objects';
import { gitText } from '../git/run';
import { listChanged } from '../git/status';
import type { Journal } from '../journal/journal';
import { type Attribute, type Basis, type GivenSheet, JOURNAL_LIMITS } from '../journal/records';
import { bytesOf, cleaned, hasLines, isDamaged } from '../journal/versions';
import { describeStat, statAt } from '../journal/working-file';
import { isBinary } from '../ownership/lines';
import type { Snapshot } from '../store/snapshots';
import type { Survey, SurveyOptions } from './find-files';
import { generatedTest } from './generated';

/** Some files to record, with all that git had to be asked about them. */
export interface FileBatch {
  survey: Survey;
  paths: string[];
  lookups: Lookups;
  snapshots: Map<string, Snapshot[]>;
  /** The files that git found unchanged, with the stat that they had then. */
  asInHead: Map<string, string>;
  attribute?: Attribute;
  given?: ReadonlyMap<string, GivenSheet>;
}

/**
 * The second step of a recording: asks git what HEAD has for each file, unless the journal knows.
 * It comes before the lock is taken, since git never runs under one.
 */
export async function askGit(
  { repo }: Scope,
  survey: Survey,
  paths: string[],
  options: SurveyOptions & Pick<FileBatch, 'attribute' | 'given'>,
): Promise<FileBatch> {
  const { journal, head, stamp, isListed } = survey;
  const snapshots = new Map(paths.map((path): [string, Snapshot[]] => [path, []]));
  for (const snapshot of survey.snapshots) snapshots.get(snapshot.path)?.push(snapshot);
  const otherHeads = (path: string) =>
    (snapshots.get(path) ?? [])
      .map((snapshot) => snapshot.head)
      .filter((other) => other !== stamp && (other === '' || isObjectId(other)));

  const unknown = paths.filter((path) => {
    const entry = journal.basedEntry(path);
    if (!entry || journal.header.head !== head || options.isThorough) return true;
    const isDoubted = entry.sheet ? isListed(path) === false : entry.basis.isIgnored;
    return isDoubted || isDamaged(journal, entry.basis) || otherHeads(path).length > 0;
  });
  const hints = {
    isListed: (path: string) => isListed(path) === true,
    otherHeads,
    isThorough: options.isThorough,
    isGiven: (path: string) => options.given?.has(path) ?? false,
  };
  const lookups =
    unknown.length > 0 ? await lookUp(journal, unknown, head, hints) : { files: new Map() };

  // Without a copy of both sides, only git can tell whether a file has changed.
  const incomparable = paths.filter((path) => {
    const basis = (lookups.files.get(path) ?? journal.entry(path))?.basis;
    if (!basis?.oid) return false;
    const isLarge = (statAt(repo, path)?.size ?? 0) > JOURNAL_LIMITS.fileBytes;
    return !basis.id || isLarge || (basis.form === 'filtered' && isListed(path) === false);
  });
  const stats = incomparable.map((path) => [path, describeStat(statAt(repo, path))] as const);
  const differing = new Set(stats.length > 0 ? await listChanged(repo, incomparable) : []);
  const asInHead = new Map(stats.filter(([path]) => !differing.has(path)));
  const { attribute, given } = options;
  return { survey, paths, lookups, snapshots, asInHead, attribute, given };
}

/** A named path that is missing may be a folder of HEAD's, whose files must then be recorded too. */
export async function filesOfDeletedFolders({ repo }: Scope, { lookups, survey }: FileBatch) {
  const folders = [...lookups.files]
    .filter(([path, { isFolder }]) => isFolder && survey.isListed(path) === undefined)
    .map(([path]) => path);
  return folders.length > 0 ? listChanged(repo, folders) : [];
}

const MOST_COMMITS_SEARCHED = 20;

/** What git was asked about a file, ahead of the lock. */
export interface Lookup {
  basis: Basis;
  bytes?: Buffer;
  /** Nothing of the basis was taken from the journal, as in a thorough recording. */
  isFresh: boolean;
  /** HEAD has a folder there. */
  isFolder?: boolean;
  /** The file differs between the journal's HEAD and this one. */
  isRebased?: boolean;
  /** Its last recorded version is in a commit that HEAD has since left. */
  isCommittedElsewhere?: boolean;
  /**
   * Those earlier HEADs, under which snapshots were taken, that have the same version of the file.
   */
  sameAt: string[];
}

export interface Lookups {
  files: Map<string, Lookup>;
  settings?: FileSettings;
}

interface Hints {
  /** `git status` listed the path, so it is not ignored. */
  isListed(path: string): boolean;
  /** The other HEADs under which snapshots of the path were taken. */
  otherHeads(path: string): string[];
  /** Pair itself has worked out the file's sheet, so nothing was lost from it. */
  isGiven(path: string): boolean;
  isThorough?: boolean;
}

/** Asks git for each path's file in `head`. One process serves them all. */
async function lookUp(
  journal: Journal,
  paths: readonly string[],
  head: string,
  { isListed, otherHeads, isGiven, isThorough }: Hints,
): Promise<Lookups> {
  if (paths.length === 0) return { files: new Map() };
  const { repo, header } = journal;
  return withObjects(repo, async (objects) => {
    const settings = await readFileSettings(repo, header.settings);
    const [attributes, entries, isGenerated] = await Promise.all([
      readAttributes(repo, paths, settings),
      Promise.all(paths.map((path) => objects.fileAt(head, path))),
      generatedTest(repo),
    ]);
    const untracked = paths.filter((path, at) => !entries[at] && !isListed(path));
    const unrecorded = await findUnrecorded(repo, untracked);
    const wasCommitted = commitSearch(journal, objects);

    const compareHeads = async (path: string, file?: TreeEntry) => {
      const isSameAt = async (other: string) =>
        other === head || (await objects.fileAt(other, path))?.oid === file?.oid;
      const sameAt: string[] = [];
      for (const other of otherHeads(path)) if (await isSameAt(other)) sameAt.push(other);
      const previous = header.head ?? head;
      const isCommittedElsewhere =
        previous !== head && !isGiven(path) && (await wasCommitted(path));
      return { sameAt, isRebased: !(await isSameAt(previous)), isCommittedElsewhere };
    };
    const describe = async (path: string, file?: TreeEntry): Promise<[string, Lookup]> => {
      const given = attributes.get(path);
      const known = isThorough ? undefined : knownBasis(journal, path, file);
      const moves = await compareHeads(path, file);
      const isFolder = !file && (await objects.entryAt(head, path))?.mode === FOLDER_MODE;
      const { bytes, form } = known
        ? { ...known, bytes: undefined }
        : await readBase(objects, file, given, settings);
      const basis: Basis = {
        ...file,
        ...known,
        form,
        isGenerated: isGenerated(path, given) || undefined,
        isIgnored: unrecorded.has(path) || undefined,
      };
      const lookup = { basis, bytes, isFresh: !known, isFolder, ...moves };
      return [path, form === 'filtered' ? lookup : describeBytes(lookup)];
    };
    const files = new Map(await Promise.all(paths.map((path, at) => describe(path, entries[at]))));
    await checkOutFiltered(repo, files);
    return { files, settings };
  });
}

/** A move of HEAD leaves most changed files' bases as they were. */
function knownBasis(journal: Journal, path: string, file: TreeEntry | undefined) {
  const basis = journal.entry(path)?.basis;
  const isSame = basis?.id && basis.oid === file?.oid && basis.mode === file?.mode;
  return isSame && !isDamaged(journal, basis) ? basis : undefined;
}

async function readBase(
  objects: ObjectReader,
  file: TreeEntry | undefined,
  attributes: Attributes = {},
  settings: FileSettings,
): Promise<{ bytes?: Buffer; form: Basis['form'] }> {
  // Checking out a file of Git LFS could download it.
  if (attributes.filter === 'lfs') return { form: 'filtered' };
  const bytes = file && (await objects.blob(file.oid, JOURNAL_LIMITS.fileBytes));
  if (file?.mode === LINK_MODE) return { bytes, form: undefined };
  const { text, eol, filter, ident, 'working-tree-encoding': encoding } = attributes;
  if ([filter, ident, encoding].some((value) => value !== undefined && value !== 'unset')) {
    return { bytes, form: 'filtered' };
  }
  const isText = text === 'set' || (text === undefined && eol !== undefined);
  const isAuto = text === 'auto' || (text === undefined && settings.autocrlf);
  // With `text=auto`, git leaves the line ends of a file that was committed with CRLF.
  const converts = isText || (isAuto && !bytes?.includes('\r\n'));
  return { bytes, form: converts ? 'crlf' : undefined };
}

/**
 * Completes the basis from HEAD's bytes. A binary file's bytes are dropped, since git keeps them.
 */
function describeBytes(lookup: Lookup): Lookup {
  const { basis, bytes } = lookup;
  if (basis.oid === undefined || basis.id !== undefined) return lookup;
  basis.id = bytes && idOf(bytes);
  basis.hasNoLines = !bytes || basis.mode === LINK_MODE || !hasLines(bytes) || undefined;
  if (bytes && isBinary(bytes)) lookup.bytes = undefined;
  basis.size = lookup.bytes?.length;
  return lookup;
}

/** Each takes a git process and a filter's, so they are read one at a time. */
async function checkOutFiltered(repo: Repo, files: Map<string, Lookup>): Promise<void> {
  for (const [path, lookup] of files) {
    const { form, oid } = lookup.basis;
    if (form !== 'filtered' || oid === undefined) continue;
    if (lookup.bytes) lookup.bytes = await checkedOut(repo, path, oid, JOURNAL_LIMITS.fileBytes);
    describeBytes(lookup);
  }
}

/** The paths that git ignores, that a tool installed, or that belong to another repository. */
async function findUnrecorded(repo: Repo, paths: string[]): Promise<Set<string>> {
  const isForeign = (folder: string) =>
    isRepoRoot(join(repo.root, folder)) || statAt(repo, folder)?.isSymbolicLink();
  const foreign = new Set(paths.filter((path) => parentsOf(path).some(isForeign)));
  const own = paths.filter((path) => !foreign.has(path));
  const ignored = await findIgnored(repo, own);
  const installed = await findInstalled(
    repo,
    own.filter((path) => !ignored.has(path)),
  );
  return new Set([...foreign, ...ignored, ...installed]);
}

/**
 * Gives a test for "the file's recorded content is in one of HEAD's recent commits". Without it, a
 * commit followed by a switch of branch would look like lost work.
 */
function commitSearch(journal: Journal, objects: ObjectReader) {
  let commits: Promise<string[]> | undefined;
  const listCommits = async () => {
    const args = ['rev-list', '--walk-reflogs', `--max-count=${MOST_COMMITS_SEARCHED}`, 'HEAD'];
    const text = await gitText(journal.repo, args, { allowExit: [128] });
    return [...new Set(text.split('\n').filter(Boolean))];
  };
  return async (path: string): Promise<boolean> => {
    const entry = journal.entry(path);
    if (!entry?.sheet || entry.stat === describeStat(statAt(journal.repo, path))) return false;
    const recorded = bytesOf(journal, entry);
    commits ??= listCommits();
    for (const commit of await commits) {
      const file = await objects.fileAt(commit, path);
      if (file?.oid === entry.basis.oid) continue;
      if (!file && entry.content === undefined) return true;
      const bytes = file && recorded && (await objects.blob(file.oid, recorded.length));
      if (bytes && recorded && bytes.equals(cleaned(recorded, entry.basis))) return true;
    }
    return false;
  };
}
