// The branch commands in the editor, from the key that starts each until the sidebar shows its result.
import { setTimeout as sleep } from 'node:timers/promises';
import { ScriptedHost } from '../support/hooked.mjs';
import { Scratch } from '../support/scratch.mjs';
import { startWorkbench } from '../support/workbench.mjs';
import { addUpstream, pushUpstream } from './inputs.mjs';
import { limited, median, ms, sourceFiles } from './measure.mjs';

const ROUNDS = 5;
/** Lets the editor finish drawing the step before. */
const REST_MS = 1000;

export default async function editorBranches({ report }) {
  for (const size of [200, 50_000]) {
    const scratch = new Scratch({ ...sourceFiles(size), 'own.txt': 'top\n' });
    addUpstream(scratch);
    const agent = await new ScriptedHost(scratch, 'claude').prompt();
    const { window, stop } = await startWorkbench(scratch, { settings: { 'git.enabled': false } });
    try {
      await window.showSidebar();
      scratch.json(['switch', 'topic', '--agent', 'claude']);
      const rounds = [];
      for (let round = 0; round < limited(ROUNDS); round++) {
        rounds.push(await timeRound({ scratch, window, agent }, round));
      }
      for (const name of Object.keys(rounds[0])) {
        const time = median(rounds.map((each) => each[name]));
        report({ work: `${name}, ${size} files`, measured: ms(time) });
      }
    } finally {
      await stop();
      scratch.remove();
    }
  }
}

async function timeRound({ scratch, window, agent }, round) {
  const { page } = window;
  const rowOf = (hasText) => window.treeRows.filter({ hasText });
  const input = page.locator('.quick-input-box input');
  const enterUntil = async (selector, text) => {
    const shown = page.evaluate(whenShown, [selector, text]);
    await sleep(REST_MS);
    const start = Date.now();
    await page.keyboard.press('Enter');
    const time = (await shown) - start;
    await sleep(REST_MS);
    return time;
  };
  const untilRow = (text) => enterUntil('.customview-tree .monaco-list-row', text);
  const committed = `committed · 1 file +${round + 1}`;

  await agent.edit('own.txt', 'top\n', `top\nline ${round}\n`);
  await sleep(REST_MS);
  await window.rowAction(rowOf(/^claude.*on topic/), 'Commit Changes');
  await input.fill('Add a line');
  // A row's tooltip would cover the next row.
  await page.mouse.move(600, 400);
  const commit = await untilRow(committed);

  await window.pointInMenu(rowOf(/^topic/), 'Park Branch');
  await page.keyboard.press('Enter');
  await window.dialog.getByRole('button', { name: 'Park Branch' }).focus();
  const park = await untilRow('parked');

  await rowOf(/^topic/).hover();
  await rowOf(/^topic/)
    .getByRole('button', { name: 'Resume Branch' })
    .focus();
  const resume = await untilRow(committed);
  scratch.json(['switch', 'topic', '--agent', 'claude']);

  pushUpstream(scratch, { 'news.txt': `${round}\n` });

  await page.keyboard.press('F1');
  await input.fill('>Pair: Pull');
  const pull = await enterUntil('.statusbar-item', 'Pulled from');
  return { 'Commit Changes': commit, 'Park Branch': park, 'Resume Branch': resume, Pull: pull };
}

/** Runs in the page, which reads the same clock. */
async function whenShown([selector, text]) {
  const hasText = ({ textContent }) => textContent.includes(text);
  const deadline = Date.now() + 20_000;
  while (![...document.querySelectorAll(selector)].some(hasText)) {
    if (Date.now() > deadline) throw new Error(`The editor never showed "${text}".`);
    await new Promise(requestAnimationFrame);
  }
  return Date.now();
}
