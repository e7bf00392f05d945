import { PairError } from '../base/errors';
import { someOf } from '../base/format';
import type { Scope } from '../base/repo';
import { refuseSecrets } from '../base/secrets';
import { type Reach, reachOf } from '../messages/say';
import type { TaskFacts } from '../recording/tasks/work';
import { prepareBody } from '../state/board/attachments';
import { readFolds } from '../state/folds/read';
import { tasksInHand } from '../state/folds/spans';
import type { Fingerprint, ReviewKind, Verdict } from '../state/folds/step';
import { isOpen, pendingReview, type TaskSummary } from '../state/folds/task';
import { type Caller, requirePerson } from '../state/model/participant';
import type { Draft, State } from '../state/model/state';
import { parentOf } from '../state/participants/family';
import { knownName, nameOf, requireName } from '../state/participants/identify';
import { join } from '../state/participants/join';
import { peersOf } from '../state/participants/presence';
import { namesElsewhere, placeOf } from '../state/participants/worktrees';
import { readState, updateState } from '../state/update';
import { freezeWork } from './frozen-work';
import {
  findTask,
  newTaskId,
  type Posted,
  pickTask,
  postNewTask,
  postStep,
  requireTask,
  type StepBody,
  titleOf,
} from './task-steps';
import { viewTasks } from './task-views';

export interface ReviewRequest {
  kind: ReviewKind;
  text: string;
  task?: string;
  reviewer?: string;
  tested?: string;
  /** Whose work it is, when the person asks. */
  author?: string;
}

export interface Asked extends Posted {
  reviewer: string;
  reach: Reach;
  /** Whether the asker's host can start a new turn for it when the verdict comes. */
  askerCanBeWoken: boolean;
}

interface Prepared {
  body: StepBody;
  diff?: Fingerprint;
}

/** Asks a peer for its opinion. Without a task of the author's, it starts one for reviews alone. */
export async function askForReview(
  scope: Scope,
  caller: Caller,
  request: ReviewRequest,
): Promise<Asked> {
  if (request.author !== undefined) requirePerson(caller, "have someone else's work reviewed");
  const state = readState(scope);
  const author = request.author ?? requireName(state, caller);
  const fits = (task: TaskSummary) => task.driver === author && isOpen(task);
  const known =
    pickTask(scope.repo, request.task, fits) ?? (await taskToResume(scope, author, request.kind));
  const reviewer = chooseReviewer(
    state,
    author,
    request.reviewer ?? known?.navigator ?? known?.review?.reviewer,
  );
  const unborn = { id: '', isReviewOnly: true, creator: nameOf(state, caller) ?? '' };
  const prepared = await prepare(scope, known ?? unborn, known?.driver ?? author, request);

  return updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const add = {
      type: 'add',
      title: titleOf(request.text),
      driver: author,
      isReviewOnly: true,
    } as const;
    const task =
      pickTask(draft.repo, known?.id, fits) ??
      postNewTask(draft, by, newTaskId(draft), add, { text: 'asked for a review' }).task;
    return postAsk(draft, caller, task, { ...request, reviewer }, prepared);
  });
}

/** The approved tasks of a driver whose work has changed since. */
async function staleTasks(scope: Scope, driver: string): Promise<Set<string>> {
  const approved = readFolds(scope.repo).tasks.filter(
    (task) => task.driver === driver && task.state === 'approved' && !task.isArchived,
  );
  const views = await viewTasks(scope, readState(scope), approved);
  return new Set(views.filter(({ isApprovalStale }) => isApprovalStale).map(({ id }) => id));
}

/** The approved task that the author's latest changes belong to, or else one that is stale. */
async function taskToResume(
  scope: Scope,
  author: string,
  kind: ReviewKind,
): Promise<TaskSummary | undefined> {
  const stale = await staleTasks(scope, author);
  const { tasks, moves } = readFolds(scope.repo);
  const inHand = tasksInHand(moves, author);
  const latest = tasks.find(({ id }) => inHand.includes(id));
  if (latest && (stale.has(latest.id) || (kind === 'implementation' && stale.size === 0)))
    return latest;
  if (latest && kind === 'implementation' && !latest.hasSentDiff) return latest;
  return kind === 'implementation'
    ? pickTask(scope.repo, undefined, ({ id }) => stale.has(id))
    : undefined;
}

/** Reports the work as done. It goes to the navigator, or after a stale approval to the last reviewer. */
export async function finishTask(
  scope: Scope,
  caller: Caller,
  report: Pick<ReviewRequest, 'text' | 'task' | 'tested'>,
): Promise<Posted | Asked> {
  const author = requireName(readState(scope), caller);
  const fits = (task: TaskSummary) => task.driver === author && isOpen(task) && !task.isReviewOnly;
  const open = pickTask(scope.repo, report.task, fits);
  const stale = open && isOpen(open) ? new Set() : await staleTasks(scope, author);
  const inHand = tasksInHand(readFolds(scope.repo).moves, author);
  const found =
    open ??
    pickTask(scope.repo, undefined, ({ id }) => stale.has(id) && inHand.includes(id)) ??
    pickTask(scope.repo, undefined, ({ id }) => stale.has(id)) ??
    requireTask(scope, undefined, ({ id }) => inHand.includes(id));
  const { id } = found;
  const isNewRound = stale.has(id) || found.isReviewOnly;
  const reviewer = found.navigator ?? (isNewRound ? found.review?.reviewer : undefined);
  const request = {
    ...report,
    kind: reviewer === undefined ? 'question' : 'implementation',
  } as const;
  const prepared = await prepare(scope, found, author, request);

  return updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const done = { type: 'done', tested: report.tested } as const;
    if (reviewer === undefined) return postStep(draft, by, id, done, prepared.body);
    const task = isNewRound
      ? findTask(draft.repo, id)
      : postStep(draft, by, id, done, { text: 'finished the work' }).task;
    return postAsk(
      draft,
      caller,
      task,
      { ...request, reviewer: task.navigator ?? reviewer },
      prepared,
    );
  });
}

export interface ReviewAnswer {
  verdict: Verdict;
  text?: string;
  task?: string;
  issues?: string[];
  next?: string;
}

export async function answerReview(
  scope: Scope,
  caller: Caller,
  answer: ReviewAnswer,
): Promise<Posted> {
  const { verdict, text = '', issues = [], next } = answer;
  if (verdict !== 'agree' && issues.length === 0 && text.trim() === '') {
    throw new PairError('usage', `A verdict of ${verdict} needs at least one issue.`);
  }
  const lines = [
    text.trim() === '' ? verdict : `${verdict}: ${text}`,
    ...issues.map((issue, index) => `${index + 1}. ${issue}`),
    ...(next ? [`Next: ${next}`] : []),
  ];
  const body = await prepareBody(scope.repo, lines.join('\n'));

  return updateState(scope, (draft) => {
    const by = join(draft, caller).name;
    const isMine = (task: TaskSummary) => pendingReview(task)?.reviewer === by;
    const task =
      pickTask(draft.repo, answer.task, isMine) ??
      requireTask(
        draft,
        undefined,
        (each) => pendingReview(each) !== undefined,
        'No review waits for a verdict',
      );
    return postStep(draft, by, task, { type: 'answer', verdict }, body);
  });
}

function chooseReviewer(state: State, author: string, wanted: string | undefined): string {
  if (wanted !== undefined) return knownName(state, wanted);
  const everyone = [...peersOf(state, author).map(({ name }) => name), ...namesElsewhere(state)];
  // Subagents come and go, and are asked only by name.
  const peers = everyone.filter(
    (name) => name !== author && parentOf(placeOf(state, name), name) === undefined,
  );
  const [only] = peers;
  if (only !== undefined && peers.length === 1) return only;
  const here = peers.length > 0 ? `Here are: ${someOf(peers)}.` : 'No other agent is here.';
  throw new PairError('usage', `Say whom to ask, with to. ${here}`);
}

async function prepare(
  scope: Scope,
  task: TaskFacts,
  author: string,
  request: ReviewRequest,
): Promise<Prepared> {
  if (request.text.trim() === '') throw new PairError('usage', 'The summary is empty.');
  await refuseSecrets(request.tested ?? '');
  const body = await prepareBody(scope.repo, request.text);
  if (request.kind !== 'implementation') return { body };

  const { fingerprint, paths, attachment } = await freezeWork(scope, task, author);
  const attachments = [...(body.attachments ?? []), attachment];
  return { body: { ...body, attachments, refs: paths }, diff: fingerprint };
}

function postAsk(
  draft: Draft,
  caller: Caller,
  task: TaskSummary,
  { kind, reviewer, tested }: ReviewRequest & { reviewer: string },
  { body, diff }: Prepared,
): Asked {
  const asker = join(draft, caller);
  const posted = postStep(
    draft,
    asker.name,
    task,
    { type: 'ask', kind, reviewer, tested, diff },
    body,
  );
  const askerCanBeWoken = asker.activity?.canBeWoken ?? false;
  return { ...posted, reviewer, reach: reachOf(draft, reviewer), askerCanBeWoken };
}
