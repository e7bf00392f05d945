import { PairError } from '../../base/errors';
import { mention } from '../../base/format';
import { groupBy } from '../../base/lists';
import { coveredBy } from '../../base/overlap';
import { asOperand, shellWord } from '../../base/safe-text';

import type { Mark } from '../../ownership/sheet';
import { type Caller, PERSON } from '../../state/model/participant';
import type { State } from '../../state/model/state';
import { hasAllowed } from '../../state/participants/allowing';
import { namesOfSession } from '../../state/participants/identify';
import { presenceOf } from '../../state/participants/presence';
import { showAuthor } from '../selection';
import type { Clash } from './draft';

// Every merge here keeps the lines of one side where two conflict, so no marker is ever written. That
// result is used only if the author of those lines has said so, with --keep.

const MOST_SHOWN = 8;

/** Lines that conflict with those of another branch. */
export interface Conflict extends Clash {
  /** Whose lines they are. Without an author, anyone may decide. */
  mark: Pick<Mark, 'author' | 'branch' | 'commit'>;
  /** The branch that has the other lines. */
  other: string;
}

/** A conflict, as the details of an error give it. */
export type ShownClash = Omit<Conflict, 'mark'> & { author?: string };

/** Whether the caller has asked that these lines stay, and has the say on them. */
export function keptBy(state: State, caller: Caller, keep: readonly string[]) {
  const [isNamed, own] = [coveredBy(state.repo, keep), namesOfSession(state, caller)];
  return ({ path, mark: { author } }: Conflict) =>
    isNamed(path) &&
    (caller.isPerson ||
      author === undefined ||
      own.has(author) ||
      hasAllowed(state, author, own, path));
}

interface Stop {
  state: State;
  caller: Caller;
  /** What to run again, as in `pair pull`. */
  command: string;
  /** The commit that has the lines of this branch. */
  commitOf(other: string): string;
  /** The command brings the lines into the working tree, so they cannot be edited before it. */
  bringsLines?: boolean;
}

export function conflictError(stop: Stop, all: Conflict[]): PairError {
  const keyOf = ({ path, mark, other }: Conflict) => JSON.stringify([path, mark.author, other]);
  const conflicts = [...groupBy(all, keyOf).values()].map(([first]) => first as Conflict);
  const places = conflicts
    .slice(0, MOST_SHOWN)
    .map((conflict) => `  ${describeConflict(conflict)}`);
  if (conflicts.length > MOST_SHOWN) places.push(`  and ${conflicts.length - MOST_SHOWN} more`);
  const ways = [...groupBy(conflicts, ({ mark }) => mark.author).values()]
    .slice(0, MOST_SHOWN)
    .map((group) => wayThrough(stop, group));
  const shown = conflicts.map(
    ({ path, line, mark, other }): ShownClash => ({ path, line, author: mark.author, other }),
  );
  return new PairError('refused', ['Nothing was changed.', ...places, ...ways].join('\n'), {
    clashes: shown,
  });
}

export function describeConflict({ path, line, mark, other }: Conflict): string {
  const { author, branch, commit } = mark;
  const place = mention(path) + (line === undefined ? '' : `:${line}`);
  const where = branch ? ` on ${mention(branch)}` : commit ? ` in ${commit.slice(0, 7)}` : '';
  const whose = author === PERSON ? 'the person' : showAuthor(author);
  return `${place}: the lines of ${whose}${where} conflict with ${mention(other)}.`;
}

/** What the author of the conflicting lines can do. */
export function ownWayThrough(
  { command, commitOf, bringsLines }: Omit<Stop, 'state' | 'caller'>,
  group: Conflict[],
) {
  const paths = [...new Set(group.map(({ path }) => shellWord(asOperand(path))))];
  const [first] = group as [Conflict];
  const keep =
    paths.length > MOST_SHOWN ? '--keep .' : paths.map((path) => `--keep ${path}`).join(' ');
  const theirs = shellWord(`${commitOf(first.other).slice(0, 12)}:${first.path}`);
  return [
    `To see the other side: git show ${theirs}`,
    bringsLines
      ? `To let your lines stand, and then edit them to hold what both need, from the root: ${command} ${keep}`
      : `Edit your lines to hold what both need. Then, to let them stand, from the root: ${command} ${keep}`,
  ].join('\n');
}

function wayThrough(stop: Stop, group: Conflict[]): string {
  const { state, caller } = stop;
  const [first] = group as [Conflict];
  const { author } = first.mark;
  if (keptBy(state, caller, [''])(first)) return ownWayThrough(stop, group);
  const name = shellWord(author as string);

  if (author !== PERSON && presenceOf(state, author as string).presence === 'gone') {
    return `${name} is gone. To take over that work and decide: pair adopt ${name}`;
  }
  const paths = [...new Set(group.map(({ path }) => shellWord(asOperand(path))))].slice(
    0,
    MOST_SHOWN,
  );
  return `That is for ${name} to settle. To ask for leave to do it, from the root: pair ask ${name} ${paths.join(' ')}`;
}
