import type { Scope } from './scope';
import { watchPairFiles } from './store/watch';

interface WaitOptions {
  /** The files of `.pair/` whose change is worth another attempt. */
  files: readonly string[];
  timeoutMs: number;
  /** Also try this often, for a condition that time alone can bring about. */
  retryMs?: number;
}

/** Runs `attempt` now and after each change, until it has a result. Undefined on timeout. */
export async function waitFor<Result>(
  scope: Scope,
  options: WaitOptions,
  attempt: () => Promise<Result | undefined>,
): Promise<Result | undefined> {
  let mayHaveChanged = true;
  let timedOut = false;
  let wake = () => {};
  const notice = () => {
    mayHaveChanged = true;
    wake();
  };

  const watcher = watchPairFiles(scope.repo, options.files, notice);
  const retry = options.retryMs ? setInterval(notice, options.retryMs) : undefined;
  const timeout = setTimeout(() => {
    timedOut = true;
    notice();
  }, options.timeoutMs);
  scope.signal?.addEventListener('abort', notice);

  try {
    for (;;) {
      if (!mayHaveChanged) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      scope.signal?.throwIfAborted();
      mayHaveChanged = false;
      const result = await attempt();
      if (result !== undefined || timedOut) return result;
    }
  } finally {
    watcher.close();
    clearInterval(retry);
    clearTimeout(timeout);
    scope.signal?.removeEventListener('abort', notice);
  }
}
