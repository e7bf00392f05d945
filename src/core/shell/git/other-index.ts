import { resolve } from 'node:path';
import { realPath } from '../../base/paths';
import { stagedIn } from '../../git/previews';
import { isResolved } from '../model/reading';
import type { GitCommand } from './command';

/**
 * Agents commit from an index of their own to keep out of each other's way. One that was filled
 * before a peer's commit still holds the old files, and a commit from it puts those back.
 */
export async function followOtherIndex(git: GitCommand, indexFile: string): Promise<void> {
  const { subcommand } = git.step;
  const index = git.state.otherIndexes.get(indexFile) ?? { added: [] };
  git.state.otherIndexes.set(indexFile, index);
  if (subcommand === 'add') {
    const pathspec = git.pathspec(git.args.filter((arg) => !arg.startsWith('-')));
    if (pathspec) index.added.push(pathspec);
  }
  if (subcommand === 'read-tree' || subcommand === 'reset')
    Object.assign(index, { isRebuilt: true, added: [] });
  if (subcommand !== 'commit') return;

  const isAdded = (path: string) => index.added.some(({ matches }) => matches(path));
  for (const { path } of await git.files()) {
    if (isAdded(path)) git.report(path, { action: 'commit', version: 'worktree' });
  }
  git.moveHead(git.args.includes('--amend') ? 'amend' : 'commit');
  const { impact, files } = git.around;
  const file = resolve(git.repo.root, indexFile);
  const move = impact.headChanges.at(-1);
  if (!move || index.isRebuilt || !isResolved(file) || files.planned.has(realPath(file))) return;
  move.staged = new Map([...(await stagedIn(git.repo, file))].filter(([path]) => !isAdded(path)));
}
