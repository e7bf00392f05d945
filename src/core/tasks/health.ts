import { isAnyPerson } from '../participants/participant';
import { presenceOf } from '../participants/presence';
import type { State } from '../state/state';
import { isOpen, pendingReview, type TaskSummary } from './task';

export type Health =
  'failed' | 'needs you' | 'participant gone' | 'quiet' | 'awaiting review' | 'not started';

/** What stands out about a task, the gravest thing first. It only observes, and changes nothing. */
export function healthOf(task: TaskSummary, state: State): Health | undefined {
  if (task.isArchived) return undefined;
  if (task.state === 'failed') return 'failed';
  if (!isOpen(task)) return undefined;
  if (task.escalation) return 'needs you';

  const review = pendingReview(task);
  const hasLeft = (name: string | undefined) =>
    state.participants.some((each) => each.name === name && each.gone !== undefined);
  if ([task.driver, task.navigator, review?.reviewer].some(hasLeft)) return 'participant gone';
  if (task.state === 'sent') return 'not started';

  const actor = review?.reviewer ?? task.driver ?? '';
  const lastSign = Math.max(
    task.updated,
    isAnyPerson(actor) ? 0 : presenceOf(state, actor).lastSeen,
  );
  if (state.now - lastSign > state.config.quietAfterMs) return 'quiet';
  return review ? 'awaiting review' : undefined;
}
