import { PairError } from '../base/errors';
import { someOf } from '../base/format';
import { coveredBy } from '../base/overlap';
import type { Scope } from '../base/repo';
import { asOperand, shellWord, word } from '../base/safe-text';
import { findOverlooked, refuseUnmerged } from '../git/staging';
import type { Journal } from '../journal/journal';
import { recordAndTell } from '../recording/record';
import { type Caller, personOnlyError } from '../state/model/participant';
import type { State } from '../state/model/state';
import { hasAllowed, namesLeftFor } from '../state/participants/allowing';
import { subagentsOf } from '../state/participants/family';
import { namesOfSession } from '../state/participants/identify';
import { readState } from '../state/update';
import { checkHolds } from './holds';
import { type Dependency, stopError } from './obstacles';
import { filesOf, type Part, partsOf, pathsOf, type SelectedFile, sheetsAfter } from './parts';
import { changeAuthors } from './rewrite';
import {
  type Authors,
  type Selection,
  type SelectionRequest,
  selectionFor,
  showAuthors,
  summariesIn,
  unconfirmedIn,
  unlessByTiming,
} from './selection';
import { withAllowed } from './widen';

export interface CommitSelection extends SelectionRequest {
  /** Files or folders in which changes that are credited by timing alone count too. */
  confirm?: readonly string[];
  /** Commits in spite of a dependency by name. */
  anyway?: boolean;
  /** Changes the last commit, for which there need be no new changes. */
  amend?: boolean;
}

/** What a commit will hold. */
export interface CommitPlan {
  journal: Journal;
  /** With those who allowed their changes to go in too. */
  authors: Authors;
  parts: Part[];
  files: SelectedFile[];
  /** The changes of others that go in by their leave. */
  allowed: Dependency[];
  unconfirmed: string[];
  /** The branch that takes it, then those that this must be stacked on. Absent for HEAD. */
  onto?: readonly string[];
  /** Whether anything was staged in its files. */
  hasStaged: boolean;
}

export const NOT_COMMITTED = 'Nothing was committed';

/** Finds the selected changes, and stops unless they can be committed exactly and with consent. */
export async function planCommit(
  scope: Scope,
  caller: Caller,
  request: CommitSelection,
): Promise<CommitPlan> {
  const { journal, selection, overlooked, index } = await recordSelection(scope, caller, request);
  const state = readState(scope);
  const hint = describeSubagentsWork(state, journal, selection);
  const own = partsOf(journal, selection, 'commit').filter(
    (part) => !pathsOf(part).some((path) => overlooked.includes(path)),
  );
  requireConsent(state, caller, own, selection);
  const { parts, allowed, dependencies, onto } = await withAllowed(journal, own, {
    anyway: request.anyway,
    onto: selection.onto,
    isAllowed: ({ author, path }) => hasAllowed(state, author, namesOfSession(state, caller), path),
  });
  if (dependencies.length > 0) {
    const stop = { headline: `${NOT_COMMITTED}.`, selection, isPerson: caller.isPerson };
    throw stopError(state, { ...stop, act: 'commit' }, dependencies);
  }

  const files = filesOf(parts);
  const unconfirmed = unconfirmedIn(journal, selection);
  if (files.length === 0 && !request.amend) {
    // What is selected is only the style of others' lines, or was overtaken. It goes with those.
    if (!onto) await changeAuthors(scope, parts.flatMap(sheetsAfter), { time: scope.now() });
    const left = namesLeftFor(state, namesOfSession(state, caller));
    const error = nothingToCommit(journal, selection, unconfirmed, left);
    throw hint ? new PairError(error.code, `${error.message} ${hint}`, error.details) : error;
  }
  if (hint) scope.warn(hint);
  const authors = [...selection.authors, ...allowed.map(({ author }) => author)];
  await checkHolds(scope, { caller, authors: selection.authors, command: 'commit' }, files);
  const hasStaged = parts.flatMap(pathsOf).some((path) => index?.staged.has(path) ?? true);
  return { journal, authors, parts, files, allowed, unconfirmed, onto, hasStaged };
}

/** Attributes may have changed since the selected files were first seen, so git is asked again. */
async function recordSelection(scope: Scope, caller: Caller, request: CommitSelection) {
  const { journal, isListed, fresh, index } = await recordAndTell(scope);
  refuseUnmerged(index, NOT_COMMITTED);
  const isInConfirmed = coveredBy(scope.repo, request.confirm ?? []);
  const selection: Selection = {
    ...selectionFor(journal, readState(scope), caller, request),
    takesInferred: unlessByTiming((path) => request.paths.includes(path) || isInConfirmed(path)),
  };
  const paths = summariesIn(journal, selection).map(({ path }) => path);
  const overlooked = await findOverlooked(
    scope.repo,
    paths.filter((path) => !isListed(path)),
  );
  if (overlooked.length > 0) {
    scope.warn(`Left out, since git was told to overlook changes there: ${someOf(overlooked)}.`);
  }
  const seenEarlier = paths.filter((path) => !fresh.has(path));
  const thorough = await recordAndTell(scope, { paths: seenEarlier, isThorough: true });
  return { journal: thorough.journal, selection, overlooked, index };
}

/** A subagent that was interrupted never reports its end, so its parent must hear how to go on. */
function describeSubagentsWork(
  state: State,
  journal: Journal,
  { authors, paths }: Selection,
): string | undefined {
  const names = subagentsOf(
    state,
    authors.flatMap((author) => author ?? []),
  )
    .map(({ name }) => name)
    .filter(
      (name) =>
        !authors.includes(name) && summariesIn(journal, { authors: [name], paths }).length > 0,
    );
  if (names.length === 0) return undefined;
  const by = shellWord(names.join(','));
  return `Left out: the changes of subagents that have not ended. To commit those: pair commit --by ${by} -m <message>`;
}

function requireConsent(state: State, caller: Caller, parts: Part[], { authors }: Selection): void {
  const names = namesOfSession(state, caller);
  const others = caller.isPerson ? [] : authors.filter((author) => !names.has(author ?? ''));
  const paths = parts.flatMap(pathsOf);
  const hasLeave = (author: string | undefined) =>
    paths.length > 0 && paths.every((path) => hasAllowed(state, author, names, path));
  if (!others.every(hasLeave)) throw personOnlyError("commit someone else's lines unasked");
}

/** What the caller hears of files that were left out until it confirms them. */
export function describeUnconfirmed(paths: string[]): string {
  const flag = paths.length === 1 ? shellWord(asOperand(paths[0] ?? '')) : '<path>';
  return `Left out: changes in ${someOf(paths)} only appeared while a command ran, so someone else may have made them. Look at them with pair diff --mine. If they are yours, commit with --confirm ${flag} from the root.`;
}

function nothingToCommit(
  journal: Journal,
  { authors, paths }: Selection,
  unconfirmed: string[],
  leftChats: string[],
) {
  if (unconfirmed.length > 0) {
    const message = `Nothing to commit. ${describeUnconfirmed(unconfirmed)}`;
    return new PairError('not-found', message, { unconfirmed });
  }
  const unknown = summariesIn(journal, { authors: [undefined], paths }).map(({ path }) => path);
  const ofChats = leftChats.flatMap((name) => {
    const files = summariesIn(journal, { authors: [name], paths }).map(({ path }) => path);
    const command = `pair commit --by ${shellWord(name)} -m <message>`;
    return files.length > 0
      ? ` The finished chat ${word(name)} has some in ${someOf(files)}. If you were asked to commit those: ${command}.`
      : [];
  });
  const where = paths.includes('') ? '' : ` in ${someOf(paths)}`;
  const hint =
    unknown.length > 0
      ? ` The author of changes in ${someOf(unknown)} is unknown. If they are yours, take them over: pair adopt unknown <path>`
      : '';
  const message = `Nothing to commit: ${showAuthors(authors.slice(0, 1))} has no uncommitted lines${where}.${ofChats.join('')}${hint}`;
  return new PairError('not-found', message);
}
