import { oneLine } from '../../core/base/safe-text';
import type { Choice, Doubtful, SomePaths } from '../../live/preview';
import { t } from '../l10n';
import { listOf } from '../phrases';

/** As a path, it stands for every file. */
export const WHOLE_TREE = '.';
const MOST_NAMED = 5;

export type Act = 'commit' | 'undo';
/** Gives a participant's name as the front end shows it inside a sentence. */
export type ShowName = (name: string) => string;

export function authorsOf({ by }: Choice): string[] {
  return by.split(',');
}

export function choiceTitle(act: Act, choice: Choice, showName: ShowName): string {
  const { turn } = choice;
  const who = listOf(authorsOf(choice).map(showName));
  if (act === 'commit') {
    return turn ? t('Commit Turn {0} by {1}', turn, who) : t('Commit Changes by {0}', who);
  }
  return turn ? t('Undo turn {0} by {1}?', turn, who) : t('Undo the changes by {0}?', who);
}

/** What can be ticked. Where some files are not listed, the first entry stands for all. */
export function timedOptions({ count, listed }: SomePaths): { path: string; label: string }[] {
  const files = listed.map((path) => ({ path, label: oneLine(path) }));
  const all = { path: WHOLE_TREE, label: t('All {0} files', count) };
  return count > listed.length ? [all, ...files] : files;
}

/**
 * The input of a commit that takes changes credited by timing only in the ticked files. Naming a
 * file would confirm it, so one that is not ticked is not named. Undefined if nothing is left.
 */
export function confirmedChoice(choice: Choice, timed: Doubtful, confirm: string[]) {
  if (timed.isAll && confirm.length === 0) return undefined;
  const isLeft = (path: string) => timed.listed.includes(path) && !confirm.includes(path);
  const paths = choice.paths?.filter((path) => confirm.includes(WHOLE_TREE) || !isLeft(path));
  return paths?.length === 0 ? undefined : { ...choice, paths, confirm };
}

export function timedTitle(): string {
  return t('Credited by timing alone, so perhaps by someone else');
}

export function describeTimed(): string {
  return t('They changed while a command ran. Tick those to include.');
}

export function describeInferred({ count, listed }: SomePaths): string {
  const named = listed.slice(0, MOST_NAMED).map(oneLine);
  const rest = count - named.length;
  const paths = rest > 0 ? t('{0} and {1} more', listOf(named), rest) : listOf(named);
  return t('The author is only inferred in {0}.', paths);
}
