import { listFolder, statsOf } from './disk';
import { isResolved, UNRESOLVED } from './reading';
import { absolute, type Shell } from './shell';
import { hasWildcard, unescapeWildcards, wildcard } from './wildcard';

const MAKERS = /^(write|touch|copy|move)$/;

/** The paths that match, as bash gives them by default: with no match, the pattern itself. */
export function expandGlob(shell: Shell, pattern: string): string[] {
  if (!isResolved(absolute(shell.cwd, pattern))) return [UNRESOLVED];
  const names = pattern.split('/');
  let paths = [''];
  for (const [index, name] of names.entries()) {
    const slash = index < names.length - 1 ? '/' : '';
    paths = paths.flatMap((folder) =>
      namesIn(shell, folder, name).map((match) => `${folder}${match}${slash}`),
    );
  }
  const found = paths.filter((path) => statsOf(absolute(shell.cwd, path)));
  if (found.length > 0) return found.sort();
  // An earlier step may make what the pattern is meant to match.
  const mayMatchLater =
    /\*/.test(pattern) && shell.findings.steps.some(({ kind }) => MAKERS.test(kind));
  return [mayMatchLater ? UNRESOLVED : unescapeWildcards(pattern)];
}

function namesIn(shell: Shell, folder: string, pattern: string): string[] {
  shell.budget.spend(1);
  if (!hasWildcard(pattern)) return [unescapeWildcards(pattern)];
  const entries = listFolder(absolute(shell.cwd, folder || '.'));
  shell.budget.spend(entries.length);
  const isMatch = wildcard(pattern);
  return entries
    .map((entry) => entry.name)
    .filter((name) => (pattern.startsWith('.') || !name.startsWith('.')) && isMatch(name));
}
