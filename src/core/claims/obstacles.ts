import { readFolds } from '../folds/read';
import { readJournal } from '../journal/journal';
import { namesInSessionOf } from '../participants/identify';
import { presenceOf } from '../participants/presence';
import { touchesIn } from '../participants/touches';
import { PathIndex } from '../repo/overlap';
import type { State } from '../state/state';
import { navigatorsOf } from '../tasks/task';
import { type Conflict, findConflicts, indexClaims } from './claim';

/** What stands in the way of a claim: others' claims, and the touches of working agents. */
export function obstaclesTo(state: State, agent: string, paths: readonly string[]): Conflict[] {
  const conflicts = findConflicts(indexClaims(state.repo, state.claims), agent, paths);
  return conflicts.length > 0 ? conflicts : touchConflicts(state, agent, paths);
}

/** An agent without hooks has lines only under its claims, and hands them over by releasing those. */
function touchConflicts(state: State, agent: string, paths: readonly string[]): Conflict[] {
  const own = namesInSessionOf(state, agent);
  const working = state.participants
    .filter(({ name, lastHook }) => lastHook !== undefined && !own.has(name))
    .map(({ name }) => name)
    .filter((name) => presenceOf(state, name).presence === 'working');
  if (working.length === 0) return [];

  const navigators = navigatorsOf(readFolds(state.repo).tasks, own);
  const touched = new PathIndex<Omit<Conflict, 'path'>>(state.repo);
  for (const { path, agent: holder, time } of touchesIn(
    state,
    readJournal(state.repo).summaries(),
  )) {
    if (!working.includes(holder) || navigators.has(holder)) continue;
    touched.add(path, { heldPath: path, holder, note: '', since: time, isTouch: true });
  }
  return paths.flatMap((path) => touched.overlapping(path).map((touch) => ({ path, ...touch })));
}
