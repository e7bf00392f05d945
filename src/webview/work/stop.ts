import { PairError } from '../../core/base/errors';
import { oneLine } from '../../core/base/safe-text';
import { UNKNOWN } from '../../core/journal/by-author';
import type { Dependency } from '../../core/work/obstacles';
import type { Choice } from '../../live/preview';
import { t } from '../l10n';
import { type Act, authorsOf, type ShowName } from './choice';

const MOST_REASONS = 6;

/** A commit or undo that stopped because changes do not come apart, in words for a dialog. */
export interface Stop {
  headline: string;
  reasons: string[];
  /** The choice that also has the changes in the way. The person is asked about it anew. */
  wider: { label: string; choice: Choice };
  /** The label for going on in spite of it, where the dependency is only a guess. */
  anyway?: string;
}

/** Undefined for any other failure. */
export function stopOf(
  error: unknown,
  act: Act,
  choice: Choice,
  showName: ShowName,
): Stop | undefined {
  const found = error instanceof PairError && error.details.dependencies;
  if (!Array.isArray(found)) return undefined;
  const dependencies = found as Dependency[];
  // What a branch holds cannot be taken along, and the error itself names the way on.
  if (dependencies.some(({ branch }) => branch !== undefined)) return undefined;
  const reasons = dependencies.slice(0, MOST_REASONS).map((each) => reason(each, act, showName));
  const rest = dependencies.length - reasons.length;
  const anyway = act === 'commit' ? t('Commit Anyway') : t('Undo Anyway');
  return {
    headline: act === 'commit' ? t('Nothing was committed.') : t('Nothing was undone.'),
    reasons: rest > 0 ? [...reasons, t('and {0} more', rest)] : reasons,
    wider: widen(act, choice, dependencies),
    anyway: dependencies.every(({ kind }) => kind === 'name') ? anyway : undefined,
  };
}

function reason(dependency: Dependency, act: Act, showName: ShowName): string {
  const { kind, author = UNKNOWN, turn, path, line } = dependency;
  const [name, usedIn] = [oneLine(dependency.name ?? ''), oneLine(dependency.usedIn ?? '')];
  const place = oneLine(line === undefined ? path : `${path}:${line}`);
  const other =
    turn === undefined
      ? t('a change by {0}', showName(author))
      : t('turn {0} by {1}', turn, showName(author));
  if (kind === 'name') {
    return act === 'commit'
      ? t('{0} uses {1}, which only {2} defines, in {3}.', usedIn, name, other, place)
      : t('In {0}, {1} uses {2}, which these changes define.', place, other, name);
  }
  return kind === 'soundness'
    ? t('{0} would be left broken, apart from {1}.', place, other)
    : t('In {0}, these changes and {1} do not come apart.', place, other);
}

function widen(act: Act, choice: Choice, dependencies: Dependency[]): Stop['wider'] {
  const own = authorsOf(choice);
  const authors = new Set([...own, ...dependencies.map(({ author = UNKNOWN }) => author)]);
  const paths = choice.paths && [
    ...new Set([...choice.paths, ...dependencies.map(({ path }) => path)]),
  ];
  // A selection has one turn or all, so reaching into another turn takes them all.
  const wider = { by: [...authors].join(), paths };
  if (authors.size > own.length) {
    const labels = {
      commit: authors.size === 2 ? t('Commit Both Authors…') : t('Commit All These Authors…'),
      undo: authors.size === 2 ? t('Undo Both Authors…') : t('Undo All These Authors…'),
    };
    return { label: labels[act], choice: wider };
  }
  if (choice.turn && dependencies.some(({ turn }) => String(turn) !== choice.turn)) {
    const label = act === 'commit' ? t('Commit All Turns…') : t('Undo All Turns…');
    return { label, choice: wider };
  }
  // What is in the way was chosen too, but the person left it out as inferred.
  return { label: t('Choose Again…'), choice: { ...choice, paths } };
}
