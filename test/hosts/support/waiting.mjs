import { setTimeout as sleep } from 'node:timers/promises';

export const PATIENCE_MS = 45_000;

/** Waits until `check` holds. `describe` says what was missing, should it never. */
export async function until(check, describe) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await check())) {
    if (Date.now() > deadline) throw new Error(describe());
    await sleep(10);
  }
}
