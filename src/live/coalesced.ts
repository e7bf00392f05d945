/**
 * Runs `work` soon after each call, never twice at once. Calls that arrive before a run starts
 * share it. The promise settles when a run that began after the call has ended.
 */
export function coalesced(work: () => Promise<void>, delayMs = 0): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= running
      .then(() => new Promise((resolve) => setTimeout(resolve, delayMs)))
      .then(() => {
        next = undefined;
        const run = work();
        running = run.catch(() => {});
        return run;
      });
    return next;
  };
}
