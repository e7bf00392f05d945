import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectMcp } from '../support/mcp.mjs';
import { Scratch } from '../support/scratch.mjs';
import { startWorkbench } from '../support/workbench.mjs';
import { median, ms, sourceFiles } from './measure.mjs';

const ROUNDS = 15;
const TARGET_MS = 200;
/** Lets the editor's own debouncing run out, so that each round starts from rest. */
const REST_MS = 500;
const IDLE_MS = 20_000;

export default async function editor({ report }) {
  const files = sourceFiles(1000);
  const scratch = new Scratch({ ...files, 'target.txt': 'target\n' });
  const workbench = await startWorkbench(scratch);
  const agent = await connectMcp(scratch, { agent: 'zz' });
  const { window } = workbench;
  try {
    await window.explorerRow('target.txt').waitFor();
    await sleep(10 * REST_MS);
    const activation = activationTime(workbench.folder);
    report({ work: 'activate(), without loading the bundle', measured: ms(activation) });
    const floor = await idleCpu(workbench);

    const timeBadge = async (work) => {
      const time = await claimToBadge(window, agent);
      report({ work, measured: ms(time), target: `≤ ${TARGET_MS} ms`, met: time <= TARGET_MS });
    };
    await timeBadge('Outside claim to explorer badge');
    scratch.json(['claim', ...Object.keys(files), '--agent', 'other']);
    await sleep(10 * REST_MS);
    await timeBadge('The same, with 1,000 claims');

    const idle = await idleCpu(workbench);
    if (idle === undefined) return;
    report({
      work: 'Idle extension host, 1,000 claims and a live agent',
      measured: `${idle.toFixed(2)}% of a core`,
      floor: `${floor.toFixed(2)}% before any claim`,
      target: '≤ floor + 0.2 points',
      met: idle <= floor + 0.2,
    });
  } finally {
    await agent.close();
    await workbench.stop();
    scratch.remove();
  }
}

/** From just before the agent's call until the page has the badge. Both read the machine's clock. */
async function claimToBadge(window, agent) {
  const label = window.explorerRow('target.txt').locator('.monaco-icon-label');
  const badgeBecomes = (isShown) =>
    label.evaluate(async (element, wanted) => {
      while (element.className.includes('itemBadge') !== wanted)
        await new Promise(requestAnimationFrame);
      return Date.now();
    }, isShown);

  const samples = [];
  for (let round = 0; round < ROUNDS; round++) {
    const shown = badgeBecomes(true);
    await sleep(REST_MS);
    const start = Date.now();
    await agent.call('claim', { paths: ['target.txt'] });
    samples.push((await shown) - start);
    await agent.call('release');
    await badgeBecomes(false);
  }
  return median(samples);
}

function activationTime(folder) {
  const logs = join(folder, 'data', 'logs');
  const log = readdirSync(logs, { recursive: true }).find((path) => path.endsWith('Pair.log'));
  return Number(/Activated in ([\d.]+)/.exec(readFileSync(join(logs, log), 'utf8'))[1]);
}

/** The share of a core that the extension host's main thread uses, in percent. Linux only. */
async function idleCpu({ serverPid }) {
  if (process.platform !== 'linux') return undefined;
  const read = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const family = (pid) => [
    pid,
    ...(read(pid, `task/${pid}/children`).match(/\d+/g) ?? []).flatMap(family),
  ];
  const host = family(serverPid).find((pid) => read(pid, 'cmdline').includes('extensionHost'));
  const usedMs = () => Number.parseInt(read(host, 'schedstat'), 10) / 1e6;
  await sleep(4 * REST_MS);
  const before = usedMs();
  await sleep(IDLE_MS);
  return ((usedMs() - before) / IDLE_MS) * 100;
}
