import { readdirSync, rmSync } from 'node:fs';
import { inBackground } from '../../base/async';
import { PairError } from '../../base/errors';
import { mention, someOf } from '../../base/format';
import { idOf } from '../../base/ids';
import { SUBMODULE_MODE } from '../../base/modes';
import { parentsOf, pathKey } from '../../base/overlap';
import { isInternal } from '../../base/paths';
import type { Repo, Scope } from '../../base/repo';
import { headStamp } from '../../git/head';
import type { TreeEntry } from '../../git/objects';
import { checkOutEntries, findOverlooked, waitForIndex } from '../../git/staging';
import { waitForWriters } from '../../guard/waiting';
import { readBranches } from '../../journal/branches';
import type { Journal } from '../../journal/journal';
import type { GivenSheet, JournalEntry } from '../../journal/records';
import { sheetOf } from '../../journal/versions';
import { describeStat, mayHaveChangedSince, statAt } from '../../journal/working-file';
import { contentAfter } from '../../ownership/changes';
import { encodeSheet } from '../../ownership/encode';
import { contentAt, sheetAt } from '../../ownership/renames';
import { isSameContent, type Sheet, withMarks } from '../../ownership/sheet';
import {
  exclusively,
  finishTransition,
  recordAndTell,
  recordChanges,
} from '../../recording/record';
import { beginTransition, incomingFolder } from '../../recording/transition';
import { readState } from '../../state/update';
import { unsavedPaths } from '../../state/windows';
import { changedMeanwhile } from '../rewrite';
import type { Entries } from '../shared-index';
import type { Plan } from './plan';

export interface Occasion extends Pick<GivenSheet, 'cause'> {
  actor: string;
  /** For the reflog. */
  reason: string;
  index?: Entries;
}

/** What is to be written at each path of the working tree. Refuses if something is in the way. */
export async function filesToWrite(plan: Plan): Promise<Entries> {
  const writes = await wantedFiles(plan);
  await requireFreePlaces(plan, writes);
  return writes;
}

async function wantedFiles(plan: Plan): Promise<Entries> {
  const { tree, contents, scope } = plan;
  const writes: Entries = new Map();
  for (const { from, to } of await contents.differences(plan.head, tree.head, false)) {
    const { path } = (to ?? from) as { path: string };
    // Like git, a pull leaves the checkout of a submodule as it is.
    const isOwn = (side?: TreeEntry) => side !== undefined && side.mode !== SUBMODULE_MODE;
    if (!tree.files.has(path) && [from, to].some(isOwn))
      writes.set(path, isOwn(to) ? to : undefined);
  }
  for (const file of new Set(tree.files.values())) {
    for (const path of file.paths) {
      const [now, wanted] = [file.original, contentAfter(file.history)].map((each) =>
        contentAt(each, path),
      );
      if (tree.files.get(path) !== file) throw refusal(`two files would be named ${mention(path)}`);
      if (!now || !wanted || isSameContent(now, wanted) || wanted.mode === SUBMODULE_MODE) continue;
      writes.set(path, contents.entryOf(wanted));
    }
  }
  const unsaved = unsavedPaths(readState(scope)).filter((path) => writes.has(path));
  if (unsaved.length > 0) {
    throw refusal(
      `the person has unsaved edits in ${someOf(unsaved)}. Try again once they are saved`,
    );
  }
  return writes;
}

function refusal(cause: string): PairError {
  return new PairError('refused', `Nothing was changed: ${cause}.`);
}

/** Only what the journal or HEAD has can be replaced without loss. */
async function requireFreePlaces(
  { scope: { repo }, tree, contents, head, isListed }: Plan,
  writes: Entries,
) {
  const stays = notDeletedBy(repo, writes);
  const isAccountedFor = async (path: string) =>
    tree.journal.summary(path) !== undefined ||
    (!isListed(path) && (await contents.entryAt(head, path)) !== undefined);

  const overlooked = inBackground(findOverlooked(repo, [...writes.keys()]));
  for (const [path, entry] of writes) {
    if (isInternal(path)) throw refusal(`${mention(path)} belongs to git or Pair`);
    const stats = statAt(repo, path);
    const isRespelled = entry !== undefined && !stays(path);
    const isUnknown =
      stats?.isDirectory() === false && !isRespelled && !(await isAccountedFor(path));
    const blocker = isUnknown ? path : entry && blockersOf(repo, path).find(stays);
    if (blocker)
      throw refusal(`${mention(blocker)} is in the way, and Pair has no copy of it. Move it first`);
  }
  if ((await overlooked).length === 0) return;
  throw refusal(
    `git was told to overlook changes in ${someOf(await overlooked)}. Use git for this`,
  );
}

/** The files in the place of a folder above the path, and those in a folder at the path. */
function blockersOf(repo: Repo, path: string): string[] {
  const isFolder = (each: string) => statAt(repo, each)?.isDirectory();
  const inside = isFolder(path)
    ? readdirSync(`${repo.root}/${path}`, { recursive: true, encoding: 'utf8' })
    : [];
  const all = [
    ...parentsOf(path),
    ...inside.map((name) => `${path}/${name.replaceAll('\\', '/')}`),
  ];
  return all.filter((each) => isFolder(each) === false);
}

/** Makes the plan true: all of it, or none. Gives the paths that were written. */
export async function applyPlan(plan: Plan, occasion: Occasion): Promise<string[]> {
  const { scope, tree, contents } = plan;
  const { repo } = scope;
  const writes = await wantedFiles(plan);
  const paths = [...writes.keys()];
  const [sheets] = await Promise.all([
    givenSheets(plan, occasion),
    requireFreePlaces(plan, writes),
    contents.writer.store(),
  ]);

  await exclusively(scope, occasion.actor, async () => {
    await prepareFiles(scope, writes);
    if (occasion.index?.size) await waitForIndex(repo);
    if (paths.length > 0) await waitForWriters(scope, occasion.actor, paths);
    const stays = notDeletedBy(repo, writes);
    const files = paths.map((path) => {
      const isDeleted = !writes.get(path);
      const isRespelled = !isDeleted && !stays(path);
      return { path, isDeleted, stat: isRespelled ? '' : describeStat(statAt(repo, path)) };
    });
    const recent = paths.filter((path) => mayHaveChangedSince(repo, path, plan.started));
    if (recent.length > 0) await recordAndTell(scope, { paths: recent });

    const index = [...(occasion.index ?? [])].map(([path, entry]) => ({ path, entry }));
    const { reason } = occasion;
    const transition = {
      reason,
      refs: plan.refMoves(),
      index,
      files,
      sheets,
      branches: plan.branches,
    };
    const touched = [...paths, ...sheets.map(({ path }) => path)];
    scope.signal?.throwIfAborted();
    await beginTransition(scope, transition, tree.form.objects, (journal) =>
      requireUnchanged(plan, journal, touched),
    );
    await finishTransition(scope);
  });
  return paths;
}

/** Stores the changes of a renamed or deleted branch as they now stand. False when there is none. */
export async function tidy(plan: Plan, actor: string): Promise<boolean> {
  if (!plan.hasLostBranches()) return false;
  await plan.record();
  await applyPlan(plan, { actor, cause: 'assign', reason: 'pair switch' });
  return true;
}

/** Where letter case is ignored, a file that is renamed by case alone is deleted under its new name too. */
function notDeletedBy(repo: Repo, writes: Entries): (path: string) => boolean {
  const deleted = [...writes].filter(([, entry]) => !entry);
  const keys = new Set(deleted.map(([path]) => pathKey(repo, path)));
  return (path) => !keys.has(pathKey(repo, path));
}

function requireUnchanged(plan: Plan, journal: Journal, paths: string[]): void {
  const { repo } = journal;
  const planned = plan.tree.journal;
  // An undo that was killed may have written a file, and left only its plan in the journal.
  const stateOf = (entry?: JournalEntry) => `${entry?.sheet} ${entry?.planned?.sheet}`;
  const changed = paths.find(
    (path) => stateOf(journal.entry(path)) !== stateOf(planned.entry(path)),
  );
  if (changed !== undefined) throw changedMeanwhile(changed, true);
  if (headStamp(repo) !== plan.stamp) throw changedMeanwhile('HEAD', true);
  if (JSON.stringify(readBranches(repo)) !== plan.stored) throw changedMeanwhile('A branch', true);
}

/** Writes each new file beside the journal, so that a full disk stops the work before it begins. */
async function prepareFiles({ repo }: Scope, writes: Entries): Promise<void> {
  const entries = [...writes].filter((each): each is [string, TreeEntry] => each[1] !== undefined);
  if (entries.length === 0) return;
  const clear = () => rmSync(incomingFolder(repo), { recursive: true, force: true });
  clear();
  await checkOutEntries(repo, new Map(entries), incomingFolder(repo)).catch((error) => {
    clear();
    throw error;
  });
}

async function givenSheets(plan: Plan, { actor, cause }: Occasion): Promise<GivenSheet[]> {
  const { scope, tree, contents } = plan;
  const { journal, form } = tree;
  const sheets: GivenSheet[] = [];
  const time = scope.now();
  const mark = cause === 'head' ? { time } : { author: actor, evidence: 'observed' as const, time };
  const give = (path: string, oid: string | undefined, sheet: Sheet) => {
    const bytes = encodeSheet(sheet);
    form.objects.set(idOf(bytes), bytes);
    sheets.push({ path, oid, sheet: idOf(bytes), isWhole: sheet.isWhole, mark, cause });
  };

  for (const [path, remark] of tree.remarks) {
    const entry = journal.entry(path) as JournalEntry;
    give(path, entry.basis.oid, withMarks(sheetOf(journal, entry), remark));
  }
  const files = [...new Set(tree.files.values())].filter(({ isChanged }) => isChanged);
  const unknown = files.flatMap(({ paths }) => [...paths]).filter((path) => !journal.summary(path));
  const lookedUp =
    unknown.length > 0 && (await recordChanges(scope, { paths: unknown, isDryRun: true })).journal;
  for (const { paths, history } of files) {
    const name = contentAfter(history).path ?? ([...paths][0] as string);
    const entry = (!journal.summary(name) && lookedUp ? lookedUp : journal).entry(name);
    if (!entry) continue;
    const converted = await form.historyForJournal(history, entry);
    for (const path of paths) {
      give(path, (await contents.entryAt(tree.head, path))?.oid, sheetAt(converted, path));
    }
  }
  return sheets;
}
