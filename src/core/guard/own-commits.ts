import { readCommits } from '../git/commit';
import { headAt, headStamp } from '../git/head';
import { readBranches } from '../journal/branches';
import { recentCommits } from '../state/participants/commits';
import { undoingSteps } from './head-steps';
import type { Holds } from './holds';
import { type CheckoutPlan, movesEveryone } from './plan';

// Moving HEAD under peers is refused. Taking back one's own last commits is the exception: while they
// are not pushed and no branch lies on them, that is as harmless to others as an amendment.

const MOST_COMMITS = 100;

/** HEAD's last commits that the session may take back, the newest first. */
export async function commitsToTakeBack(holds: Holds): Promise<string[]> {
  const { repo } = holds.state;
  const range = ['--first-parent', `--max-count=${MOST_COMMITS}`, 'HEAD', '--not', '--remotes'];
  const unpushed = (await readCommits(repo, [...range, '--'])).reverse();
  const announced = recentCommits(holds.state);
  const bases = readBranches(repo).all.map(({ base }) => base);
  const end = unpushed.findIndex(
    ({ id, parents }) =>
      parents.length !== 1 || !holds.isOwn(announced.get(id)?.agent) || bases.includes(id),
  );
  return unpushed.slice(0, end < 0 ? undefined : end).map(({ id }) => id);
}

/** Whether the call's only move of HEAD is a step back over such commits. */
export async function takesBackOwnCommits(plan: CheckoutPlan, holds: Holds): Promise<boolean> {
  const { repo, headChanges } = plan;
  const [move, second] = headChanges.filter(movesEveryone);
  if (move?.kind !== 'reset' || second || move.mayBeSkipped) return false;
  const head = await headAt(repo, headStamp(repo));
  if (head === '' || !/^(HEAD|@)(~\d*|\^)+$/.test(move.to ?? '')) return false;

  const own = await commitsToTakeBack(holds);
  const verdicts: boolean[] = [];
  for await (const { commits } of undoingSteps(repo, head, headChanges)) {
    verdicts.push(commits.every((commit) => own.includes(commit)));
  }
  return verdicts.length > 0 && !verdicts.includes(false);
}
