import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test as base, expect, vi } from 'vitest';
import { findRepo } from '../../../src/core/base/repo';
import { readJournal } from '../../../src/core/journal/journal';
import { lineRunsOf } from '../../../src/core/journal/queries';
import { ScriptedHost } from '../../support/hooked.mjs';
import { Scratch } from '../../support/scratch.mjs';
import { startWorkbench } from '../../support/workbench.mjs';

/** VS Code shows no more than three toasts in this time, and those of the last test would count. */
const TOAST_BURST_MS = 800;

const FILES = {
  'a.txt': 'one\ntwo\nthree\n',
  'b.txt': 'b\n',
  'lib/c.txt': 'c\n',
  'closed/deep/d.txt': 'd\n',
};

/** The editor may still be writing there. */
const remove = (folder) =>
  vi.waitFor(() => rmSync(folder, { recursive: true, force: true }), 30_000);

/** All files share one editor. Each test gets `repo` and `editor` back as they were at the start. */
export const test = base.extend({
  shared: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from the pattern
    async ({}, use) => {
      const repo = new Scratch(FILES);
      // For stand-ins of hosts. The editor takes its PATH from a login shell.
      repo.write({ '../home/.profile': `PATH=${repo.base}/bin:$PATH\n` });
      const workbench = await startWorkbench(repo, {
        settings: { 'diffEditor.useInlineViewWhenSpaceIsLimited': false },
      });
      await use({ repo, workbench });
      await workbench.stop();
      repo.remove();
    },
    { scope: 'worker' },
  ],
  repo: ({ shared }, use) => use(shared.repo),
  editor: async ({ shared: { repo, workbench }, task }, use) => {
    const { window } = workbench;
    const start = repo.git('rev-parse', 'HEAD').trim();
    await use(window);
    if (task.result?.state === 'fail') {
      await window.page.screenshot({ path: `.cache/failed/${task.name.replace(/\W+/g, '-')}.png` });
      await window.page.keyboard.press('Escape');
    }
    const toastsAreWelcome = sleep(TOAST_BURST_MS);
    await window.tidy();
    // The journal goes first, since participants are recalled from it.
    await remove(repo.path('.git/pair'));
    await remove(repo.path('.pair'));
    repo.git('clean', '-qffd');
    await expect.poll(() => window.statusItem.innerText()).toMatch(/^\s*Pair$/);
    await remove(repo.path('.git/pair'));
    repo.git('reset', '-q', '--hard', start);
    await toastsAreWelcome;
  },
});

export const agentIn = (repo, name, prompt?) => new ScriptedHost(repo, name).prompt(prompt);

/** The author of each run of changed lines, by its first line. It records nothing itself. */
export const authorsOf = (repo, path) =>
  expect.poll(() => {
    const runs = lineRunsOf(readJournal(findRepo(repo.root)), path);
    return Object.fromEntries(runs.map(({ line, author }) => [line, author]));
  });

export const badgeOf = (editor, name) =>
  expect.poll(async () => (await editor.decoration(name)).badge);
