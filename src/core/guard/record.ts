import { type Recording, type RecordOptions, recordChanges } from '../journal/record';
import { publishTouches } from '../participants/touches';
import type { Scope } from '../scope';
import { updateState } from '../state/update';
import { announceLosses } from './losses';

/**
 * Records what has changed outside any hook's own call, and tells those who lost work by it. A
 * loss by a call in flight is left to that call's second hook, which knows the circumstances.
 */
export async function recordAndTell(
  scope: Scope,
  options: Omit<RecordOptions, 'isDryRun'> = {},
): Promise<Recording> {
  const recording = await recordChanges(scope, options);
  const { changes, hasHeadMoved, journal } = recording;
  if (!hasHeadMoved && !changes.some(({ losses }) => losses.length > 0)) return recording;

  const news = (await import('./false-alarms')).withoutFalseAlarms(journal, changes);
  await updateState(scope, (draft) => {
    const busy = draft.participants
      .filter(({ activity }) => activity?.calls.length)
      .map(({ name }) => name);
    announceLosses(
      draft,
      news.filter(({ author }) => !busy.includes(author ?? '')),
    );
    publishTouches(draft, journal.summaries());
  });
  return recording;
}
