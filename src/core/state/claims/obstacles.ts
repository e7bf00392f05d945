import { PairError } from '../../base/errors';
import { clip, duration, mention } from '../../base/format';
import { PathIndex } from '../../base/overlap';
import { quoted, word } from '../../base/safe-text';
import { readJournal } from '../../journal/journal';
import { readFolds } from '../folds/read';
import { navigatorsOf } from '../folds/task';
import { type Conflict, findConflicts, indexClaims } from '../model/claim';
import type { State } from '../model/state';
import { areKin, withKin } from '../participants/family';
import { namesInSessionOf } from '../participants/identify';
import { presenceOf } from '../participants/presence';
import { touchesIn } from '../participants/touches';

/** What stands in the way of a claim: others' claims, and the touches of working agents. */
export function obstaclesTo(state: State, agent: string, paths: readonly string[]): Conflict[] {
  const ofOthers = state.claims.filter((claim) => !areKin(state, claim.agent, agent));
  const conflicts = findConflicts(indexClaims(state.repo, ofOthers), agent, paths);
  return conflicts.length > 0 ? conflicts : touchConflicts(state, agent, paths);
}

/**
 * Only agents with hooks have touches that block a claim. One without hooks hands its lines over by
 * releasing its claim.
 */
function touchConflicts(state: State, agent: string, paths: readonly string[]): Conflict[] {
  const own = withKin(state, namesInSessionOf(state, agent));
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

const MOST_SHOWN = 8;

function describeConflict(conflict: Conflict, now: number): string {
  const { path, heldPath, holder, note, since } = conflict;
  const what = heldPath === path ? 'it' : mention(heldPath);
  const reason = note === '' ? '' : `: ${quoted(clip(note, 200))}`;
  const age = duration(now - since);
  return `${mention(path)}: ${word(clip(holder, 60))} ${conflict.isTouch ? 'is working, and wrote' : 'claimed'} ${what} ${age} ago${reason}`;
}

/** A line for each of the first few. */
export function describeConflicts(conflicts: Conflict[], now: number): string[] {
  const lines = conflicts.slice(0, MOST_SHOWN).map((each) => describeConflict(each, now));
  const rest = conflicts.length - lines.length;
  return rest > 0 ? [...lines, `and ${rest} more`] : lines;
}

/** `headline`, then who holds what, then what to do next. */
export function conflictError(
  code: 'refused' | 'timeout' | 'deadlock',
  { headline, advice }: { headline: string; advice: string },
  conflicts: Conflict[],
  now: number,
): PairError {
  const lines = describeConflicts(conflicts, now).map((line) => `  ${line}`);
  return new PairError(code, [headline, ...lines, advice].join('\n'), { conflicts });
}
