import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { canMount, WITH_OWN_MOUNTS } from '../mounts.mjs';

const RUN = fileURLToPath(new URL('run.mjs', import.meta.url));
const RUN_DELIVERY = fileURLToPath(new URL('delivery/run.mjs', import.meta.url));
const ON_SMALL_DISK = 'mount -t tmpfs -o size=48m tmpfs "$TMPDIR" && exec "$@"';

/**
 * Lets 16 agents work through a calm round, and then a round of `steps` each for every fault. Gives
 * the broken promises, and how often each check was applied. A full disk needs a mount namespace.
 */
export async function soak({ seed, faults, steps }) {
  const outside = mkdtempSync(join(tmpdir(), 'pair-soak-'));
  const disk = join(outside, 'disk');
  mkdirSync(disk);
  const hasSmallDisk = canMount();
  const options = JSON.stringify({ seed, faults, steps, outside, hasSmallDisk });
  const wrapper = hasSmallDisk ? [...WITH_OWN_MOUNTS, 'sh', '-c', ON_SMALL_DISK, 'sh'] : [];
  const [command, ...args] = [...wrapper, process.execPath, RUN, options];
  try {
    const env = { ...process.env, TMPDIR: disk };
    return JSON.parse((await promisify(execFile)(command, args, { env })).stdout);
  } finally {
    rmSync(outside, { recursive: true, force: true });
  }
}

/**
 * Lets agents and their subagents write in the same lines, and commit, undo, park and pull, while
 * upstream moves and merges. In every second round, commands are killed. Gives the same as `soak`.
 */
export async function soakDelivery({ seed, agents, rounds, steps }) {
  const options = JSON.stringify({ seed, agents, rounds, steps });
  return JSON.parse((await promisify(execFile)(process.execPath, [RUN_DELIVERY, options])).stdout);
}
