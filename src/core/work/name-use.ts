import { wordsInCommit } from '../git/revisions';
import type { Journal } from '../journal/journal';
import type { FileSummary } from '../journal/records';
import { changesOf, cleanSheetOf } from '../journal/versions';
import { hasNames, type Names, namesIn, stemOf } from '../ownership/names';
import { baseOf, type Mark, type MarkTest } from '../ownership/sheet';
import { syntaxOf } from '../ownership/syntax';
import { wordsIn } from '../ownership/words';
import type { Dependency } from './obstacles';
import { type Part, pathsOf } from './parts';
import { committedTo } from './selection';

/** The search looks at the files that were changed last, and asks git about so many names. */
const MOST_FILES = 1000;
const MOST_NAMES = 200;
/** Shorter names are mostly parameters. */
const SHORTEST_NAME = 3;

/** The names in the lines that one change added. */
interface Written extends Names {
  path: string;
  mark: Mark;
}

interface Use {
  name: string;
  user: Written;
  definer: Written;
}

/**
 * Finds the names that HEAD lacks, and that the result of a commit or an undo would use while their
 * definition stays out.
 */
export async function nameDependencies(
  journal: Journal,
  parts: Part[],
  onto?: readonly string[],
): Promise<Dependency[]> {
  const isCommit = parts[0]?.act === 'commit';
  const tests = new Map(
    parts.flatMap((part) => pathsOf(part).map((path) => [path, part.isSelected])),
  );
  const isSelected = (path: string): MarkTest => tests.get(path) ?? committedTo(onto);
  const files = journal
    .summaries()
    .filter(({ path, isWhole }) => !isWhole && hasNames(syntaxOf(path)));
  const writtenBy = (wanted: boolean) =>
    files
      .filter(({ path, turns }) => turns.some((share) => isSelected(path)(share) === wanted))
      .slice(-MOST_FILES)
      .flatMap((file) =>
        writtenIn(journal, file, (mark) => isSelected(file.path)(mark) === wanted),
      );

  const selected = writtenBy(true);
  const others = selected.length > 0 ? writtenBy(false) : [];
  const uses = isCommit
    ? usesIn(selected, others).filter(({ user }) => user.mark.branch === undefined)
    : usesIn(others, selected);
  return (await unknownToHead(journal, uses)).map(({ name, user, definer }) => {
    const { path, mark } = isCommit ? definer : user;
    const { author, turn, evidence, branch } = mark;
    return { kind: 'name', author, turn, evidence, branch, path, name, usedIn: user.path };
  });
}

function writtenIn(journal: Journal, { path, status }: FileSummary, isWanted: MarkTest): Written[] {
  const entry = journal.entry(path);
  const changes = entry && status !== 'deleted' ? changesOf(journal, entry) : [];
  return changes.flatMap(({ mark, edits }, rank) => {
    if (!isWanted(mark)) return [];
    const names = namesIn(
      edits.flatMap(({ lines }) => lines),
      syntaxOf(path),
    );
    if (status === 'added' && rank === 0) names.defined.add(stemOf(path));
    return { ...names, path, mark };
  });
}

/** The names that the changes in `kept` use, and that only those in `leftOut` define. */
function usesIn(kept: Written[], leftOut: Written[]): Use[] {
  const keysOf = ({ path, defined, imported, variables }: Written) => [
    ...defined,
    ...[...defined, ...imported, ...variables].map((name) => `${name} ${path}`),
  ];
  const atHand = new Set(kept.flatMap(keysOf));
  const definers = new Map(leftOut.flatMap((each) => keysOf(each).map((key) => [key, each])));
  if (definers.size === 0) return [];

  const uses = new Map<string, Use>();
  for (const user of kept) {
    for (const name of user.used) {
      const local = `${name} ${user.path}`;
      const definer = definers.get(local) ?? definers.get(name);
      // Importing a name is a use of it, unless the import is from a library.
      const isAtHand = atHand.has(name) || (atHand.has(local) && !isImportOf(user, name, definer));
      if (definer && !isAtHand && name.length >= SHORTEST_NAME)
        uses.set(local, { name, user, definer });
    }
  }
  return [...uses.values()];
}

function isImportOf(user: Written, name: string, definer: Written | undefined): boolean {
  return definer !== undefined && definer.path !== user.path && user.imported.has(name);
}

/** A file's own imports and functions need only be new to that file. Other names must be new to HEAD. */
async function unknownToHead(journal: Journal, all: Use[]): Promise<Use[]> {
  const wordsByPath = new Map<string, Set<string>>();
  const isInFile = ({ name, user: { path } }: Use) => {
    const entry = journal.entry(path);
    if (entry && !wordsByPath.has(path)) {
      wordsByPath.set(path, new Set(wordsIn(baseOf(cleanSheetOf(journal, entry)).lines.join(''))));
    }
    return wordsByPath.get(path)?.has(name);
  };
  const isFileWide = ({ name, user, definer }: Use) =>
    user.path === definer.path && (definer.imported.has(name) || definer.defined.has(name));
  // A name that was used before it was defined came from somewhere else. A branch's changes are
  // dated by when they came into the working tree, which tells nothing.
  const isDefinedFirst = ({ definer: { mark }, user }: Use) =>
    mark.branch !== undefined || (mark.since ?? mark.time) <= user.mark.time;
  const uses = all.filter((use) => isDefinedFirst(use) && !isInFile(use)).slice(0, MOST_NAMES);
  const names = uses.filter((use) => !isFileWide(use)).map(({ name }) => name);
  const known = await wordsInCommit(journal.repo, journal.header.head ?? '', [...new Set(names)]);
  return uses.filter((use) => isFileWide(use) || !known.has(use.name));
}
