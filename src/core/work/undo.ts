import { MINUTE, someOf } from '../base/format';
import { groupBy, sumOf } from '../base/lists';
import type { Scope } from '../base/repo';
import { refuseDuringOperation } from '../git/folders';
import { refuseUnmerged, writeIndexEntries } from '../git/staging';
import { waitForCommit } from '../journal/committing';
import type { Journal } from '../journal/journal';
import { baseToken } from '../journal/versions';
import type { Loss } from '../ownership/revise';
import { contentOf, type Mark } from '../ownership/sheet';
import { recordAndTell } from '../recording/record';
import { type Caller, requirePerson } from '../state/model/participant';
import { heirOf, withKin } from '../state/participants/family';
import { namesOfSession, requireName } from '../state/participants/identify';
import { announce } from './announce';

import { checkHolds } from './holds';
import { stopError } from './obstacles';
import { filesOf, type Part, partsOf, pathsOf, type SelectedCounts, sheetsAfter } from './parts';
import { changeAuthors, imageOf, type NewSheet, type Rewrite, rewriteFiles } from './rewrite';
import {
  type Selection,
  type SelectionRequest,
  selectionFor,
  showAuthors,
  stateWithCaller,
  summariesIn,
  testOf,
  unconfirmedIn,
} from './selection';
import { indexWithout } from './shared-index';
import { dependenciesIn } from './widen';

export interface UndoRequest extends SelectionRequest {
  /** Undoes in spite of a dependency by name. */
  anyway?: boolean;
}

export interface Undone {
  files: SelectedCounts[];
  /** Files with changes that were not seen to be the author's, and that were not named. */
  inferred: string[];
  /** Files whose content is not recorded, so that an undo could not be reversed. */
  unrecorded: string[];
  /** Files with changes that stay because they were committed to a branch. */
  committed: string[];
}

const HEADLINE = 'Nothing was undone';

/** Takes back the selected changes. Without paths, those that were observed. */
export async function undoWork(
  scope: Scope,
  caller: Caller,
  request: UndoRequest,
): Promise<Undone> {
  const state = await stateWithCaller(scope, caller);
  const actor = requireName(state, caller);
  refuseDuringOperation(scope.repo, HEADLINE);
  await waitForCommit(scope, MINUTE);

  const { journal, index } = await recordAndTell(scope);
  refuseUnmerged(index, HEADLINE);
  const isNamed = request.paths.length > 0;
  const selection: Selection = {
    ...selectionFor(journal, state, caller, { ...request, paths: isNamed ? request.paths : [''] }),
    takesInferred: () => isNamed,
  };
  const names = namesOfSession(state, caller);
  const isOwn = selection.authors.every((author = '') => names.has(heirOf(state, author)));
  const kin = withKin(state, names);
  if (!selection.authors.every((author) => kin.has(author ?? '')))
    requirePerson(caller, "undo someone else's lines");

  const all = partsOf(journal, selection, 'undo');
  const dependencies = await dependenciesIn(journal, all, request.anyway);
  if (dependencies.length > 0) {
    const stop = { headline: `${HEADLINE}.`, selection, isPerson: caller.isPerson };
    throw stopError(state, { ...stop, act: 'undo' }, dependencies);
  }

  const { parts, rewrites, unchanged, unrecorded } = await planUndo(journal, all);
  const files = filesOf(parts);
  const mark: Mark = { author: actor, evidence: 'observed', time: scope.now() };
  const inferred = unconfirmedIn(journal, selection);
  const isCommitted = testOf({ ...selection, takesCommitted: true }, ['']);
  const committed = summariesIn(journal, { ...selection, takesCommitted: true })
    .filter(({ turns }) => turns.some((share) => share.branch !== undefined && isCommitted(share)))
    .map(({ path }) => path);
  const result = { files: files.map(({ summary }) => summary), inferred, unrecorded, committed };
  if (files.length > 0) {
    await checkHolds(scope, { caller, authors: selection.authors, command: 'undo' }, files);
    const staged = await indexWithout(journal, parts);
    const changes = await rewriteFiles(scope, rewrites, mark, 'undo');
    await writeIndexEntries(scope.repo, staged);
    const refs = files.map(({ path }) => path);
    const whose = isOwn ? 'own changes' : `the changes of ${showAuthors(selection.authors)}`;
    const text = `undid ${whose} in ${someOf(refs)}`;
    await announce(scope, caller, { kind: 'undo', text, refs }, isOwn ? [] : changes);
  }
  await changeAuthors(scope, unchanged, mark);
  return result;
}

/** `unchanged` are the files that keep their bytes, since others had replaced the selected lines. */
async function planUndo(journal: Journal, all: Part[]) {
  const plan = {
    parts: [] as Part[],
    rewrites: [] as Rewrite[],
    unchanged: [] as NewSheet[],
    unrecorded: [] as string[],
  };
  for (const part of all) {
    const changed = filesOf([part]).map(({ path }) => path);
    const sheets = sheetsAfter(part);
    const rewrites: Rewrite[] = [];
    for (const { entry, sheet } of sheets.filter((each) => changed.includes(each.entry.path))) {
      const content = contentOf(sheet);
      const image = await imageOf(journal, entry, content);
      const isKept = !journal.summary(entry.path)?.isOverLimit && (image || !content.mode);
      const isAsInHead = sheet.isWhole && content.lines[0] === baseToken(entry.basis);
      if (isKept)
        rewrites.push({
          entry,
          sheet,
          image,
          isAsInHead,
          losses: lossesOf(journal, part, entry.path),
        });
    }
    if (rewrites.length < changed.length) plan.unrecorded.push(...pathsOf(part));
    else {
      plan.parts.push(part);
      plan.rewrites.push(...rewrites);
      plan.unchanged.push(...sheets.filter(({ entry }) => !changed.includes(entry.path)));
    }
  }
  return plan;
}

/** What is undone counts as lost, so that a restore can bring it back. */
function lossesOf(journal: Journal, { isSelected }: Part, path: string): Loss[] {
  const shares = journal.summary(path)?.turns.filter(isSelected) ?? [];
  return [...groupBy(shares, ({ author }) => author)].map(([author, own]) => {
    return { author, lines: sumOf(own, ({ added }) => added), kind: 'discarded' };
  });
}
