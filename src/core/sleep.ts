/** Most calls never sleep, and so never pay for loading the timers. */
export async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await (await import('node:timers/promises')).setTimeout(milliseconds, undefined, { signal });
}
