import leven from 'leven';
import { PairError } from '../core/base/errors';
import { mention } from '../core/base/format';
import { actionsOf, OPERATIONS } from '../operations/table';
import { SERVICES } from './services';

const MOST_SUGGESTED = 3;

/** What people who know git type, and the command that does it in a shared checkout. */
const FROM_GIT = new Map([
  ['blame', 'who'],
  ['checkout', 'switch'],
  ['fetch', 'pull'],
  ['push', 'publish'],
  ['rebase', 'pull'],
  ['reset', 'undo'],
  ['revert', 'undo'],
  ['stash', 'park'],
]);

/** `name` is one word, or a family's name and a word. */
export function unknownCommand(name: string): PairError {
  const [family = '', action] = name.split(' ');
  const isInFamily = action !== undefined && actionsOf(family).length > 0;
  const meant = isInFamily
    ? nearest(action, actionsOf(family)).map((each) => `${family} ${each}`)
    : commandsLike(name);
  const way =
    meant.length > 0
      ? `Did you mean ${meant.map((each) => `pair ${each}`).join(' or ')}?`
      : `See pair ${isInFamily ? `${family} ` : ''}--help.`;
  return new PairError('usage', `${mention(name)} is not a command. ${way}`);
}

function commandsLike(word: string): string[] {
  const fromGit = FROM_GIT.get(word);
  if (fromGit) return [fromGit];
  const names = [...Object.keys(OPERATIONS), ...Object.keys(SERVICES)];
  const withFamily = names.filter((name) => name.endsWith(` ${word}`));
  if (withFamily.length > 0) return withFamily.slice(0, MOST_SUGGESTED);
  return nearest(word, ['help', ...new Set(names.map((name) => name.replace(/ .*/, '')))]);
}

/** The names that are the fewest slips away, if that is few enough to be a typo. */
function nearest(word: string, names: string[]): string[] {
  const typed = word.toLowerCase();
  const slips = names.map((name) => slipsBetween(typed, name));
  const fewest = Math.min(...slips, typed.length > 4 ? 2 : 1);
  return names.filter((_, at) => slips[at] === fewest).slice(0, MOST_SUGGESTED);
}

/** Letters in the wrong order are one slip, and so is a missing end. */
function slipsBetween(typed: string, name: string): number {
  const lettersOf = (word: string) => [...word].sort().join('');
  const slipsTo = (word: string) =>
    Math.min(leven(typed, word), lettersOf(typed) === lettersOf(word) ? 1 : Infinity);
  const toStart = typed.length > 1 ? slipsTo(name.slice(0, typed.length)) + 1 : Infinity;
  return Math.min(slipsTo(name), toStart);
}
