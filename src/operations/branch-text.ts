import { mention, someOf } from '../core/base/format';
import { shellWord } from '../core/base/safe-text';
import type { BranchFacts, CommitResult } from '../core/work/branches/commit';
import { pushCommand } from '../core/work/branches/standing';

/** What the caller hears about branches after a commit. */
export function branchRemarks({ branch, followed }: CommitResult): string[] {
  const following = followed.length > 0 ? [`Moved along on top of it: ${someOf(followed)}.`] : [];
  return branch ? [...movesOf(branch), ...following, ...nextSteps(branch)] : following;
}

function movesOf({ name, stackedOn, liftedTo, holdsLocalCommits }: BranchFacts): string[] {
  if (stackedOn) {
    return [
      `These changes depend on ${mention(stackedOn)}, so ${mention(name)} is now stacked on it.`,
    ];
  }
  if (!liftedTo) return [];
  const warning = holdsLocalCommits
    ? ' That commit is not pushed, and will show in the pull request.'
    : '';
  return [
    `These changes depend on ${liftedTo.slice(0, 7)}, so ${mention(name)} now lies on it.${warning}`,
  ];
}

function nextSteps(branch: BranchFacts): string[] {
  const { name, state, remote, target, waitsFor } = branch;
  if (remote === undefined || state === 'pushed') return [];
  if (state === 'behind') return ['Others have pushed to it. Before you push: pair pull'];
  const lead = waitsFor ? `${mention(waitsFor)} has to be pushed first. Then` : 'To push';
  const push = `${lead}: ${pushCommand(name, branch)}`;
  if (state !== 'unpushed') return [push];
  const create = `gh pr create --fill --head ${shellWord(name)} --base ${shellWord(target)}`;
  return [push, `To open a pull request: ${create}`];
}
