import { isAnyPerson, personBeside } from '../participants/participant';
import { word } from '../text/safe';
import type { Step } from './step';
import { isOpen, pendingReview, type TaskSummary } from './task';

type StepOf<Type extends Step['type']> = Step & { type: Type };
/** Each gives the reason against a step, or a false value when it has none. */
type Objection = string | false | undefined;

/** Why `by` may not take this step now. Undefined when it may. */
export function objectionTo(task: TaskSummary, by: string, step: Step): string | undefined {
  if (task.isArchived)
    return step.type === 'clear' && isAnyPerson(by) ? undefined : 'it is archived';
  // Ending the task ends its decision, which no other checkout's person may do.
  const isPersonEnding =
    by === personBeside(task.driver ?? '') && (step.type === 'archive' || step.type === 'fail');
  if (task.escalation && step.type !== 'resolve' && !isPersonEnding) {
    return "it waits for the person's decision";
  }
  return objectionByType(task, by, step) || undefined;
}

function objectionByType(task: TaskSummary, by: string, step: Step): Objection {
  switch (step.type) {
    case 'add':
      return 'it exists already';
    case 'take':
      return againstTake(task, by, step);
    case 'done':
      return notDriver(task, by) || underReview(task) || closed(task);
    case 'ask':
      return againstAsk(task, by, step);
    case 'answer':
      return againstAnswer(task, by);
    case 'resolve':
      if (!task.escalation) return 'it waits for no decision';
      return by !== personBeside(task.driver ?? '') && "that is for the driver's person to decide";
    case 'check':
      return notDriver(task, by);
    case 'fail':
      return (!isAnyPerson(by) && notDriver(task, by)) || closed(task);
    case 'swap':
      return againstSwap(task, by);
    case 'archive':
      return againstArchive(task, by);
    case 'clear':
      return 'it is not archived';
  }
}

function notDriver({ driver }: TaskSummary, by: string): Objection {
  if (driver === undefined) return 'it has no driver. Take it first';
  return by !== driver && `its driver is ${word(driver)}`;
}

function underReview(task: TaskSummary): Objection {
  const review = pendingReview(task);
  return review && `it waits for the verdict of ${word(review.reviewer)}`;
}

function closed(task: TaskSummary): Objection {
  return !isOpen(task) && `it is ${task.state}`;
}

function againstTake(task: TaskSummary, by: string, { role, replaces }: StepOf<'take'>): Objection {
  if (role === 'driver' ? by === task.navigator : by === task.driver) {
    return 'nobody can be both its driver and its navigator';
  }
  if (role === 'driver' && by === pendingReview(task)?.reviewer) return 'you are reviewing it';
  if (role === 'driver' && task.state === 'failed') return undefined;
  const holder = task[role];
  const isTaken = holder !== undefined && holder !== by && holder !== replaces;
  return closed(task) || (isTaken && `${word(holder)} has taken it`);
}

function againstAsk(task: TaskSummary, by: string, { reviewer }: StepOf<'ask'>): Objection {
  if (reviewer === task.driver) return 'nobody reviews their own work';
  if (task.state === 'failed') return 'it is failed';
  // Asking someone else withdraws a review, so that a silent reviewer cannot block the task.
  const isRepeat = pendingReview(task)?.reviewer === reviewer;
  const mayAsk = task.driver !== undefined && isAnyPerson(by);
  return (!mayAsk && notDriver(task, by)) || (isRepeat && underReview(task));
}

function againstAnswer(task: TaskSummary, by: string): Objection {
  const review = pendingReview(task);
  if (!review) return 'it waits for no review';
  if (by === task.driver) return 'nobody reviews their own work';
  return by !== review.reviewer && !isAnyPerson(by) && `${word(review.reviewer)} was asked`;
}

function againstSwap(task: TaskSummary, by: string): Objection {
  if (task.driver === undefined || task.navigator === undefined) {
    return 'it needs both a driver and a navigator';
  }
  if (by !== task.driver && by !== task.navigator && !isAnyPerson(by))
    return 'you have no role in it';
  return underReview(task) || (task.state === 'failed' && 'it is failed');
}

function againstArchive(task: TaskSummary, by: string): Objection {
  if (isAnyPerson(by)) return undefined;
  if (![task.creator, task.driver, task.navigator].includes(by)) return 'you have no role in it';
  const isWithdrawn = task.state === 'sent' && by === task.creator;
  return isOpen(task) && !isWithdrawn && 'it is still open. Finish it or fail it first';
}
