import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { PairError } from '../base/errors';
import { parseObject } from '../base/json';
import type { Repo, Scope } from '../base/repo';
import type { TreeEntry } from '../git/objects';
import { moveRefs, type RefMove, whereRefsAre } from '../git/refs';
import { refreshIndex, writeIndexEntries } from '../git/staging';
import { BRANCHES_FILE, type Branches } from '../journal/branches';
import { changeJournal } from '../journal/change';
import { TRANSITION_FILE } from '../journal/committing';
import { type Journal, journalFolder, readJournal } from '../journal/journal';
import type { GivenSheet } from '../journal/records';
import { describeStat, statAt } from '../journal/working-file';
import { readText, removeFile, writeWhole } from '../store/files';
import { writeObject } from '../store/objects';
import { moveFileIn, putFile } from '../store/user-files';

// A pull moves refs, the index, working files and their authors, and no system call does all that at
// once. So all that takes space or can fail is prepared first, and the rest is written down. Each
// step can then be repeated, and whichever process records next finishes what a killed one began.

/** Git reads a file again at each status until the index has its stat. For a few, that is no cost. */
const MOST_UNREFRESHED = 50;

export interface Transition {
  /** For the reflog. */
  reason: string;
  refs: RefMove[];
  index: { path: string; entry?: TreeEntry }[];
  /** Each is left alone unless it still has `stat`. Its new content waits in the incoming folder. */
  files: { path: string; stat: string; isDeleted: boolean }[];
  sheets: GivenSheet[];
  branches: Branches;
  hasMovedRefs?: boolean;
}

export function incomingFolder(repo: Repo): string {
  return join(journalFolder(repo), 'incoming');
}

/** Stores the transition and the objects that its sheets name. `verify` may still call it off. */
export function beginTransition(
  scope: Scope,
  transition: Transition,
  objects: ReadonlyMap<string, Buffer>,
  verify: (journal: Journal) => void,
): Promise<void> {
  return changeJournal(scope, (transaction) => {
    const journal = readJournal(scope.repo);
    verify(journal);
    for (const [id, bytes] of objects) writeObject(transaction, journal.folder, id, bytes);
    transaction.write(TRANSITION_FILE, JSON.stringify(transition));
  });
}

export async function carryOut(
  scope: Scope,
  isInterrupted: boolean,
  record: (sheets: GivenSheet[]) => Promise<void>,
): Promise<void> {
  const { repo } = scope;
  const file = join(journalFolder(repo), TRANSITION_FILE);
  const transition = parseObject(readText(file) ?? '') as Transition | undefined;
  const end = () => {
    removeFile(file);
    rmSync(incomingFolder(repo), { recursive: true, force: true });
  };
  if (!transition) return end();

  if (!transition.hasMovedRefs) {
    const refs = isInterrupted ? await refsLeftToMove(repo, transition) : transition.refs;
    if (!refs) return end();
    const entries = new Map(transition.index.map(({ path, entry }) => [path, entry]));
    try {
      await moveRefs(repo, refs, transition.reason, () => writeIndexEntries(repo, entries));
    } catch (error) {
      if (refs.length === transition.refs.length) end();
      throw error;
    }
  }
  putFiles(repo, transition);
  if (transition.files.length > 0) {
    writeWhole(file, JSON.stringify({ ...transition, hasMovedRefs: true }));
  }
  await record(transition.sheets);
  writeWhole(join(journalFolder(repo), BRANCHES_FILE), JSON.stringify(transition.branches));
  end();
  if (transition.files.length > MOST_UNREFRESHED) await refreshIndex(repo);
}

/** Undefined when none had moved yet, and git has since been used to move one elsewhere. */
async function refsLeftToMove(repo: Repo, { refs }: Transition): Promise<RefMove[] | undefined> {
  const now = await whereRefsAre(repo, refs);
  const left = refs.filter(({ from }, at) => now[at] === from);
  const hasBegun = refs.some(({ to }, at) => now[at] === to);
  return hasBegun || left.length === refs.length ? left : undefined;
}

function putFiles(repo: Repo, { files }: Transition): void {
  // A file may have to make way for a folder of its name, or the reverse.
  const ordered = files.toSorted((a, b) => Number(b.isDeleted) - Number(a.isDeleted));
  for (const { path, stat, isDeleted } of ordered) {
    const incoming = join(incomingFolder(repo), path);
    if (describeStat(statAt(repo, path)) !== stat) continue;
    try {
      if (isDeleted && stat !== '') putFile(repo.root, path, undefined);
      if (!isDeleted) moveFileIn(repo.root, path, incoming);
    } catch (error) {
      // Something else has been put in its way since, and stays like any later write.
      if (!(error instanceof PairError)) throw error;
    }
  }
}
