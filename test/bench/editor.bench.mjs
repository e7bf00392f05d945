import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDashboard } from '../support/dashboard.mjs';
import { ScriptedHost } from '../support/hooked.mjs';
import { connectMcp } from '../support/mcp.mjs';
import { Scratch } from '../support/scratch.mjs';
import { startWorkbench } from '../support/workbench.mjs';
import { median, ms, sourceFiles } from './measure.mjs';
import { installProbe } from './probe.mjs';

const ROUNDS = 15;
const TARGET_MS = 200;
/** Lets the editor's own debouncing run out, so that each round starts from rest. */
const REST_MS = 500;
const IDLE_MS = 15_000;
const IDLE_PERCENT = 0.1;

const ACTIVATION_MS = 30;
const MARK_MS = 250;
const STALL_MS = 16;
const MOST_GROWTH = 1.2;
const FILES = 50_000;

const within = (time, most) => ({ measured: ms(time), target: `≤ ${most} ms`, met: time <= most });
const numbered = (count) => Array.from({ length: count }, (_, at) => `line ${at}\n`).join('');

export default async function editor({ report }) {
  await benchClaims(report);
  await benchAuthors(report);
  await benchLargeInputs(report);
}

async function benchLargeInputs(report) {
  const files = sourceFiles(5000);
  const scratch = new Scratch({
    ...files,
    'marked.txt': numbered(2 * ROUNDS),
    'long.txt': numbered(100_000),
    'minified.txt': `${numbered(2 * ROUNDS)}${'a=b(c);'.repeat(300_000)}\n`,
  });
  const { window, stop } = await startWorkbench(scratch, { settings: { 'git.enabled': false } });
  const timeMark = async (input, path) => {
    await sleep(10 * REST_MS);
    const time = await editToMark(scratch, window, path);
    report({ work: `An agent's edit to its gutter mark, ${input}`, ...within(time, MARK_MS) });
    await window.tidy();
  };
  try {
    await timeMark('in 100,000 lines', 'long.txt');
    await timeMark('beside a line of 2 MB', 'minified.txt');
    scratch.write(Object.fromEntries(Object.keys(files).map((path) => [path, 'export {};\n'])));
    await timeMark('beside 5,000 changed files', 'marked.txt');
  } finally {
    await stop();
    scratch.remove();
  }
}

async function benchAuthors(report) {
  const scratch = new Scratch({
    ...sourceFiles(FILES),
    'target.txt': 'target\n',
    'marked.txt': numbered(2 * ROUNDS),
    'long.txt': numbered(10_000),
  });
  const probe = installProbe(scratch);
  // Git's own view would stall the host that the two extensions share.
  const { window, stop } = await startWorkbench(scratch, { settings: { 'git.enabled': false } });
  try {
    await sleep(10 * REST_MS);
    const time = await editToMark(scratch, window, 'marked.txt');
    report({
      work: "An agent's edit to its gutter mark, in 50,000 files",
      ...within(time, MARK_MS),
    });
    await reportStalls(scratch, window, probe, report);
    await reportMemory(scratch, window, probe, report);
  } finally {
    await stop();
    scratch.remove();
  }
}

async function benchClaims(report) {
  const files = sourceFiles(1000);
  const scratch = new Scratch({ ...files, 'target.txt': 'target\n' });
  installProbe(scratch);
  const workbench = await startWorkbench(scratch, { viewport: { width: 1280, height: 1200 } });
  const agent = await connectMcp(scratch, { agent: 'zz' });
  const { window } = workbench;
  try {
    await window.explorerRow('target.txt').waitFor();
    await sleep(10 * REST_MS);
    await reportActivation(window, report);

    const timeBadge = async (work) => {
      const time = await claimToBadge(window, agent);
      report({ work, ...within(time, TARGET_MS) });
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

/** The editor's own figure, which includes loading the bundle and waiting for other extensions. */
async function reportActivation(window, report) {
  await window.run('Developer: Show Running Extensions');
  const timeOf = async (hasText) => {
    const row = window.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText });
    return Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]);
  };
  const floor = `${ms(await timeOf(/^probe/))} for an extension of ten lines`;
  report({
    work: 'Activation, with loading',
    floor,
    ...within(await timeOf(/^Pair/), ACTIVATION_MS),
  });
  await window.tidy();
}

/** From the write of an agent's tool until its badge is in the gutter. */
async function editToMark(scratch, window, path) {
  const agent = await new ScriptedHost(scratch, 'claude').prompt();
  await window.openFile(path);
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) {
    const shown = window.page.evaluate(async (count) => {
      const badges = () =>
        document.querySelectorAll('.glyph-margin-widgets [class*=TextEditorDecorationType]');
      while (badges().length < count) await new Promise(requestAnimationFrame);
      return Date.now();
    }, round + 1);
    await sleep(REST_MS);
    const [old_string, new_string] = [`line ${2 * round}\n`, `edited ${round}\n`];
    let start;
    await agent.call('replace', { file_path: path, old_string, new_string }, () => {
      start = Date.now();
      scratch.write({ [path]: scratch.read(path).replace(old_string, new_string) });
    });
    samples.push((await shown) - start);
  }
  return median(samples);
}

async function reportStalls(scratch, window, probe, report) {
  const measure = async (work, act) => {
    const { pair, others, own } = await probe.longestStalls(act);
    report({
      work,
      floor: `${ms(others)} without Pair's code`,
      ...within(pair, STALL_MS),
      measured: `${ms(pair)}; Pair's own part at most ${ms(own)}`,
    });
  };
  const agent = await new ScriptedHost(scratch, 'codex').prompt();
  await agent.write('long.txt', numbered(10_000).replace(/^line (\d*00)$/gm, 'changed $1'));
  await window.openFile('long.txt');
  await sleep(10 * REST_MS);
  await measure('Longest stall while typing in a 10,000-line file', async () => {
    await window.page.keyboard.type('the quick brown fox\n'.repeat(8), { delay: 50 });
    await window.page.keyboard.press('ControlOrMeta+s');
    await sleep(2 * REST_MS);
  });

  await window.showSidebar();
  await sleep(4 * REST_MS);
  const changed = Object.keys(sourceFiles(FILES)).filter((_path, at) => at % (FILES / 500) === 0);
  await measure('Longest stall while 500 files change', async () => {
    await agent.runScript('codemod.js', () =>
      scratch.write(Object.fromEntries(changed.map((path) => [path, 'export {};\n']))),
    );
    await window.treeRows.filter({ hasText: '501 files' }).first().waitFor();
    await sleep(4 * REST_MS);
  });
}

/** Each round edits the open file and 39 others, and waits until the sidebar shows that. */
async function reportMemory(scratch, window, probe, report) {
  const { pid } = JSON.parse(scratch.read('.pair/windows.json')).windows[0].process;
  const others = Object.keys(sourceFiles(40)).slice(1);
  await window.tidy();
  await window.openFile('target.txt');
  await window.showSidebar();
  const edit = async (from, to) => {
    for (let round = from / 40; round < to / 40; round++) {
      const text = `round ${round}\n`.repeat(1 + (round % 2));
      scratch.write(Object.fromEntries(['target.txt', ...others].map((path) => [path, text])));
      await window.treeRows
        .filter({ hasText: `40 files +${40 * (1 + (round % 2))}` })
        .first()
        .waitFor();
    }
    const resident = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
    return {
      "The extension host's heap": await probe.heapMegabytes(),
      "The worker's resident memory": resident,
    };
  };
  const [early, late] = [await edit(0, 2000), await edit(2000, 10_000)];
  for (const name of Object.keys(early)) {
    report({
      work: `${name} after 10,000 edits`,
      measured: `${late[name].toFixed(0)} MB`,
      floor: `${early[name].toFixed(0)} MB after 2,000`,
      target: `≤ ${MOST_GROWTH} ×`,
      met: late[name] <= early[name] * MOST_GROWTH,
    });
  }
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
