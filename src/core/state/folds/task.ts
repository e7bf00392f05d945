import type { Attachment } from '../board/event';
import { isRemoteName } from '../model/participant';
import type { Fingerprint, ReviewKind, Step } from './step';

export type TaskState =
  'sent' | 'working' | 'done' | 'reviewing' | 'changes requested' | 'approved' | 'failed';

export interface Review {
  kind: ReviewKind;
  reviewer: string;
  diff?: Fingerprint;
  /** The files of that diff. */
  paths: string[];
}

export interface TaskSummary {
  id: string;
  title: string;
  creator: string;
  created: number;
  updated: number;
  state: TaskState;
  driver?: string;
  navigator?: string;
  validate?: string;
  isReviewOnly?: boolean;
  /** Starts at 1, and rises each time the work goes back to a driver after a verdict. */
  round: number;
  /** The review that waits for a verdict, or the one that led to an escalation or approval. */
  review?: Review;
  /** From then on, only an agreement to a diff approves it. */
  hasSentDiff?: boolean;
  /** Since the last agreement or decision. */
  objections: number;
  /** Reviews that the present driver has asked for. */
  driverTurns: number;
  /** Stops the exchange until the person answers. */
  escalation?: { event: string; at: number; reason: string };
  /** What the driver says it tested. */
  reported?: string;
  /** What `pair check` last saw. */
  checked?: { command: string; exitCode: number; diff: Fingerprint };
  isArchived?: boolean;
  isCleared?: boolean;
}

export interface TimelineEntry {
  /** The id of the board event. */
  event: string;
  at: number;
  by: string;
  round: number;
  step: Step;
  /** The task's state and driver after the step. */
  state: TaskState;
  driver?: string;
  /** Where HEAD was. */
  head?: string;
  text: string;
  attachments?: Attachment[];
}

export interface Task extends TaskSummary {
  timeline: TimelineEntry[];
}

/** Whether someone still owes something. With a navigator, only an approval finishes a task. */
export function isOpen(task: TaskSummary): boolean {
  if (task.isArchived || task.state === 'approved' || task.state === 'failed') return false;
  return task.state !== 'done' || task.navigator !== undefined;
}

/** The review that waits for a verdict. */
export function pendingReview(task: TaskSummary): Review | undefined {
  return task.state === 'reviewing' && !task.escalation ? task.review : undefined;
}

/** The open task in which one of these names is the navigator. */
export function taskNavigatedBy<Summary extends TaskSummary>(
  tasks: readonly Summary[],
  names: ReadonlySet<string>,
): Summary | undefined {
  return tasks.find(
    (task) => task.navigator !== undefined && names.has(task.navigator) && isOpen(task),
  );
}

/** The open task that keeps a participant from a role, since it has the other one there. */
export function taskInTheWay(
  tasks: readonly TaskSummary[],
  name: string,
  role: 'driver' | 'navigator',
): TaskSummary | undefined {
  // To navigate for another checkout keeps nobody from editing here.
  const here = tasks.filter((task) => !task.isReviewOnly && !isRemoteName(task.driver));
  return here.find(
    (task) => isOpen(task) && name === (role === 'driver' ? task.navigator : task.driver),
  );
}

/** Who navigates the open tasks that one of these names drives. */
export function navigatorsOf(
  tasks: readonly TaskSummary[],
  drivers: ReadonlySet<string>,
): Set<string> {
  const driven = tasks.filter((task) => isOpen(task) && drivers.has(task.driver ?? ''));
  return new Set(driven.flatMap(({ navigator }) => navigator ?? []));
}

/** The reviewer's own words in an answer, whose text on the board starts with the verdict. */
export function withoutVerdict(text: string): string {
  return text.replace(/^(agree|adjust|object|escalate)(: |\n|$)/, '');
}
