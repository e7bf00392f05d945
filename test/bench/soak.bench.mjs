import { canMount, NEEDS_MOUNTS } from '../support/mounts.mjs';
import { soak, soakDelivery } from '../support/soak/start.mjs';

const SEEDS = [1, 2, 3];
const FAULTS = ['kill', 'clock', 'disk', 'wipe', 'kill', 'leap', 'disk', 'kill'];

const SOAKS = [
  (seed) => soak({ seed, faults: FAULTS, steps: 6 }),
  (seed) => soakDelivery({ seed, agents: 6, rounds: 8, steps: 8 }),
];

export default async function run({ report }) {
  if (!canMount()) report({ work: 'Soak: a full disk', measured: `left out ${NEEDS_MOUNTS}` });
  const totals = {};
  const broken = [];
  for (const [seed, play] of SEEDS.flatMap((seed) => SOAKS.map((play) => [seed, play]))) {
    const { violations, checked } = await play(seed);
    for (const [check, count] of Object.entries(checked)) {
      totals[check] = (totals[check] ?? 0) + count;
    }
    broken.push(...violations.map((violation) => ({ seed, ...violation })));
  }
  for (const [check, count] of Object.entries(totals)) {
    const failures = broken.filter((violation) => violation.check === check).length;
    const measured = `broken ${failures} of ${count} times`;
    report({ work: `Soak: ${check}`, measured, target: 'never', met: failures === 0 });
  }
  for (const violation of broken) console.error(violation);
  if (broken.length > 0) process.exitCode = 1;
}
