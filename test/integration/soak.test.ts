import { expect, test } from 'vitest';
import { soak } from '../support/soak/start.mjs';

test.skipIf(process.platform === 'win32')(
  'the five promises hold for 16 agents through kills, a jumping clock, a full disk and a wipe',
  async () => {
    const faults = ['kill', 'clock', 'disk', 'wipe'];
    const { violations, checked } = await soak({ seed: 1, faults, steps: 2 });
    expect(violations).toEqual([]);
    for (const check of ['harm is refused', 'no line vanishes', 'honest work goes through']) {
      expect(checked[check]).toBeGreaterThan(0);
    }
  },
);
