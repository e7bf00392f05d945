import { expect, onTestFinished } from 'vitest';
import { startDashboardAsPerson } from '../../support/dashboard.mjs';
import { scratchRepo } from '../../support/fixtures';
import { approvedTask } from '../../support/pairing.mjs';
import { test } from './fixture';

test('one dashboard is Chinese or English, as each browser asks', async ({ browser, page }) => {
  const repo = scratchRepo();
  approvedTask(repo, '重试上传', 'upload.txt');
  repo.json(['say', '删除旧表吗？', '--kind', 'question', '--to', 'human', '--agent', 'claude']);
  const dashboard = await startDashboardAsPerson(repo);
  onTestFinished(dashboard.stop);
  const chinese = await browser.newPage({ locale: 'zh-CN' });
  onTestFinished(() => chinese.close());
  await chinese.clock.setFixedTime(Date.now() + 150 * 60_000);
  await Promise.all([chinese.goto(dashboard.url), page.goto(dashboard.url)]);

  await page.getByRole('form', { name: 'claude asks' }).waitFor();
  expect(await page.locator('html').getAttribute('lang')).toBe('en');
  expect(await chinese.locator('html').getAttribute('lang')).toBe('zh-CN');
  const task = chinese.getByRole('button', { name: /重试上传/ });
  await expect.poll(() => task.innerText()).toContain('已批准 · 第 2 轮 · 2 小时前');

  // The agent gets the choice itself, whatever its button says.
  const question = chinese.getByRole('form', { name: 'claude 提问' });
  await question.getByRole('button', { name: '否', exact: true }).click();
  await question.waitFor({ state: 'detached' });
  expect(repo.json(['board', '--limit', '1']).events[0]).toMatchObject({ text: 'no' });
  await chinese.getByRole('log', { name: '事件' }).getByText('以“否”答复了').waitFor();
});
