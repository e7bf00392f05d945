/** Most calls never sleep, and so never pay for loading the timers. */
export async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await (await import('node:timers/promises')).setTimeout(milliseconds, undefined, { signal });
}

/** For work that is awaited later. Until then, its failure would end the process. */
export function inBackground<Result>(work: Promise<Result>): Promise<Result> {
  work.catch(() => {});
  return work;
}
