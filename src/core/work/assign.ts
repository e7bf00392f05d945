import { PairError } from '../base/errors';
import { someOf } from '../base/format';
import type { Scope } from '../base/repo';
import { shellWord } from '../base/safe-text';
import { type Branch, branchOf, readBranches } from '../journal/branches';
import { UNKNOWN } from '../journal/by-author';
import { fileHistories } from '../journal/histories';
import { madeBy } from '../journal/queries';
import { sheetOf } from '../journal/versions';
import { type Mark, withMarks } from '../ownership/sheet';
import { changeBranches, recordAndTell } from '../recording/record';
import { type Caller, PERSON, requirePerson } from '../state/model/participant';
import { participantNamed, requireName } from '../state/participants/identify';
import { isPresent, presenceOf } from '../state/participants/presence';
import { announce } from './announce';
import { changeAuthors } from './rewrite';
import { type Authors, authorsNamed, showAuthor, stateWithCaller, summariesIn } from './selection';

/** Makes the changes of unknown author at or under `paths` someone's. Gives the files. */
export function assignUnknown(
  scope: Scope,
  caller: Caller,
  { paths, author }: { paths: readonly string[]; author: string },
): Promise<string[]> {
  requirePerson(caller, 'assign changes');
  return handOver(scope, [undefined], author, paths);
}

/** Makes the work of an author who is gone the caller's. With paths, unknown changes there too. */
export async function adoptWork(
  scope: Scope,
  caller: Caller,
  { author, paths }: { author: string; paths: readonly string[] },
): Promise<{ files: string[]; branch?: string }> {
  const state = await stateWithCaller(scope, caller);
  const heir = requireName(state, caller);
  if (author === UNKNOWN && paths.length === 0) {
    throw new PairError('usage', 'Name the files or folders whose unknown changes are yours.');
  }
  const record = participantNamed(state, author);
  const isHere = record
    ? isPresent(record, state.now)
    : presenceOf(state, author).presence !== 'gone';
  if (author !== heir && (author === PERSON || isHere)) {
    const who =
      author === PERSON
        ? "The person's work cannot be adopted"
        : `${showAuthor(author)} is still here`;
    throw new PairError(
      'refused',
      `${who}. To ask for leave instead: pair ask ${shellWord(author)} <path>`,
    );
  }

  const authors = [
    ...authorsNamed(author).filter((name) => name !== heir),
    ...(paths.length > 0 ? [undefined] : []),
  ];
  const refs = await handOver(scope, authors, heir, paths.length > 0 ? paths : ['']);
  const text = `adopted the work of ${showAuthor(author)} in ${someOf(refs)}`;
  if (refs.length > 0) await announce(scope, caller, { kind: 'adopt', text, refs });
  const takesBranches = author !== heir && paths.length === 0;
  return {
    files: refs,
    branch: takesBranches ? await adoptBranches(scope, author, heir) : undefined,
  };
}

/** Gives the branch that the heir's commits go to from now on, if the author was on one. */
async function adoptBranches(scope: Scope, author: string, heir: string) {
  const isTheirs = (branch: Branch) => branch.author === author || branch.members.includes(author);
  if (!readBranches(scope.repo).all.some(isTheirs)) return undefined;
  const current = branchOf(scope.repo, [author])?.name;
  const passOn = (name: string) => (name === author ? heir : name);
  await changeBranches(scope, ({ all }) => {
    for (const branch of all) {
      const staying = branch.members.filter((name) => current === undefined || name !== heir);
      branch.members = staying.map(passOn);
      branch.author = passOn(branch.author);
      branch.committer &&= passOn(branch.committer);
      for (const mark of branch.parked ?? []) mark.author &&= passOn(mark.author);
    }
  });
  return current;
}

async function handOver(scope: Scope, authors: Authors, heir: string, paths: readonly string[]) {
  const { journal } = await recordAndTell(scope, { paths });
  const time = scope.now();
  // A change that was credited by timing alone still has to be confirmed by its new author.
  const passOn = (mark: Mark): Mark =>
    madeBy(authors)(mark)
      ? { ...mark, author: heir, evidence: mark.evidence ?? 'observed', time }
      : mark;
  const files = fileHistories(
    journal,
    summariesIn(journal, { authors, paths, takesCommitted: true }),
  )
    .flatMap(({ entries }) => entries)
    .map((entry) => ({ entry, sheet: withMarks(sheetOf(journal, entry), passOn) }));
  await changeAuthors(scope, files, { author: heir, evidence: 'observed', time });
  return files.map(({ entry }) => entry.path);
}
