import { posix } from 'node:path';
import { someOf } from '../base/format';
import { groupBy } from '../base/lists';
import { word } from '../base/safe-text';
import { readJournal } from '../journal/journal';
import { statAt } from '../journal/working-file';
import type { State } from '../state/model/state';
import { namesOfSession } from '../state/participants/identify';
import type { AfterEvent } from './events';
import { Holds } from './holds';
import { suggester } from './wording';

/** Of a long output, so much is read at each end. */
const READ_LENGTH = 100_000;
/** A pipe to `tail` hides the exit code, and some hosts never tell it. */
const FAILED =
  /[Ee]xit [Cc]ode:? *[1-9]|[Ee]rror(:|\[| TS\d)|\bFAIL(ED)?\b|\b[1-9]\d* (fail|error)|^Traceback|panic(:|ked)/m;
const PASSED = /^\s*(✓|✔|√|PASS|ok )|\bPASSED\b/;

/** Keeps an agent from repairing code that a peer has only half written. */
export function noticeOfFailure(
  { output = '', hasFailed, caller, pairCommand }: AfterEvent,
  state: State,
): string | undefined {
  if (output === '' || state.participants.length < 2) return undefined;
  const ends =
    output.length > 2 * READ_LENGTH
      ? `${output.slice(0, READ_LENGTH)}\n${output.slice(-READ_LENGTH)}`
      : output;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colours
  const text = ends.replace(/\x1b\[[\d;]*m/g, '').replaceAll('\\', '/');
  if (!hasFailed && !FAILED.test(text)) return undefined;
  const telling = text.split('\n').filter((line) => !PASSED.test(line));
  const names = [...new Set(telling.join('\n').match(/[\p{L}\p{N}_./@+[\]-]+/gu))].map((name) =>
    posix.normalize(name.replace(/\.+$/, '')),
  );
  if (names.length === 0) return undefined;

  const root = state.repo.root.replaceAll('\\', '/').replace(/^\w:/, '');
  const byFileName = groupBy(names, (name) => posix.basename(name));
  // A tool that runs in a subfolder names files from there.
  const isNamed = (path: string) =>
    byFileName
      .get(posix.basename(path))
      ?.some(
        (name) =>
          name === path ||
          name.endsWith(`${root}/${path}`) ||
          (path.endsWith(`/${name}`) && !statAt(state.repo, name)),
      );
  const holds = new Holds(state, namesOfSession(state, caller));
  const found = readJournal(state.repo)
    .summaries()
    .filter(({ path, isGenerated }) => !isGenerated && isNamed(path))
    .flatMap(({ path, shares }) =>
      shares
        .filter(
          ({ author, time }) =>
            !holds.isOwn(author) && holds.onLines(author, time, 'edit') === 'working-touch',
        )
        .map(({ author }) => ({ path, author })),
    );
  const peer = found[0]?.author;
  if (peer === undefined) return undefined;
  const paths = someOf(
    found.filter(({ author }) => author === peer).map(({ path }) => path),
    3,
  );
  return `Pair: ${word(peer)} is still changing ${paths}, so this failure may not be yours to fix. To run it with only your own changes: ${suggester(pairCommand)('check', '--', '<command>')}`;
}
