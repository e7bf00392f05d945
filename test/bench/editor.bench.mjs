import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDashboard } from '../support/dashboard.mjs';
import { connectMcp } from '../support/mcp.mjs';
import { Scratch } from '../support/scratch.mjs';
import { startWorkbench } from '../support/workbench.mjs';
import { median, ms, sourceFiles } from './measure.mjs';

const ROUNDS = 15;
const TARGET_MS = 200;
/** Lets the editor's own debouncing run out, so that each round starts from rest. */
const REST_MS = 500;
const IDLE_MS = 15_000;
const IDLE_PERCENT = 0.1;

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

    const timeBadge = async (work) => {
      const time = await claimToBadge(window, agent);
      report({ work, measured: ms(time), target: `≤ ${TARGET_MS} ms`, met: time <= TARGET_MS });
    };
    await timeBadge('Outside claim to explorer badge');
    scratch.json(['claim', ...Object.keys(files), '--agent', 'other']);
    await sleep(10 * REST_MS);
    await timeBadge('The same, with 1,000 claims');

    if (process.platform === 'linux') await reportIdle(scratch, workbench, report);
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

/**
 * The editor's own timers dwarf Pair's in the extension host. So the target is judged on `pair ui`,
 * which keeps the same model of the repository in a process of its own.
 */
async function reportIdle(scratch, { serverPid }, report) {
  const read = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const childrenOf = (pid) => read(pid, `task/${pid}/children`).match(/\d+/g) ?? [];
  const family = (pid) => [pid, ...childrenOf(pid).flatMap(family)];
  const hostPid = family(serverPid).find((pid) => read(pid, 'cmdline').includes('extensionHost'));
  const { child } = await startDashboard(scratch);
  await sleep(IDLE_MS);

  const usedMs = (pid) => Number.parseInt(read(pid, 'schedstat'), 10) / 1e6;
  const percentOfCore = async (pid) => {
    const before = usedMs(pid);
    await sleep(IDLE_MS);
    return ((usedMs(pid) - before) / IDLE_MS) * 100;
  };
  const [model, host] = await Promise.all([child.pid, hostPid].map(percentOfCore));
  report({
    work: "Pair's model at rest, with 1,000 claims and a live agent",
    measured: `${model.toFixed(3)}% of a core`,
    floor: `${host.toFixed(2)}% for the whole extension host`,
    target: `≤ ${IDLE_PERCENT}%`,
    met: model <= IDLE_PERCENT,
  });
}
