import { PairError } from '../base/errors';
import type { Scope } from '../base/repo';
import { refuseSecrets } from '../base/secrets';
import { readJournal } from '../journal/journal';
import { prepareBody } from '../state/board/attachments';
import { attachmentPath } from '../state/board/event';
import { grant, releasePaths } from '../state/claims/changes';
import { readFolds } from '../state/folds/read';
import { tasksInHand } from '../state/folds/spans';
import type { Fingerprint } from '../state/folds/step';
import { isOpen, type TaskSummary } from '../state/folds/task';
import { objectionTo } from '../state/folds/task-fold';
import { type Caller, isRemoteName, requirePerson } from '../state/model/participant';
import type { Draft } from '../state/model/state';
import { knownName, nameOf, participantNamed } from '../state/participants/identify';
import { join } from '../state/participants/join';
import { placeOf, worksElsewhere } from '../state/participants/worktrees';
import { readState, updateState } from '../state/update';
import { removeAttachmentFiles } from '../store/attachments';

import {
  findTask,
  newTaskId,
  type Posted,
  pickTask,
  postNewTask,
  postStep,
  requireTask,
  titleOf,
  withTimeline,
} from './task-steps';

export interface NewTask {
  request: string;
  driver?: string;
  navigator?: string;
  validate?: string;
}

export async function addTask(scope: Scope, caller: Caller, task: NewTask): Promise<Posted> {
  if (task.request.trim() === '') throw new PairError('usage', 'The task has no text.');
  await refuseSecrets(task.validate ?? '');
  const body = await prepareBody(scope.repo, task.request);
  await catchUpJournal(scope);
  return updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const [driver, navigator] = [task.driver, task.navigator].map(
      (name) => name && knownName(draft, name),
    );
    if (driver && driver === navigator) {
      throw new PairError('usage', 'The driver and the navigator must be two participants.');
    }
    const step = {
      type: 'add',
      title: titleOf(task.request),
      driver,
      navigator,
      validate: task.validate,
    } as const;
    return postNewTask(draft, by, newTaskId(draft), step, body);
  });
}

export async function takeTask(
  scope: Scope,
  caller: Caller,
  id: string | undefined,
  role: 'driver' | 'navigator',
): Promise<Posted> {
  await catchUpJournal(scope);
  return updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const task = requireTask(
      draft,
      id,
      (each) => each.state === 'sent' && (each[role] ?? by) === by,
    );
    const holder = participantNamed(placeOf(draft, task[role]), task[role]);
    const replaces = holder?.gone === undefined ? undefined : holder.name;
    return postStep(
      draft,
      by,
      task,
      { type: 'take', role, replaces },
      { text: `took it as ${role}` },
    );
  });
}

export async function failTask(
  scope: Scope,
  caller: Caller,
  id: string | undefined,
  reason: string,
): Promise<Posted> {
  const body = await prepareBody(scope.repo, reason);
  return updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const task = requireTask(draft, id, (each) => each.driver === by && isOpen(each));
    return postStep(draft, by, task, { type: 'fail' }, body);
  });
}

/** Exchanges the roles, and moves the old driver's claims to the new one. */
export async function swapRoles(
  scope: Scope,
  caller: Caller,
  id: string | undefined,
  note: string,
): Promise<Posted & { moved: string[] }> {
  const body = await prepareBody(scope.repo, note);
  return updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const isIn = (task: TaskSummary) =>
      task.navigator !== undefined && [task.driver, task.navigator].includes(by);
    const task =
      pickTask(draft.repo, id, (each) => isIn(each) && isOpen(each)) ??
      requireTask(draft, id, isIn);
    const posted = postStep(draft, by, task, { type: 'swap' }, body);
    return { ...posted, moved: moveClaims(draft, task.driver ?? '', task.navigator ?? '') };
  });
}

function moveClaims(draft: Draft, from: string, to: string): string[] {
  const claims = draft.claims.filter(({ agent }) => agent === from);
  const paths = releasePaths(draft, from, [''], { reason: 'released' });
  // Claims in this checkout are of no use to a driver in another.
  if (isRemoteName(to) || worksElsewhere(draft, to)) return [];
  for (const claim of claims) grant(draft, to, claim.paths, claim.note);
  return paths;
}

export function archiveTask(scope: Scope, caller: Caller, id: string): Promise<Posted> {
  return updateState(scope, (draft) =>
    postStep(
      draft,
      join(draft, caller).name,
      findTask(draft.repo, id),
      { type: 'archive' },
      { text: 'archived it' },
    ),
  );
}

/** Forgets the archived tasks and deletes their attachments. Their events stay on the board. */
export async function clearArchivedTasks(
  scope: Scope,
  caller: Caller,
): Promise<{ tasks: number; attachments: number }> {
  requirePerson(caller, 'clear archived tasks');
  const archived = await updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const tasks = readFolds(draft.repo).tasks.filter(({ isArchived }) => isArchived);
    for (const task of tasks) postStep(draft, by, task, { type: 'clear' }, { text: 'cleared it' });
    return tasks;
  });

  const attachmentsOf = (tasks: typeof archived) =>
    tasks
      .flatMap((task) => withTimeline(scope.repo, task).timeline)
      .flatMap(({ attachments = [] }) => attachments.map(attachmentPath));
  // Equal files are stored once, so a remaining task may share one.
  const stillNeeded = new Set(attachmentsOf(readFolds(scope.repo).tasks));
  const unneeded = attachmentsOf(archived).filter((path) => !stillNeeded.has(path));
  return { tasks: archived.length, attachments: removeAttachmentFiles(scope.repo, unneeded) };
}

/** The tasks that the caller has in hand, each with the work that a check is about to run on. */
export async function checkFingerprint(
  scope: Scope,
  caller: Caller,
): Promise<Map<string, Fingerprint>> {
  const fingerprints = new Map<string, Fingerprint>();
  const { tasks, moves } = readFolds(scope.repo);
  const inHand = tasksInHand(moves, nameOf(readState(scope), caller) ?? '');
  if (inHand.length === 0) return fingerprints;
  const reader = await (await import('../recording/tasks/work')).WorkReader.open(scope);
  for (const task of tasks.filter(({ id }) => inHand.includes(id))) {
    fingerprints.set(task.id, (await reader.workOf(task)).fingerprint);
  }
  return fingerprints;
}

/** Records the result of `pair check` in each of those tasks. */
export async function recordCheck(
  scope: Scope,
  caller: Caller,
  { shownCommand: command, exitCode }: { shownCommand: string; exitCode: number },
  fingerprints: Map<string, Fingerprint> | undefined,
): Promise<void> {
  if (!fingerprints?.size) return;

  const text = `checked: ${command} ${exitCode === 0 ? 'passed' : `failed with exit code ${exitCode}`}`;
  await updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    for (const task of readFolds(draft.repo).tasks) {
      const diff = fingerprints.get(task.id);
      const step = diff && ({ type: 'check', command, exitCode, diff } as const);
      // The task may have moved on while the check ran.
      if (step && !objectionTo(task, by, step)) postStep(draft, by, task, step, { text });
    }
  });
}

/** Work that was committed unseen must not pass for uncommitted when a task begins. */
async function catchUpJournal(scope: Scope): Promise<void> {
  const paths = readJournal(scope.repo).changedPaths();
  if (paths.length > 0) await (await import('../recording/record')).currentJournal(scope, paths);
}
