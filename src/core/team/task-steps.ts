import { PairError } from '../base/errors';
import { clip, mention, someOf } from '../base/format';
import { LIMITS } from '../base/limits';
import type { Repo } from '../base/repo';
import { word } from '../base/safe-text';
import { headStamp } from '../git/head';
import { checkForLoop } from '../messages/loop';
import { TAKE_FIRST } from '../messages/render';
import type { BoardEvent, EventDraft } from '../state/board/event';
import { readBoard } from '../state/board/reader';
import { type IndexedTask, readFolds } from '../state/folds/read';
import type { Fingerprint, Step } from '../state/folds/step';
import {
  isOpen,
  pendingReview,
  type Task,
  type TaskSummary,
  taskInTheWay,
} from '../state/folds/task';
import { applyStep, foldTask, newTask, objectionTo } from '../state/folds/task-fold';
import { isAnyPerson } from '../state/model/participant';
import type { Draft } from '../state/model/state';
import { participantNamed } from '../state/participants/identify';

export function findTask(repo: Repo, id: string): IndexedTask {
  const task = readFolds(repo).tasks.find((each) => each.id === id.toLowerCase());
  if (task) return task;
  throw new PairError('not-found', `There is no task ${mention(id)}. See pair task list.`);
}

/** The task with this id or, with no id, the only one that `fits`. */
export function pickTask(
  repo: Repo,
  id: string | undefined,
  fits: (task: TaskSummary) => boolean,
): IndexedTask | undefined {
  if (id !== undefined) return findTask(repo, id);
  const candidates = readFolds(repo).tasks.filter((task) => !task.isArchived && fits(task));
  if (candidates.length <= 1) return candidates[0];
  const ids = candidates.map((task) => task.id);
  throw new PairError('usage', `Name the task. It could be ${someOf(ids)}.`);
}

export function withTimeline(repo: Repo, { offsets, ...summary }: IndexedTask): Task {
  const events = readBoard(repo, (board) => offsets.flatMap((offset) => board.at(offset) ?? []));
  return foldTask(events) ?? { ...summary, timeline: [] };
}

/** The task that the caller names or, with no id, the only one that `fits`. */
export function requireTask(
  { repo }: { repo: Repo },
  id: string | undefined,
  fits: (task: TaskSummary) => boolean,
  lack = 'No task of yours fits that',
): TaskSummary {
  const task = pickTask(repo, id, fits);
  if (task) return task;
  throw new PairError('not-found', `${lack}. Name a task, or see pair task list.`);
}

/** With no id: the caller's open task or its latest. Failing those, anyone's. */
export function taskToShow(
  repo: Repo,
  id: string | undefined,
  name: string | undefined,
): IndexedTask {
  const isMine = (task: TaskSummary) =>
    name !== undefined && [task.driver, task.navigator, task.review?.reviewer].includes(name);
  const latest = readFolds(repo)
    .tasks.filter(({ isArchived }) => !isArchived)
    .toSorted((a, b) => b.updated - a.updated);
  const task =
    pickTask(repo, id, (each) => isMine(each) && isOpen(each)) ??
    latest.find(isMine) ??
    pickTask(repo, undefined, isOpen) ??
    latest[0];
  if (task) return task;
  throw new PairError(
    'not-found',
    'There is no task. Archived ones are in pair task list --archived.',
  );
}

/** No vowels, so an id spells no word, and no characters that look alike. */
const ID_CHARACTERS = '23456789bcdfghjkmnpqrstvwxz';
const ID_LENGTH = 4;

export function titleOf(text: string): string {
  return clip(text.trim().split(/\r?\n/, 1)[0] ?? '', LIMITS.titleLength);
}

/** Random, since other checkouts add tasks too. */
export function newTaskId(draft: Draft): string {
  const taken = new Set(readFolds(draft.repo).tasks.map(({ id }) => id));
  const character = () => ID_CHARACTERS[Math.floor(Math.random() * ID_CHARACTERS.length)];
  for (;;) {
    const id = `t${Array.from({ length: ID_LENGTH }, character).join('')}`;
    if (!taken.has(id)) return id;
  }
}

export type StepBody = Pick<EventDraft, 'text' | 'attachments' | 'refs' | 'replyTo'>;

export interface Posted {
  task: TaskSummary;
  /** Who was told. */
  recipients: string[];
}

/**
 * Takes a step under the lock, if the task allows it, and tells whoever must act next. Pass the
 * task itself for a second step in one transaction, whose first is not on the board yet.
 */
export function postStep(
  draft: Draft,
  by: string,
  taskOrId: TaskSummary | string,
  step: Step,
  body: StepBody,
): Posted {
  const before = typeof taskOrId === 'string' ? findTask(draft.repo, taskOrId) : taskOrId;
  const objection = objectionTo(before, by, step);
  if (objection) throw new PairError('refused', `Task ${before.id}: ${objection}.`);
  return announce(draft, by, step, body, (event) => applyStep(before, step, event), before);
}

export function postNewTask(
  draft: Draft,
  by: string,
  id: string,
  step: Step,
  body: StepBody,
): Posted {
  return announce(draft, by, step, body, (event) => newTask(id, step, event));
}

function announce(
  draft: Draft,
  by: string,
  step: Step,
  body: StepBody,
  taskAfter: (event: BoardEvent) => TaskSummary,
  before?: TaskSummary,
): Posted {
  const kind = step.type === 'ask' || step.type === 'answer' ? 'review' : 'task';
  const ts = new Date(draft.now).toISOString();
  const task = taskAfter({ id: '', ts, agent: by, kind, ...body, refs: body.refs ?? [] });
  if (['add', 'take', 'swap'].includes(step.type)) refuseDoubleRole(draft.repo, task);
  const recipients = [...new Set(whoMustHear(task, step, before))].filter(
    (name): name is string => name !== undefined && name !== by,
  );

  const [first, ...others] = recipients;
  const told = (to: string | undefined) => ({
    id: task.id,
    next: nextMove(task, to),
    validate: task.validate,
    hasSwapped: step.type === 'swap' || undefined,
    check: step.type === 'ask' && step.diff ? checkOf(task, step.diff) : undefined,
  });
  const data = {
    task: task.id,
    title: step.type === 'add' ? undefined : task.title,
    step,
    head: headStamp(draft.repo),
    told: told(first),
  };
  draft.post({ agent: by, kind, ...body, to: first, data });
  for (const to of others)
    draft.post({ agent: by, kind: 'task', ...body, to, data: { told: told(to) } });

  for (const name of [task.driver, task.navigator]) {
    const participant = participantNamed(draft, name);
    if (participant) participant.keepsName = true;
  }
  if (kind === 'review' && !isAnyPerson(by)) checkForLoop(draft);
  return { task, recipients };
}

/** A navigator changes no file, so it could never do the work of a task that it drove. */
function refuseDoubleRole(repo: Repo, task: TaskSummary): void {
  if (task.isReviewOnly) return;
  const others = readFolds(repo).tasks.filter(({ id }) => id !== task.id);
  for (const [role, name] of [
    ['driver', task.driver],
    ['navigator', task.navigator],
  ] as const) {
    const other = name && taskInTheWay(others, name, role);
    if (!other) continue;
    const does = role === 'driver' ? 'navigates' : 'drives';
    throw new PairError(
      'refused',
      `${word(name)} cannot be the ${role}: it ${does} task ${other.id}, and a navigator changes no file. Choose someone else, or let that task end first.`,
    );
  }
}

/** What a reviewer is told of the last `pair check`. */
function checkOf({ checked }: TaskSummary, { patch }: Fingerprint) {
  return (
    checked && {
      command: checked.command,
      exitCode: checked.exitCode,
      isStale: checked.diff.patch !== patch,
    }
  );
}

function whoMustHear(task: TaskSummary, step: Step, before = task): (string | undefined)[] {
  const requester = isAnyPerson(task.creator) ? undefined : task.creator;
  // A reviewer without a role is in the task while its review is unsettled.
  const reviewer = before.state === 'reviewing' ? before.review?.reviewer : undefined;
  const everyone = [task.driver, task.navigator, reviewer];
  const isOver = task.state === 'approved' || task.state === 'failed';
  switch (step.type) {
    case 'add':
      return task.isReviewOnly ? [] : everyone;
    case 'ask':
      return [step.reviewer];
    case 'answer':
      return [task.driver, reviewer, isOver ? requester : undefined];
    case 'done':
      return task.navigator === undefined ? [requester] : [];
    case 'fail':
    case 'swap':
    case 'resolve':
      return [...everyone, isOver ? requester : undefined];
    case 'archive':
      return isOpen(before) ? everyone : [];
    default:
      return [];
  }
}

/** What the task expects of a participant now. `messages/render.ts` has the words for each. */
export function nextMove(task: TaskSummary, name: string | undefined): string | undefined {
  if (name === undefined) return undefined;
  if (!isOpen(task)) return moveOnceClosed(task, name);
  if (task.escalation) return 'stop';
  const review = pendingReview(task);
  if (review) return review.reviewer === name ? `review ${review.kind}` : undefined;
  if (task.state === 'done') return undefined;
  if (name === task.navigator) return 'navigate';
  if (name !== task.driver) return undefined;
  if (task.state === 'changes requested') return 'revise';
  if (task.isReviewOnly) return 'send again';
  const opening = task.state === 'sent' ? TAKE_FIRST : '';
  if (task.navigator === undefined) return `${opening}work alone`;
  return opening + (task.driverTurns === 0 ? 'plan' : 'implement');
}

function moveOnceClosed(task: TaskSummary, name: string): string | undefined {
  if (![task.driver, task.navigator, task.review?.reviewer].includes(name)) return undefined;
  const wasCutShort = isOpen({ ...task, isArchived: false });
  if (wasCutShort || task.state === 'failed') return 'ended';
  if (task.isArchived || task.state !== 'approved') return undefined;
  return name === task.driver && !task.isReviewOnly ? 'finish' : 'approved';
}
