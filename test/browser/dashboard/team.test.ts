import { expect, onTestFinished } from 'vitest';
import { startDashboard, startDashboardAsPerson } from '../../support/dashboard.mjs';
import { scratchRepo } from '../../support/fixtures';
import { approvedTask } from '../../support/pairing.mjs';
import { test } from './fixture';

const panel = (page, name) => page.getByRole('region', { name, exact: true });
const lastEvent = (repo) => repo.json(['board', '--limit', '1']).events[0];

async function openAsPerson(page, repo) {
  const dashboard = await startDashboardAsPerson(repo);
  onTestFinished(dashboard.stop);
  await page.goto(dashboard.url);
}

test('decisions are counted, and answered by a choice or in words', async ({ page }) => {
  const repo = scratchRepo();
  const ask = (text, kind) =>
    repo.json(['say', text, '--kind', kind, '--to', 'human', '--agent', 'claude']);
  const blocker = ask('Which <img src=x> key?', 'blocker');
  const question = ask('May I drop the table?', 'question');
  await openAsPerson(page, repo);
  await expect.poll(() => page.title()).toMatch(/^\(2\) /);

  const blocked = page.getByRole('form', { name: 'claude is blocked' });
  expect(await blocked.innerText()).toContain('<img src=x>');
  await blocked.getByLabel('Your words').fill('The staging one');
  await page.keyboard.press('Enter');
  await blocked.waitFor({ state: 'detached' });
  expect(lastEvent(repo)).toMatchObject({ replyTo: blocker.id, text: 'The staging one' });

  await panel(page, 'Needs you').getByRole('button', { name: 'No', exact: true }).click();
  await panel(page, 'Needs you').waitFor({ state: 'detached' });
  expect(lastEvent(repo)).toMatchObject({ replyTo: question.id, to: 'claude', text: 'no' });
  await expect.poll(() => page.title()).toBe('repo · Pair');
});

test('a task shows its rounds, frozen diffs and a stale approval, and is cleared', async ({
  page,
}) => {
  const repo = scratchRepo();
  approvedTask(repo, 'Retry uploads', 'upload.txt');
  repo.json(['task', 'add', 'Something else', '--agent', 'claude']);
  await openAsPerson(page, repo);
  const tasks = panel(page, 'Tasks');
  await tasks.getByLabel('Search tasks').fill('APPROVED upload');
  await expect.poll(() => tasks.getByRole('listitem').count()).toBe(1);
  await tasks.getByRole('button', { name: /Retry uploads/ }).click();

  const sheet = page.getByRole('dialog', { name: 'Retry uploads' });
  await sheet.getByText('Reported, not checked: ran it by hand').waitFor();
  await sheet.getByText('Checked: git --version passed', { exact: true }).waitFor();
  await panel(page, 'Round 1').getByText('It needs a backoff').waitFor();
  await panel(page, 'Round 1').getByRole('button', { name: 'Open frozen diff' }).click();
  await page.locator('.added', { hasText: '+first try' }).waitFor();
  await page.keyboard.press('Escape');

  repo.write({ 'upload.txt': 'third try\n' });
  await sheet.getByText('The diff has changed since it was approved').waitFor();
  await sheet.getByText('Checked on an earlier diff').waitFor();
  await sheet.getByRole('button', { name: 'Archive' }).click();
  await tasks.getByLabel('Search tasks').fill('uploads');
  page.on('dialog', (dialog) => dialog.accept());
  await tasks.getByRole('button', { name: 'Clear archived tasks' }).click();
  await tasks.getByText('Nothing matches.').waitFor();
});

test('a reader searches memory and follows links, but answers nothing', async ({ page }) => {
  const repo = scratchRepo();
  const as = ['--agent', 'claude'];
  repo.json(['memory', 'add', 'Test setup', '--text', 'Start the <b>database</b> first.', ...as]);
  repo.json(['memory', 'add', 'Close the pool', '--text', 'See [[Test setup|how]].', ...as]);
  repo.json(['say', 'Stuck', '--kind', 'blocker', ...as]);
  await page.goto((await startDashboard(repo)).url);
  await panel(page, 'Needs you').getByText('Answer in the editor').waitFor();
  expect(await panel(page, 'Tasks').count()).toBe(0);

  await page.getByLabel('Search memory').fill('close the po');
  await page.getByRole('button', { name: /^Close the pool/ }).click();
  await page.getByRole('button', { name: 'how', exact: true }).click();
  const sheet = page.getByRole('dialog', { name: 'Test setup' });
  await sheet.getByText('Start the <b>database</b> first.').waitFor();
  expect(await sheet.getByLabel('Linked from').innerText()).toContain('Close the pool');
});

test('on a phone, a typed answer outlasts the network, and a double tap answers once', async ({
  page,
}) => {
  const repo = scratchRepo();
  const ask = (text, agent) =>
    repo.json(['say', text, '--kind=question', '--to=human', '--agent', agent]);
  ask('May I drop the table?', 'claude');
  ask('May I force-push?', 'codex');
  await page.setViewportSize({ width: 390, height: 844 });
  await openAsPerson(page, repo);
  const card = page.getByRole('form', { name: 'claude asks' });
  await card.getByLabel('Your words').fill('Only on staging');

  await page.route('**/request', (route) => route.abort());
  ask(`${'Why not? '.repeat(280)}And may I deploy?`, 'gemini');
  await panel(page, 'Needs you').getByText('cannot be reached').waitFor();
  await page.unroute('**/request');

  const { x, y, height } = await card.getByRole('button', { name: 'Yes' }).boundingBox();
  expect(height).toBeGreaterThanOrEqual(44);
  await page.mouse.click(x + 5, y + 5);
  await card.waitFor({ state: 'detached' });
  const next = page.getByRole('form', { name: 'codex asks' }).getByRole('button', { name: 'Yes' });
  await next.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await page.getByRole('form', { name: 'gemini asks' }).getByText('And may I deploy?').waitFor();
  await panel(page, 'Board').getByText('answered “Yes” to').waitFor();
  expect(lastEvent(repo)).toMatchObject({ to: 'claude', text: 'yes\nOnly on staging' });
});
