import { PairError } from '../errors';
import { clip, duration, mention } from '../text/format';
import { quoted, word } from '../text/safe';
import type { Conflict } from './claim';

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
