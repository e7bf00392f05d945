import { findOverlaps } from '../participants/roster';
import { listDamagedFiles } from '../store/folder';
import { mention, someOf } from '../text/format';
import type { State } from './state';

/** What is wrong in `.pair/` and wants someone's attention, a sentence each. */
export function findProblems(state: State): string[] {
  const problems = state.configProblem ? [state.configProblem] : [];
  for (const { path, holders } of findOverlaps(state)) {
    problems.push(`${mention(path)} is claimed twice, by ${someOf(holders)}.`);
  }
  for (const { agent, unusable = [] } of state.claims) {
    if (unusable.length === 0) continue;
    problems.push(`The claim of ${mention(agent)} on ${someOf(unusable, 3)} protects nothing.`);
  }
  const damaged = listDamagedFiles(state.repo);
  if (damaged.length > 0) {
    problems.push(`Damaged and kept aside, to look at or delete: ${someOf(damaged, 2)}.`);
  }
  return problems;
}
