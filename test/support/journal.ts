import { readJournal } from '../../src/core/journal/journal';
import { recordChanges } from '../../src/core/recording/record';
import { personContext } from '../../src/operations/context';
import { perform } from '../../src/operations/perform';
import { scopeOf, scratchRepo, useHomeOf } from './fixtures';

export const TEN_LINES = Array.from({ length: 10 }, (_, at) => `line ${at + 1}\n`).join('');

/** A scratch repository in which named authors make recorded changes. */
export function journalRepo(files = { 'a.txt': TEN_LINES }) {
  const scratch = scratchRepo(files);
  useHomeOf(scratch);
  const scope = { ...scopeOf(scratch), now: Date.now };
  const attribute = (author, evidence) => () => author && { author, evidence };

  return Object.assign(scratch, {
    scope,
    /** Writes files as an edit tool does, and gives the recorded changes. */
    async edit(author, contents) {
      const paths = Object.keys(contents);
      await recordChanges(scope, { paths });
      scratch.write(contents);
      const recording = await recordChanges(scope, {
        paths,
        attribute: attribute(author, 'observed'),
      });
      return recording.changes;
    },
    replace(author, path, from, to) {
      return this.edit(author, { [path]: scratch.read(path).replace(from, to) });
    },
    /** Runs `action` as a shell command of unknown effect, and gives the recording. */
    async shell(author, action) {
      await recordChanges(scope);
      action();
      return recordChanges(scope, { attribute: attribute(author, 'inferred') });
    },
    /** The recorded shares of each file, such as `{ 'a.txt': 'alpha +1 -1, ? +2 -0' }`. */
    shares() {
      const describe = ({ author = '?', added, removed }) => `${author} +${added} -${removed}`;
      const summaries = readJournal(scope.repo).summaries();
      return Object.fromEntries(
        summaries.map(({ path, shares }) => [path, shares.map(describe).sort().join(', ')]),
      );
    },
  });
}

export function performAsPerson(repo, name, input) {
  const context = personContext(repo.scope.repo, () => {});
  return perform(name, input, context);
}

export function lossesOf(changes) {
  return changes.flatMap(({ path, losses }) => losses.map((loss) => ({ path, ...loss })));
}

/** A repository in which alpha has changed line 2 of a.txt, and beta line 3. */
export async function sharedFile() {
  const repo = journalRepo();
  await repo.replace('alpha', 'a.txt', 'line 2', 'alpha 2');
  await repo.replace('beta', 'a.txt', 'line 3', 'beta 3');
  return repo;
}
