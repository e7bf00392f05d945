import { prepareBody } from '../board/body';
import { attachmentPath } from '../board/event';
import { grant, releasePaths } from '../claims/changes';
import { PairError } from '../errors';
import { readFolds } from '../folds/read';
import { knownName, participantNamed } from '../participants/identify';
import { join } from '../participants/join';
import type { Caller } from '../participants/participant';
import { isRemoteName } from '../participants/participant';
import { requirePerson } from '../participants/person-only';
import type { Scope } from '../scope';
import { refuseSecrets } from '../secrets/refuse';
import type { Draft } from '../state/state';
import { updateState } from '../state/update';
import { findTask, pickTask, requireTask, withTimeline } from './find';
import { newTaskId, titleOf } from './naming';
import { type Posted, postNewTask, postStep } from './post';
import { isOpen, type TaskSummary } from './task';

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

export function takeTask(
  scope: Scope,
  caller: Caller,
  id: string | undefined,
  role: 'driver' | 'navigator',
): Promise<Posted> {
  return updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const task = requireTask(
      draft,
      id,
      (each) => each.state === 'sent' && (each[role] ?? by) === by,
    );
    const holder = participantNamed(draft, task[role]);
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
  if (isRemoteName(to)) return [];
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
  const { removeAttachmentFiles } = await import('../store/attachments');
  return { tasks: archived.length, attachments: removeAttachmentFiles(scope.repo, unneeded) };
}
