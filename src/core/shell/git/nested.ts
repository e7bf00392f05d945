import { basename, join } from 'node:path';
import { realPath } from '../../base/paths';
import { repoAround } from '../../base/repo';
import { worktreeRoots } from '../../git/previews';
import { readCommand } from '../bash/read';
import { optionReader } from '../model/options';
import { isResolved } from '../model/reading';
import type { GitCommand } from './command';

// Subcommands that reach into other checkouts.

const readWorktree = optionReader('f|force b= B= reason= expire=');

export async function worktree(git: GitCommand): Promise<void> {
  const args = readWorktree(git.args);
  const [verb, name, newName] = args.operands;
  git.state.hasNewRefs = true;
  if (verb === 'add') await git.noteHooks('post-checkout');
  if ((verb !== 'remove' && verb !== 'move') || name === undefined) return;
  if (!args.operands.every(isResolved)) {
    git.noteUnknown();
    return;
  }
  const [, ...linked] = await worktreeRoots(git.repo);
  const typed = realPath(git.pathOf(name));
  const root =
    linked.find((each) => each === typed) ?? linked.find((each) => basename(each) === name);
  const repo = root === undefined ? undefined : repoAround(root);
  if (!repo || repo.root !== root) return;

  if (verb === 'move' && newName !== undefined) {
    git.followFile({ kind: 'move', sources: [root], target: git.pathOf(newName) });
  } else if (args.has('force') || (await git.around.statusOf(repo)).changes.length === 0) {
    git.followFile({ kind: 'remove', path: root, isRecursive: true });
  }
}

const readSubmodule = optionReader('f|force all j|jobs= depth= reference= b|branch= name= filter=');

export async function submodule(git: GitCommand): Promise<void> {
  git.noteUnknown();
  const args = readSubmodule(git.args);
  const [verb, ...paths] = args.operands;
  const isForced = args.has('force') && (verb === 'update' || verb === 'deinit');
  const pathspec = git.pathspec(verb === 'foreach' ? [] : paths);
  if (!pathspec || !(isForced || verb === 'foreach')) return;

  // Only a submodule with changes has work to lose, and the status lists just those.
  for (const { path, isSubmodule, wasTracked } of (await git.snapshot()).files) {
    if (!isSubmodule || !wasTracked || !pathspec.matches(path)) continue;
    const folder = join(git.repo.root, path);
    if (verb === 'deinit') git.followFile({ kind: 'remove', path: folder, isRecursive: true });
    else if (verb === 'update') {
      await git.around.follow([{ ...git.step, folder, subcommand: 'reset', args: ['--hard'] }]);
    } else {
      const words = git.args.slice(git.args.indexOf(verb) + 1);
      const script = words.slice(words.findIndex((word) => !word.startsWith('-'))).join(' ');
      await followScript(git, script, folder);
    }
  }
}

/** Follows shell text that git itself would run. */
export async function followScript(git: GitCommand, script: string, cwd: string): Promise<void> {
  const reading = readCommand(script, { cwd, home: git.around.reading.home });
  for (const unknown of reading.unknowns) git.noteUnknown(unknown);
  if (reading.pairCommands.length > 0) git.noteUnknown();
  await git.around.follow(
    reading.steps.map((step) => ({
      ...step,
      mayBeSkipped: step.mayBeSkipped || git.step.mayBeSkipped,
    })),
  );
}
