// Pushed work is beyond a reviewer's reach, so the person decides on a push of unapproved work.
import { clip } from '../base/format';
import { quoted, word } from '../base/safe-text';
import { unpushedFiles } from '../git/revisions';
import { WorkReader } from '../recording/tasks/work';
import { isOpen, pendingReview, type TaskSummary } from '../state/folds/task';
import { tasksDrivenBy } from '../state/participants/driver';
import type { Objection } from './events';
import type { CheckoutPlan } from './plan';
import type { AnnouncedCall } from './waiting';
import { suggester } from './wording';

/** `other` is a question that the call raises already. One answer covers both, so both are shown. */
export async function objectionToPush(
  { scope, state, agent, plan }: AnnouncedCall,
  pairCommand: string,
  other?: Objection,
): Promise<Objection | undefined> {
  const tasks = tasksDrivenBy(state, agent).filter(needsApproval);
  if (tasks.length === 0) return other;
  const reader = await WorkReader.open(scope);
  const suggest = suggester(pairCommand);

  for (const task of tasks) {
    const diff = task.state === 'approved' && task.review?.diff;
    if (diff && !(await reader.hasChanged(task, diff))) continue;
    const paths = (await reader.workOf(task)).files.map(({ path }) => path);
    if (!(await mayPublish(plan, task, paths))) continue;

    const reason = `This would push the work of task ${task.id}, ${quoted(clip(task.title, 70))}, which ${whatIsLacking(task)}.`;
    const advice =
      task.state === 'reviewing'
        ? `Wait for the answer first: ${suggest('wait')}`
        : `Have it approved first: ${suggest('review', 'ask', '<what you changed>', '--kind', 'implementation', '--task', task.id)}`;
    return {
      verdict: 'ask',
      reasons: [...(other?.reasons ?? []), reason],
      advice: [...(other?.advice ?? []), advice],
      paths: [...new Set([...(other?.paths ?? []), ...paths])],
    };
  }
  return other;
}

/** A second opinion that the driver sought by itself binds it only until the task is closed. */
function needsApproval(task: TaskSummary): boolean {
  return task.navigator !== undefined || (task.hasSentDiff === true && isOpen(task));
}

/** A driver may push an earlier task's branch while it works on the next. */
async function mayPublish(
  { repo, pushes, headChanges }: CheckoutPlan,
  task: TaskSummary,
  paths: string[],
): Promise<boolean> {
  if (headChanges.length > 0 && paths.length > 0) return true;
  const pushedSince = async (time: number) =>
    (
      await Promise.all(pushes.map(({ source = 'HEAD' }) => unpushedFiles(repo, source, time)))
    ).flat();
  // A task for reviews alone is younger than its work.
  const recent = await pushedSince(task.isReviewOnly ? 0 : task.created);
  if (recent.some((path) => paths.includes(path))) return true;
  // Commits that one remote has may be new to the branch or remote that they go to.
  const isDisputed = task.state === 'changes requested' || task.escalation !== undefined;
  return isDisputed && (await pushedSince(0)).length === 0;
}

function whatIsLacking(task: TaskSummary): string {
  const reviewer = word(task.review?.reviewer ?? '');
  if (task.escalation) return "waits for the person's decision";
  if (pendingReview(task)) return `waits for the verdict of ${reviewer}`;
  if (task.state === 'changes requested') return `has changes requested by ${reviewer}`;
  return task.state === 'approved' ? 'has changed since it was approved' : 'is not approved';
}
