import { posix } from 'node:path';
import { type History, historyOfSheet } from '../ownership/changes';
import { joinedHistory, likeness } from '../ownership/renames';
import type { Journal } from './journal';
import type { FileSummary, JournalEntry } from './records';
import { sheetOf } from './versions';

/** The uncommitted changes of one file. A renamed file has two entries: its old name, and its new. */
export interface FileHistory {
  entries: JournalEntry[];
  history: History;
}

/** As in git, half of the lines make a file the same one. */
const LEAST_LIKENESS = 0.5;
const MOST_CANDIDATES = 50;

/**
 * The histories of these changed files. A renamed one is joined with its other name. A rename with no
 * other change before or after it needs that only if more are to come, which `joinsAll` says.
 */
export function fileHistories(
  journal: Journal,
  files: readonly FileSummary[],
  { joinsAll = false } = {},
): FileHistory[] {
  const read = new Map<string, FileHistory | undefined>();
  const single = ({ path }: FileSummary) => {
    const entry = read.has(path) ? undefined : journal.entry(path);
    if (entry)
      read.set(path, { entries: [entry], history: historyOfSheet(sheetOf(journal, entry)) });
    return read.get(path);
  };
  // A file without shares may have come and gone, on its way from one name to a third.
  const isNew = ({ status, shares }: FileSummary) =>
    status === 'added' || (status === 'deleted' && shares.length === 0);
  const joined = files.some(({ status }) => status !== 'modified')
    ? findRenames(journal.summaries(), isNew, single, joinsAll)
    : new Map<string, FileHistory>();
  return [...new Set(files.flatMap((file) => joined.get(file.path) ?? single(file) ?? []))];
}

/** By both names. */
function findRenames(
  all: FileSummary[],
  isNew: (file: FileSummary) => boolean,
  historyOf: (file: FileSummary) => FileHistory | undefined,
  joinsAll: boolean,
): Map<string, FileHistory> {
  const joined = new Map<string, FileHistory>();
  const taken = new Set<string>();
  const latest = (file: FileSummary) => joined.get(file.path) ?? historyOf(file);
  const added = all.filter(isNew);
  const changedAgain = added.filter(({ turns }) => turns.length > 1);
  for (const old of all.filter(({ status }) => status === 'deleted')) {
    const authors = old.turns.map(({ author }) => author);
    const open = (joinsAll || old.turns.length > 1 ? added : changedAgain).filter(
      ({ path, turns }) =>
        path !== old.path && !taken.has(path) && authors.includes(turns[0]?.author),
    );
    const deleted = open.length > 0 ? latest(old) : undefined;
    if (!deleted) continue;
    const [best] = likeliest(old, open)
      .flatMap((file) => {
        const created = latest(file);
        return created && created !== deleted
          ? { file, created, score: likeness(deleted.history, created.history) }
          : [];
      })
      .sort((a, b) => b.score - a.score);
    if (!best || best.score < LEAST_LIKENESS) continue;
    const history = joinedHistory(old.path, deleted.history, best.file.path, best.created.history);
    const both = { entries: [...deleted.entries, ...best.created.entries], history };
    for (const { path } of both.entries) joined.set(path, both);
    taken.add(best.file.path);
  }
  return joined;
}

/** A moved file mostly keeps its name, and a renamed one its folder. */
function likeliest(old: FileSummary, candidates: FileSummary[]): FileSummary[] {
  const stem = (path: string) => posix.parse(path).name;
  const rank = ({ path }: FileSummary) =>
    2 * Number(stem(path) === stem(old.path)) +
    Number(posix.dirname(path) === posix.dirname(old.path));
  if (candidates.length <= MOST_CANDIDATES) return candidates;
  return candidates.toSorted((a, b) => rank(b) - rank(a)).slice(0, MOST_CANDIDATES);
}
