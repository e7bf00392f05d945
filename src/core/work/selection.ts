import { PairError } from '../base/errors';
import { mention } from '../base/format';
import { coveredBy } from '../base/overlap';
import type { Scope } from '../base/repo';
import { type Branches, branchOf, namesInStack, readBranches } from '../journal/branches';
import { UNKNOWN } from '../journal/by-author';
import { type Journal, readJournal } from '../journal/journal';
import type { FileSummary } from '../journal/records';
import type { Evidence, MarkTest } from '../ownership/sheet';
import type { Caller, Participant } from '../state/model/participant';
import type { State } from '../state/model/state';
import { hasEnded, heirOf, withAncestors } from '../state/participants/family';
import {
  namesInSessionOf,
  namesOfSession,
  participantNamed,
  participantsOfSession,
  requireName,
} from '../state/participants/identify';
import { join } from '../state/participants/join';
import { readState, updateState } from '../state/update';

/** Whose lines are meant. `undefined` stands for the unknown author. */
export type Authors = readonly (string | undefined)[];

export function showAuthor(author: string | undefined): string {
  return author === undefined ? UNKNOWN : mention(author);
}

export function authorsNamed(name: string): Authors {
  return name === UNKNOWN ? [undefined, name] : [name];
}

/**
 * The names whose lines belong to the first: itself, and those of its session that Pair chose.
 * Hooks record under the name that Pair chose, even when the agent calls itself something else.
 */
function authorsAmong(state: State, [name, ...aliases]: Iterable<string>): string[] {
  const isPairNamed = (alias: string) => participantNamed(state, alias)?.chosen === undefined;
  return name === undefined ? [] : [name, ...aliases.filter(isPairNamed)];
}

/**
 * The state after the caller has joined. Until then its name is not reserved, and a newcomer could
 * take it and its lines.
 */
export async function stateWithCaller(scope: Scope, caller: Caller): Promise<State> {
  const state = readState(scope);
  const { session } = caller;
  const isKnown = ({ chosen }: Participant) => chosen === caller.name;
  if (!session || participantsOfSession(state, session).some(isKnown)) return state;
  return updateState(scope, (draft) => {
    join(draft, caller);
    return draft;
  });
}

/** The authors that `by` names, with commas between them, or else the caller. */
export function authorsMeant(state: State, caller: Caller, by: string | undefined): Authors {
  const own = authorsAmong(state, namesOfSession(state, caller));
  if (by === undefined) requireName(state, caller);
  const named = by === undefined || own.includes(by) ? own : by.split(',').flatMap(authorsNamed);
  return [...named, ...endedSubagentsOf(state, named)];
}

/** Those whose changes have yet to pass to their heirs, as when a peer was writing the same file. */
function endedSubagentsOf(state: State, heirs: Authors): string[] {
  const names = state.participants
    .filter(hasEnded)
    .map(({ name }) => name)
    .filter((name) => !heirs.includes(name) && heirs.includes(heirOf(state, name)));
  const journal = names.length > 0 ? readJournal(state.repo) : undefined;
  return names.filter((name) => journal?.hasAuthor(name));
}

/** Which changes a command is about. Every command and view selects in this way. */
export interface Selection {
  authors: Authors;
  /** Repo paths to keep to. The root means all. */
  paths: readonly string[];
  turn?: number;
  /** Whether a change that was not observed counts in this file. By default it does. */
  takesInferred?(path: string, evidence: Evidence): boolean;
  /** Whether changes that were committed to a branch count too. */
  takesCommitted?: boolean;
  /** Where a commit would go, if not to HEAD: a branch, then those that it is stacked on. */
  onto?: readonly string[];
}

/** A commit takes a change that is credited by timing alone only where that is confirmed. */
export function unlessByTiming(isConfirmed: (path: string) => boolean): Selection['takesInferred'] {
  return (path, evidence) => evidence !== 'timing' || isConfirmed(path);
}

/** A selection as it is typed. */
export interface SelectionRequest {
  paths: readonly string[];
  by?: string;
  turn?: number | 'last';
}

/** The branch that takes the commits of these authors. Changes of unknown author go with the caller's. */
export function branchFor(state: State, caller: Caller, authors: Authors, branches?: Branches) {
  const [first] = authors.filter((author) => author !== undefined && author !== UNKNOWN);
  const names =
    first === undefined ? namesOfSession(state, caller) : namesInSessionOf(state, first);
  // A subagent commits to its parent's branch, unless it has switched itself.
  return branchOf(state.repo, withAncestors(state, names), branches);
}

export function selectionFor(
  journal: Journal,
  state: State,
  caller: Caller,
  request: SelectionRequest,
): Selection {
  const selection = changesMeant(journal, state, caller, request);
  const branches = readBranches(journal.repo);
  const branch = branchFor(state, caller, selection.authors, branches);
  return { ...selection, onto: branch && namesInStack(branches, branch.name) };
}

/** A turn that is named by its number needs no author beside it. */
function changesMeant(
  journal: Journal,
  state: State,
  caller: Caller,
  { paths, by, turn }: SelectionRequest,
): Selection {
  if (turn === undefined) return { authors: authorsMeant(state, caller, by), paths };

  if (turn === 'last') {
    const authors = authorsMeant(state, caller, by);
    const latest = latestTurnIn(journal, { authors, paths: [''] });
    if (latest !== undefined) return { authors, paths, turn: latest };
    throw new PairError(
      'not-found',
      `${showAuthors(authors)} has no turn with uncommitted changes.`,
    );
  }
  const share = journal
    .summaries()
    .flatMap(({ turns }) => turns)
    .find((each) => each.turn === turn);
  if (share) return { authors: authorsMeant(state, caller, by ?? share.author), paths, turn };
  throw new PairError('not-found', `Turn ${turn} has no uncommitted changes. See pair log.`);
}

export function latestTurnIn(journal: Journal, selection: Selection): number | undefined {
  const shares = summariesIn(journal, selection).flatMap(({ path, turns }) =>
    turns.filter(testOf(selection, [path])),
  );
  return shares.reduce((latest, { turn = 0 }) => Math.max(latest, turn), 0) || undefined;
}

export function showAuthors(authors: Authors): string {
  return [...new Set(authors.map(showAuthor))].join(' and ');
}

/** The test for the selection's changes in a file that has these names. */
export function testOf(selection: Selection, paths: string[]): MarkTest {
  const { authors, turn, takesInferred, takesCommitted = false } = selection;
  return ({ author, turn: id, evidence = 'observed', branch }) =>
    authors.includes(author) &&
    (branch === undefined || takesCommitted) &&
    (turn === undefined || id === turn) &&
    (evidence === 'observed' || paths.some((path) => takesInferred?.(path, evidence) ?? true));
}

/** The test for the changes that were committed to these branches. */
export function committedTo(names: readonly string[] = []): MarkTest {
  return ({ branch }) => branch !== undefined && names.includes(branch);
}

/** The changed files in which the selection has a change. */
export function summariesIn(journal: Journal, selection: Selection): FileSummary[] {
  const isWanted = coveredBy(journal.repo, selection.paths);
  return journal
    .summaries()
    .filter(({ path, turns }) => isWanted(path) && turns.some(testOf(selection, [path])));
}

/** The files in which the selection leaves out changes only because they are not confirmed. */
export function unconfirmedIn(journal: Journal, selection: Selection): string[] {
  const all = { ...selection, takesInferred: undefined };
  const isLeftOut = ({ path, turns }: FileSummary) =>
    turns.some((share) => testOf(all, [path])(share) && !testOf(selection, [path])(share));
  return summariesIn(journal, all)
    .filter(isLeftOut)
    .map(({ path }) => path)
    .sort();
}
