import { PairError } from '../base/errors';
import { mention, someOf } from '../base/format';
import { groupBy } from '../base/lists';
import { asOperand, shellWord } from '../base/safe-text';
import { UNKNOWN } from '../journal/by-author';
import type { Mark } from '../ownership/sheet';
import { marksInTheWay, type Obstacle } from '../ownership/split';
import { PERSON } from '../state/model/participant';
import type { State } from '../state/model/state';
import { presenceOf } from '../state/participants/presence';
import { type Act, type Part, pathsOf } from './parts';
import { type Selection, showAuthor, showAuthors } from './selection';

/** A change that the selection cannot be committed or undone without. */
export interface Dependency extends Pick<Mark, 'author' | 'turn' | 'evidence' | 'branch'> {
  kind: 'text' | 'soundness' | 'name';
  /** The file that has the other change. */
  path: string;
  line?: number;
  /** For a name: the name, and the file that uses it. */
  name?: string;
  usedIn?: string;
}

const MOST_SHOWN = 6;

export function dependenciesOf(part: Part): Dependency[] {
  const { obstacle, history, isSelected, act } = part;
  return obstacle ? dependenciesOn(part, marksInTheWay(history, isSelected, act), obstacle) : [];
}

export function dependenciesOn(part: Part, marks: Mark[], obstacle: Obstacle): Dependency[] {
  const path = pathsOf(part).at(-1) as string;
  const line = part.history.form.isWhole ? undefined : obstacle.line;
  return marks.map(({ author, turn, evidence, branch }) => {
    return { kind: obstacle.kind, author, turn, evidence, branch, path, line };
  });
}

/** Whose changes and where, as in "changes by a and b in src/x.ts". */
export function describeChanges(changes: readonly Pick<Dependency, 'author' | 'path'>[]): string {
  const paths = someOf([...new Set(changes.map(({ path }) => path))]);
  return `changes by ${showAuthors(changes.map(({ author }) => author))} in ${paths}`;
}

export interface Stop {
  act: Act;
  headline: string;
  selection: Selection;
  isPerson?: boolean;
}

/** The error that names whose change is in the way and where, with the ways on. */
export function stopError(state: State, stop: Stop, all: Dependency[]): PairError {
  const isOwn = ({ author, branch }: Dependency) =>
    branch === undefined && stop.selection.authors.includes(author);
  const keyOf = (each: Dependency) =>
    JSON.stringify([each.author, each.branch, each.path, each.name, isOwn(each) && each.turn]);
  const dependencies = [...new Map(all.map((each) => [keyOf(each), each])).values()];
  const reasons = dependencies
    .slice(0, MOST_SHOWN)
    .map((each) => `  ${describe(each, stop.act, isOwn(each))}`);
  if (dependencies.length > MOST_SHOWN)
    reasons.push(`  and ${dependencies.length - MOST_SHOWN} more`);

  const uncommitted = dependencies.filter(({ branch }) => branch === undefined);
  const ways = [...groupBy(uncommitted, ({ author }) => author).values()]
    .slice(0, MOST_SHOWN)
    .map((group) => (group.some(isOwn) ? ownWayOn(stop, group) : wayOn(state, stop, group)));
  const branches = [...new Set(dependencies.flatMap(({ branch }) => branch ?? []))];
  if (branches.length > 0) ways.push(wayPastBranches(stop, branches));
  if (dependencies.every(({ kind }) => kind === 'name')) {
    ways.push('Names are matched by their spelling. If this is no dependency, add --anyway.');
  }
  return new PairError('refused', [stop.headline, ...reasons, ...new Set(ways)].join('\n'), {
    dependencies,
  });
}

function describe(dependency: Dependency, act: Act, isOwn: boolean): string {
  const { kind, author, turn, branch, path, line, name = '', usedIn = '' } = dependency;
  const whose =
    branch === undefined
      ? whoseChange(author, isOwn ? turn : undefined, isOwn && dependency.evidence === 'timing')
      : `a change on the branch ${mention(branch)}`;
  const place = `${mention(path)}${line === undefined ? '' : `:${line}`}`;
  if (kind === 'name') {
    return act === 'commit'
      ? `${mention(usedIn)} uses ${mention(name)}, which only ${whose} in ${place} defines.`
      : `In ${place}, ${whose} uses ${mention(name)}, which these changes define.`;
  }
  if (kind === 'soundness') return `${place} would be left broken, apart from ${whose}.`;
  return `${place} has these changes and ${whose} in one place, and they do not come apart.`;
}

function whoseChange(author: string | undefined, turn: number | undefined, isTiming: boolean) {
  if (isTiming) return 'a change that is credited by timing alone';
  if (turn !== undefined) return `the change of turn ${turn}`;
  if (author === undefined) return 'an uncommitted change of unknown author';
  return `an uncommitted change by ${author === PERSON ? 'the person' : showAuthor(author)}`;
}

function operandsOf(group: Dependency[]): string {
  const paths = [...new Set(group.map(({ path }) => path))];
  return paths.length > MOST_SHOWN ? '.' : paths.map(asOperand).map(shellWord).join(' ');
}

function ownWayOn({ act, selection }: Stop, group: Dependency[]): string {
  const isUnconfirmed = ({ evidence, turn }: Dependency) =>
    evidence !== 'observed' && (selection.turn ?? turn) === turn;
  if (group.every(isUnconfirmed)) {
    const flag = act === 'commit' ? '--confirm ' : '';
    const operands = [...new Set(group.map(({ path }) => flag + shellWord(asOperand(path))))];
    return `If that change is meant too, run this from the root with: ${operands.slice(0, MOST_SHOWN).join(' ')}`;
  }
  return act === 'commit'
    ? 'Commit the earlier turn first, or leave out --turn.'
    : 'Undo the later turn first, or leave out --turn.';
}

function wayPastBranches({ act, selection: { onto } }: Stop, branches: string[]): string {
  const first = shellWord(branches[0] ?? '');
  if (act === 'undo')
    return `To take that branch out of the working tree first: pair park ${first}`;
  if (!onto)
    return 'To commit to a branch that is stacked on it, first run: pair switch <new branch>';
  return `${mention(onto[0] ?? '')} cannot be stacked on ${someOf(branches)}, since a branch lies on one other, and never on one that lies on it. Commit other paths, wait for a merge, or commit these there: pair switch ${first}`;
}

function wayOn(state: State, { act, selection, isPerson }: Stop, group: Dependency[]): string {
  const author = group[0]?.author;
  const name = shellWord(author ?? UNKNOWN);
  const paths = operandsOf(group);
  if (isPerson) {
    const both = [...new Set([...selection.authors, author].map((each) => each ?? UNKNOWN))];
    const scope = selection.turn === undefined ? '' : 'leave out --turn and ';
    return `To ${act} both, ${scope}add --by ${shellWord(both.join(','))}`;
  }
  if (author === undefined) {
    return `If that change is yours, take it over, from the root: pair adopt ${name} ${paths}`;
  }
  if (author !== PERSON && presenceOf(state, author).presence === 'gone') {
    return `${name} is gone. To take over that work, from the root: pair adopt ${name} ${paths}`;
  }
  if (act === 'undo') {
    return `Ask for that change to be undone first: pair say '<question>' --kind question --to=${name}`;
  }
  return `To ask ${name}, and wait until they commit or allow it, from the root: pair ask ${name} ${paths}`;
}
