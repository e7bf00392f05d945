import { appendFileSync, renameSync, rmSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { startDashboard, startDashboardAsPerson } from '../../support/dashboard.mjs';
import { scratchRepo } from '../../support/fixtures';
import { test } from './fixture';

const panel = (page, name) => page.getByRole('region', { name });
const lastEvent = (repo) => repo.json(['board', '--limit', '1']).events[0];

test('claims, the working tree and commits are pushed live', async ({ page }) => {
  const repo = scratchRepo(null);
  const { url, child } = await startDashboard(repo);
  await page.goto(url);
  await page.getByText('No commits yet.').waitFor();
  await page.getByText('Read-only').waitFor();
  expect(await page.getByLabel('Message').count()).toBe(0);

  repo.json(['claim', 'new', '--agent', 'claude', '--note', 'the parser']);
  await panel(page, 'Participants').getByText('the parser').waitFor();
  repo.write({ 'new/deep/a.ts': 'first line\n' });
  const tree = panel(page, 'Working tree');
  const byClaude = tree.getByRole('region', { name: 'Changes by claude' });
  await byClaude.getByText('1 file').waitFor();
  await byClaude.getByRole('button', { name: 'new/deep/a.ts' }).click();
  await page.locator('.added', { hasText: '+first line' }).waitFor();
  await page.keyboard.press('Escape');

  repo.commit({}, 'Add the <b>parser</b>');
  await panel(page, 'Commits').getByText('Add the <b>parser</b>').waitFor();
  await tree.getByText('No uncommitted changes.').waitFor();
  child.kill();
  await page.getByText('Disconnected').waitFor();
});

test('the board pages back, filters all of its history and survives being replaced', async ({
  page,
}) => {
  const repo = scratchRepo();
  const line = (index) =>
    JSON.stringify({ ts: '2020-01-01T00:00:00Z', agent: 'old', text: `n${index}.` });
  repo.write({
    '.pair/board.jsonl': Array.from({ length: 120 }, (_, index) => `${line(index)}\n`).join(''),
  });
  await page.goto((await startDashboard(repo)).url);
  const texts = () => page.locator('.markdown').allInnerTexts();
  const range = (from, to) => Array.from({ length: to - from }, (_, index) => `n${from + index}.`);

  await expect.poll(texts).toEqual(range(70, 120));
  await page.getByText('Show earlier events').scrollIntoViewIfNeeded();
  const heightOfOldest = async () => (await page.getByText('n70.').boundingBox()).y;
  const place = await heightOfOldest();
  await page.getByText('Show earlier events').click();
  await expect.poll(texts).toEqual(range(20, 120));
  expect(await heightOfOldest()).toBeCloseTo(place, -1);
  repo.json(['say', 'n120.', '--agent', 'claude']);
  await expect.poll(texts).toEqual(range(20, 121));
  await page.getByRole('button', { name: 'Latest' }).click();

  await page.getByLabel('Filter the board').fill('n3.');
  await expect.poll(texts).toEqual(['n3.']);
  await page.getByLabel('Filter the board').fill('');
  await expect.poll(texts).toEqual(range(71, 121));
  rmSync(repo.path('.pair'), { recursive: true });
  repo.json(['say', 'afresh', '--agent', 'claude']);
  await expect.poll(texts).toEqual(['afresh']);
});

test('a reply is written by keyboard, and a refused message is kept', async ({ page }) => {
  const repo = scratchRepo();
  const { id } = repo.json([
    'say',
    '<i>Which</i> ![port](https://example.invalid/a.png)?',
    '--agent',
    'claude',
  ]);
  await page.goto((await startDashboard(repo, ['--port', '0', '--agent', 'codex'])).url);
  await page.getByText('<i>Which</i>').waitFor();

  await page.getByLabel('Filter the board').focus();
  for (const key of ['Tab', 'ArrowUp', 'Tab', 'Enter']) await page.keyboard.press(key);
  const input = page.getByPlaceholder('Message claude');
  await input.fill('Kept');
  renameSync(repo.path('.pair'), repo.path('aside'));
  await input.press('Enter');
  await page.getByRole('alert').getByText('to reply to').waitFor();
  expect(await input.inputValue()).toBe('Kept');
  renameSync(repo.path('aside'), repo.path('.pair'));

  await input.fill('One');
  await input.press('Shift+Enter');
  await input.pressSequentially('Two');
  await page.getByLabel('Kind').selectOption('done');
  await input.press('Enter');
  await expect
    .poll(() => lastEvent(repo))
    .toMatchObject({ agent: 'codex', kind: 'done', to: 'claude', replyTo: id, text: 'One\nTwo' });
  await expect.poll(() => page.getByLabel('Message').inputValue()).toBe('');
});

// The terminal comes from util-linux's `script`.
test.runIf(process.platform === 'linux')(
  'started by the person, it can force a release',
  async ({ page }) => {
    const repo = scratchRepo();
    repo.json(['claim', 'src', '--agent', 'claude']);
    const dashboard = await startDashboardAsPerson(repo);
    onTestFinished(dashboard.stop);
    await page.goto(dashboard.url);
    page.on('dialog', (dialog) => dialog.accept());
    await page.getByLabel('Force release src').click();
    await expect
      .poll(() => lastEvent(repo))
      .toMatchObject({ agent: 'human', data: { reason: 'forced' } });
  },
);

test('a reader who has scrolled back is not flooded, and catches up at the end', async ({
  page,
}) => {
  const repo = scratchRepo();
  const post = (from, to, more = '') => {
    const lines = Array.from({ length: to - from }, (_, at) =>
      JSON.stringify({ ts: '2020-01-01T00:00:00Z', agent: 'old', text: `n${from + at}.${more}` }),
    );
    appendFileSync(repo.path('.pair/board.jsonl'), `${lines.join('\n')}\n`);
  };
  repo.write({ '.pair/board.jsonl': '' });
  post(0, 49);
  post(49, 50, '\n\ntall'.repeat(500));
  await page.goto((await startDashboard(repo, ['--port', '0', '--agent', 'codex'])).url);
  const rows = page.getByRole('article');
  expect((await rows.nth(49).boundingBox()).height).toBeLessThan(page.viewportSize().height);

  await page.getByRole('log').press('Home');
  await page.getByRole('button', { name: 'Latest' }).waitFor();
  post(50, 3000);
  await expect.poll(() => rows.count()).toBeGreaterThan(1000);
  expect(await rows.count()).toBeLessThan(2000);
  await page.keyboard.press('Escape');
  await page.locator('textarea:focus').waitFor();
  await page.getByRole('button', { name: 'Latest' }).click();
  await page.getByText('n2999.').waitFor();
  expect(await rows.count()).toBe(50);
});

test('on a phone, the filter finds an old word and a late one, and the page fits', async ({
  page,
}) => {
  const repo = scratchRepo();
  const name = 'a-very-long-name-'.repeat(4);
  repo.git('init', '-q', name);
  const inner = { cwd: repo.path(name) };
  const list = Array.from({ length: 12 }, (_, at) => `${at + 1}. step`).join('\n');
  repo.json(['say', `needle in pkg/__init__.py:8\n\n${list}`, '--agent', 'claude'], inner);
  repo.json(['say', `${'hay '.repeat(3000)}thimble`, '--agent', 'claude'], inner);
  const chatter = JSON.stringify({
    ts: '2020-01-01T00:00:00Z',
    agent: 'old',
    text: 'x '.repeat(200),
  });
  appendFileSync(repo.path(name, '.pair/board.jsonl'), `${chatter}\n`.repeat(3000));
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto((await startDashboard(repo, ['--port', '0', '--repo', inner.cwd])).url);

  await page.getByLabel('Filter the board').fill('thimble');
  await page.getByText('hay hay').waitFor();
  await page.getByLabel('Filter the board').fill('needle');
  await page.getByRole('button', { name: 'pkg/__init__.py:8' }).waitFor();
  expect(await page.locator('.markdown ol').getAttribute('data-digits')).toBe('2');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.getByLabel('Filter the board').fill('absent');
  await page.getByText('Nothing matches.').waitFor();
});
