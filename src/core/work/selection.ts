import { mention } from '../base/format';
import { sumOf } from '../base/lists';
import { coveredBy } from '../base/overlap';
import type { Scope } from '../base/repo';
import { UNKNOWN } from '../journal/by-author';
import type { Journal } from '../journal/journal';
import { madeBy } from '../journal/queries';
import type { JournalEntry } from '../journal/records';
import { sheetOf } from '../journal/versions';
import { baseOf, committed, isSameContent, type Sheet } from '../ownership/sheet';
import { type Caller, type Participant, requirePerson } from '../state/model/participant';
import type { State } from '../state/model/state';
import {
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
export function authorsAmong(state: State, [name, ...aliases]: Iterable<string>): string[] {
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

/** Who acts, and on whose lines. Only the person may act on someone else's. */
export function actingOn(state: State, caller: Caller, by: string | undefined) {
  const actor = requireName(state, caller);
  const names = authorsAmong(state, namesOfSession(state, caller));
  if (by === undefined || names.includes(by)) return { actor, authors: names as Authors };
  requirePerson(caller, "commit or undo someone else's lines");
  return { actor, authors: authorsNamed(by) };
}

/** How much of a file some authors changed. */
export interface SelectedCounts {
  path: string;
  added: number;
  removed: number;
  isWhole?: boolean;
  /** Some of it is only inferred to be theirs. */
  isInferred?: boolean;
}

/** Some authors' part in one changed file. */
export interface SelectedFile {
  path: string;
  summary: SelectedCounts;
  written?: number;
  entry: JournalEntry;
  sheet: Sheet;
  /** The sheet once the part is committed. Its base is HEAD plus the part. */
  after: Sheet;
}

/** The authors' uncommitted work at or under `paths`, in order of path. */
export function selectFiles(
  journal: Journal,
  authors: Authors,
  paths: readonly string[],
): SelectedFile[] {
  const isWanted = coveredBy(journal.repo, paths);
  const isTheirs = madeBy(authors);
  const selected: SelectedFile[] = [];
  for (const { path, shares, isWhole, isGenerated } of journal.summaries()) {
    const own = shares.filter(isTheirs);
    const entry = isWanted(path) && (own.length > 0 || isGenerated) && journal.entry(path);
    if (!entry) continue;
    const sheet = sheetOf(journal, entry);
    // A generated file is committed whole by anyone who changed it.
    const hadAHand = sheet.slots[0]?.layers.some(({ mark }) => isTheirs(mark));
    const after = committed(sheet, isGenerated && hadAHand ? () => true : isTheirs);
    if (isSameContent(baseOf(after), baseOf(sheet))) continue;

    const sum = (key: 'added' | 'removed' | 'inferred') => sumOf(own, (share) => share[key]);
    const isInferred = sum('inferred') > 0 || undefined;
    const summary = { path, added: sum('added'), removed: sum('removed'), isWhole, isInferred };
    const written = isGenerated ? 0 : Math.max(...own.map(({ time }) => time));
    selected.push({ path, summary, written, entry, sheet, after });
  }
  return selected.sort((a, b) => (a.path < b.path ? -1 : 1));
}
