import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const MINUTE = 60_000;

// Each strikes once, while the agents are at work.

async function kill({ sessions }, random) {
  for (let blow = 0; blow < 12; blow++) {
    random.pick(sessions).kill({ withServer: blow % 4 === 0 });
    await sleep(random.below(60));
  }
}

async function setClock(world, kind, skew) {
  const end = world.model.beginFault(kind);
  // A little ahead, so that no time which a process has already seen changes.
  world.jumps.push([Date.now() + 20, skew]);
  writeFileSync(`${world.clockFile}.new`, JSON.stringify(world.jumps));
  renameSync(`${world.clockFile}.new`, world.clockFile);
  await sleep(30);
  end();
}

/** Back, then forth by more than a turn's lease, but by less than a touch lasts. */
async function clock(world, random) {
  await setClock(world, 'clock', world.leapt - 8 * MINUTE);
  await sleep(300 + random.below(500));
  await setClock(world, 'clock', world.leapt);
}

/** As after a weekend's sleep: every claim and touch has lapsed. */
function leap(world) {
  world.leapt += 3 * 24 * 60 * MINUTE;
  return setClock(world, 'leap', world.leapt);
}

/** Returns the function that makes room again. */
export function fillDisk({ model, scratch }) {
  const end = model.beginFault('disk');
  const filler = join(scratch.base, 'filler');
  for (const size of [1 << 20, 4096]) {
    try {
      for (;;) appendFileSync(filler, Buffer.alloc(size));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
  }
  return () => {
    rmSync(filler);
    end();
  };
}

async function disk(world, random) {
  const free = fillDisk(world);
  await sleep(200 + random.below(400));
  free();
}

async function wipe({ model, scratch }) {
  const end = model.beginFault('wipe');
  // A process may add a file while the folder is being emptied.
  for (let isGone = false; !isGone; ) {
    try {
      rmSync(scratch.path('.pair'), { recursive: true, force: true });
      isGone = true;
    } catch (error) {
      if (error.code !== 'ENOTEMPTY') throw error;
    }
  }
  end();
}

export const FAULTS = { kill, clock, disk, wipe, leap };
