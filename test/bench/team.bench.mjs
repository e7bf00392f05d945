import { generatedNotes } from '../support/notes.mjs';
import { Scratch } from '../support/scratch.mjs';
import { startWorkbench } from '../support/workbench.mjs';
import { median, ms } from './measure.mjs';
import { installProbe } from './probe.mjs';

const STALL_MS = 16;
const SEARCHES = 9;

/** Memory in the editor: what indexing costs the extension host, and how soon a hit shows. */
export default async function team({ report }) {
  for (const count of [2000, 20_000]) await benchMemory(count, report);
}

async function benchMemory(count, report) {
  const scratch = new Scratch({ 'a.txt': 'a\n' });
  const probe = installProbe(scratch);
  const { window, stop } = await startWorkbench(scratch, { settings: { 'git.enabled': false } });
  try {
    const notes = generatedNotes(count);
    const files = notes.map(({ id, title, text }) => [
      `.git/pair/memory/${id}.md`,
      `# ${title}\n\n${text}\n`,
    ]);
    const rows = window.page.locator('.quick-input-list .monaco-list-row');
    async function timeSearch({ title }) {
      const started = performance.now();
      await window.page.getByPlaceholder('A question').fill(title);
      await rows.filter({ hasText: title }).first().waitFor({ timeout: 300_000 });
      return performance.now() - started;
    }

    const times = [];
    const { pair, others } = await probe.longestStalls(async () => {
      scratch.write(Object.fromEntries(files));
      await window.run('Pair: Search Memory');
      await timeSearch(notes.at(-1));
      for (const note of notes.slice(100, 100 + SEARCHES)) times.push(await timeSearch(note));
    });
    report({
      work: `Longest stall while ${count} entries are indexed and searched`,
      floor: `${ms(others)} without Pair's code`,
      measured: ms(pair),
      target: `≤ ${STALL_MS} ms`,
      met: pair <= STALL_MS,
    });
    report({
      work: `A query to its hit on screen, in ${count} entries`,
      measured: ms(median(times)),
    });
  } finally {
    await stop();
    scratch.remove();
  }
}
