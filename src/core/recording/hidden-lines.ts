import { sleep } from '../base/async';
import type { Scope } from '../base/repo';
import { headStamp } from '../git/head';
import { BELIEVED_RUNNING_MS, callsInFlight } from '../state/participants/presence';
import { readState } from '../state/update';

// lint-staged and pre-commit take every unstaged line out of the working tree while they run. To
// record the tree then would report a loss, and to edit it would collide with the lines' return.

const POLL_MS = 50;

/** The agent whose plain `git commit` is running its hooks. */
export async function whoRunsCommitHooks(scope: Scope): Promise<string | undefined> {
  const { participants, now, repo } = readState(scope);
  for (const participant of participants) {
    const call = callsInFlight(participant, now).findLast(({ mayHideLines }) => mayHideLines);
    if (!call) continue;
    // The call may be waiting at a permission prompt, or be busy with its other parts.
    const { folderOfProcess, lineOf, listProcesses } = await import('../base/process-table');
    const processes = await listProcesses();
    // A hook may call Pair itself, which must not wait for that hook.
    const above = lineOf(processes, process.pid);
    const isRunning =
      processes.length > 0
        ? processes.some(
            ({ pid, name, commandLine }) =>
              name === 'git' &&
              !above.includes(pid) &&
              / commit( |$)/.test(commandLine) &&
              (folderOfProcess(pid) ?? repo.root) === repo.root,
          )
        : !call.isDoubted &&
          now - call.started < BELIEVED_RUNNING_MS &&
          headStamp(repo) === call.gitBefore?.head;
    if (isRunning) return participant.name;
  }
  return undefined;
}

export async function waitForCommitHooks(scope: Scope): Promise<void> {
  for (
    let waited = 0;
    waited < BELIEVED_RUNNING_MS && (await whoRunsCommitHooks(scope));
    waited += POLL_MS
  ) {
    await sleep(POLL_MS, scope.signal);
  }
}
