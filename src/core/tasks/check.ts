import { readFolds } from '../folds/read';
import { nameOf } from '../participants/identify';
import type { Caller } from '../participants/participant';
import type { Scope } from '../scope';
import { findSecret } from '../secrets/refuse';
import { readState, updateState } from '../state/update';
import { clip } from '../text/format';
import { shellWord } from '../text/safe';
import { fingerprintWork } from './frozen';
import { postStep } from './post';
import type { Fingerprint } from './step';
import { isOpen, type TaskSummary } from './task';

function drivenTasks(scope: Scope, caller: Caller): TaskSummary[] {
  const name = nameOf(readState(scope), caller);
  const { tasks } = readFolds(scope.repo);
  return tasks.filter(
    (task) => name !== undefined && task.driver === name && isOpen(task) && !task.escalation,
  );
}

/** The lines that a check is about to run on. Undefined when the caller drives no task. */
export async function checkFingerprint(
  scope: Scope,
  caller: Caller,
): Promise<Fingerprint | undefined> {
  const driver = drivenTasks(scope, caller)[0]?.driver;
  return driver === undefined ? undefined : fingerprintWork(scope, driver);
}

/** Records the result of `pair check` against that diff, in each task that the caller drives. */
export async function recordCheck(
  scope: Scope,
  caller: Caller,
  argv: readonly string[],
  exitCode: number,
  diff: Fingerprint | undefined,
): Promise<void> {
  if (!diff) return;
  const typed = argv.map(shellWord).join(' ');
  const secret = await findSecret(typed);
  const command = secret === undefined ? clip(typed, 300) : `(a command that holds ${secret})`;
  const text = `checked: ${command} ${exitCode === 0 ? 'passed' : `failed with exit code ${exitCode}`}`;
  await updateState(scope, (draft) => {
    for (const task of drivenTasks(scope, caller)) {
      postStep(
        draft,
        task.driver ?? '',
        task,
        { type: 'check', command, exitCode, diff },
        { text },
      );
    }
  });
}
