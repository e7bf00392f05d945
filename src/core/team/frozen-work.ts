import type { Scope } from '../base/repo';
import type { TaskFacts } from '../recording/tasks/work';
import { WorkReader } from '../recording/tasks/work';
import { attach } from '../state/board/attachments';
import type { Attachment } from '../state/board/event';
import type { Fingerprint } from '../state/folds/step';
import { placeOf } from '../state/participants/worktrees';
import { readState } from '../state/update';
import { patchBetween } from '../work/patch';

const MOST_PATHS = 100;

/** The task's work as the driver is about to hand it in, kept as an attachment. */
export async function freezeWork(
  scope: Scope,
  task: TaskFacts,
  driver: string,
): Promise<{ fingerprint: Fingerprint; paths: string[]; attachment: Attachment }> {
  const { repo } = placeOf(readState(scope), driver);
  const reader = await WorkReader.open({ ...scope, repo }, { task: task.id, driver });
  const { files, fingerprint } = await reader.workOf(task);
  const file = {
    name: `work-of-${driver}.diff`,
    bytes: patchBetween(reader.sources.journal, files),
  };
  const attachment = attach(scope.repo, file, { withPreview: false });
  const paths = [...new Set(files.map(({ path }) => path))].slice(0, MOST_PATHS);
  return { fingerprint, paths, attachment };
}
