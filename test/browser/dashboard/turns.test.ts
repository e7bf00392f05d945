import { expect, onTestFinished } from 'vitest';
import { startDashboard, startDashboardAsPerson } from '../../support/dashboard.mjs';
import { scratchRepo } from '../../support/fixtures';
import { ScriptedHost } from '../../support/hooked.mjs';
import { test } from './fixture';

// The person's terminal comes from util-linux's `script`.
const asPerson = test.runIf(process.platform === 'linux');

const FILES = { 'a.txt': 'one\ntwo\nthree\n', 'b.txt': 'b\n', 'c.txt': 'c\n' };
const turn = (page, prompt) => page.locator('.turn', { hasText: prompt });
const button = (within, name) => within.getByRole('button', { name, exact: true });
const agentIn = (repo, name, prompt) => new ScriptedHost(repo, name).prompt(prompt);

async function openAsPerson(page, repo) {
  const dashboard = await startDashboardAsPerson(repo);
  onTestFinished(dashboard.stop);
  await page.goto(dashboard.url);
  return page.getByRole('dialog');
}

asPerson('a turn is shown, compared, committed and undone alone', async ({ page }) => {
  const repo = scratchRepo(FILES);
  const claude = await agentIn(repo, 'claude', 'Shout <img src=x> first');
  await claude.edit('a.txt', 'one', 'ONE');
  await claude.prompt('Shout last');
  await claude.edit('a.txt', 'three', 'THREE');
  const dialog = await openAsPerson(page, repo);
  await expect
    .poll(() => page.locator('.turn .title bdi').allInnerTexts())
    .toEqual(['Shout last', 'Shout <img src=x> first']);
  repo.json(['check', '--agent', 'claude', '--', 'git', '--version']);
  await turn(page, 'last').getByText('check passed').waitFor();

  await button(turn(page, 'last'), 'Diff').click();
  await expect.poll(() => dialog.locator('.added').allInnerTexts()).toEqual(['+THREE']);
  await page.keyboard.press('Escape');

  await button(turn(page, 'first'), 'Commit…').click();
  await dialog.getByLabel('Commit message').fill('Shout once');
  await button(dialog, 'Commit').click();
  await turn(page, 'first').getByText('committed as').waitFor();
  expect(repo.git('show', 'HEAD:a.txt')).toBe('ONE\ntwo\nthree\n');

  await button(turn(page, 'last'), 'Undo…').click();
  await button(dialog, 'Undo Changes').waitFor();
  expect(repo.read('a.txt')).toBe('ONE\ntwo\nTHREE\n');
  await button(dialog, 'Undo Changes').click();
  await turn(page, 'last').getByText('taken back').waitFor();
  expect(repo.git('status', '--porcelain')).toBe('');
});

asPerson('a file that is credited by timing goes in only when it is ticked', async ({ page }) => {
  const repo = scratchRepo(FILES);
  const claude = await agentIn(repo, 'claude', 'Run the script');
  await claude.runScript('make.js', () => repo.write({ 'b.txt': 'B\n', 'c.txt': 'C\n' }));
  const dialog = await openAsPerson(page, repo);
  await button(turn(page, 'Run the script'), 'Commit…').click();
  await dialog.getByLabel('Commit message').fill('Make b');
  expect(await button(dialog, 'Commit').isDisabled()).toBe(true);
  await dialog.getByLabel('b.txt').check();
  await button(dialog, 'Commit').click();
  await dialog.waitFor({ state: 'detached' });
  expect(repo.git('status', '--porcelain')).toBe(' M c.txt\n');
});

asPerson('a commit that stops says why, and offers both authors', async ({ page }) => {
  const repo = scratchRepo(FILES);
  const claude = await agentIn(repo, 'claude', 'Start a file');
  await claude.write('new.txt', 'first\n');
  const codex = await agentIn(repo, 'codex', 'Add to it');
  await codex.edit('new.txt', 'first\n', 'first\nsecond\n');
  const dialog = await openAsPerson(page, repo);
  await button(turn(page, 'Add to it'), 'Commit…').click();
  await dialog.getByLabel('Commit message').fill('Add a file');
  await button(dialog, 'Commit').click();
  await dialog.getByRole('alert').getByText('turn 1 by claude do not come apart').waitFor();
  expect(await button(dialog, 'Commit Anyway').count()).toBe(0);

  await button(dialog, 'Commit Both Authors…').click();
  await dialog.getByRole('heading', { name: 'Commit Changes by codex, claude' }).waitFor();
  await button(dialog, 'Commit').click();
  await dialog.waitFor({ state: 'detached' });
  expect(repo.git('show', 'HEAD:new.txt')).toBe('first\nsecond\n');
});

test("an agent's page acts on its own turns only, and can pass a guess by name", async ({
  page,
}) => {
  const repo = scratchRepo({ 'a.js': '// a\n', 'b.js': '// b\n' });
  const claude = await agentIn(repo, 'claude', 'Define it');
  await claude.write('a.js', '// a\nexport function withCharset() {}\n');
  const codex = await agentIn(repo, 'codex', 'Use it');
  await codex.write('b.js', '// b\nwithCharset();\n');
  await page.goto((await startDashboard(repo, ['--port', '0', '--agent', 'codex'])).url);
  await button(turn(page, 'Define it'), 'Diff').waitFor();
  expect(await button(turn(page, 'Define it'), 'Commit…').count()).toBe(0);

  const dialog = page.getByRole('dialog');
  await button(turn(page, 'Use it'), 'Commit…').click();
  await dialog.getByLabel('Commit message').fill('Use it');
  await button(dialog, 'Commit').click();
  await dialog.getByText('b.js uses withCharset').waitFor();
  expect(await button(dialog, 'Commit Both Authors…').count()).toBe(0);
  await button(dialog, 'Commit Anyway').click();
  await dialog.waitFor({ state: 'detached' });
  expect(repo.git('status', '--porcelain')).toBe(' M a.js\n');
});
