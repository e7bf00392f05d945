import { beforeAll, describe, expect, test } from 'vitest';
import { canMount, NEEDS_MOUNTS } from '../support/mounts.mjs';
import { soak, soakDelivery } from '../support/soak/start.mjs';

/** The checks that have something to judge in whatever order the processes run. */
const ALWAYS_APPLIED = [
  'a hook never fails',
  'a message arrives once',
  'a newcomer inherits nothing',
  'harm is refused',
  'honest work goes through',
  'no line vanishes',
  'one holder',
];

describe.skipIf(process.platform === 'win32')('with 16 agents at work', () => {
  let result: Awaited<ReturnType<typeof soak>>;
  beforeAll(async () => {
    result = await soak({ seed: 1, faults: ['kill', 'clock', 'disk', 'wipe'], steps: 1 });
  });

  test('the five promises hold through kills, a jumping clock and a wipe', () => {
    expect(result.violations).toEqual([]);
    expect(Object.keys(result.checked)).toEqual(expect.arrayContaining(ALWAYS_APPLIED));
  });

  test.runIf(canMount())(`they hold on a full disk too, which shows ${NEEDS_MOUNTS}`, () => {
    expect(result).toMatchObject({ violations: [], checked: { 'a fault shows': 1 } });
  });
});

test.skipIf(process.platform === 'win32')(
  'commits, undos, parks and pulls are exact beside each other',
  async () => {
    const { violations, checked } = await soakDelivery({ seed: 1, agents: 3, rounds: 0, steps: 0 });
    expect(violations).toEqual([]);
    expect(checked).toHaveProperty(["the tree has everyone's work, once"]);
  },
);
