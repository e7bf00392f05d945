import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentIn, authorsOf, test } from './fixture';

const unsavedIn = (repo) =>
  expect.poll(() =>
    JSON.parse(repo.read('.pair/windows.json')).windows.flatMap((each) => each.unsaved),
  );

test('an unsaved buffer holds its file until it is saved or reverted', async ({ editor, repo }) => {
  const claude = await agentIn(repo, 'claude');

  const toast = editor.toasts.filter({
    hasText: 'Your unsaved edits in a.txt keep claude waiting',
  });
  await editor.openFile('a.txt');
  await editor.page.locator('.view-lines', { hasText: /^(one|two|three){3}$/ }).waitFor();
  await editor.page.keyboard.press('Control+Home');
  await editor.page.keyboard.type('x');
  await unsavedIn(repo).toEqual(['a.txt']);
  expect((await claude.edit('a.txt', 'three', '3')).refusal).toContain('unsaved');
  await toast.waitFor();
  await editor.page.keyboard.press('ControlOrMeta+s');
  await toast.waitFor({ state: 'detached' });
  await expect.poll(() => repo.read('.pair/board.jsonl')).toContain('go ahead');
  await unsavedIn(repo).toEqual([]);
  expect((await claude.edit('a.txt', 'three', '3')).told).toContain('go ahead');

  // The reload that the agent's edit causes is neither held nor the person's.
  await expect.poll(() => editor.gutter()).toEqual({ 1: 'ME', 3: 'CL' });
  await unsavedIn(repo).toEqual([]);
  await editor.page.locator('.view-line', { hasText: /^3$/ }).click();
  await editor.page.keyboard.type('y');
  await unsavedIn(repo).toEqual(['a.txt']);
  await claude.edit('a.txt', 'two', '2');
  await toast.getByRole('link', { name: 'Revert' }).click();
  await unsavedIn(repo).toEqual([]);
  expect(repo.read('a.txt')).toBe('xone\ntwo\n3\n');
  await authorsOf(repo, 'a.txt').toEqual({ 1: 'human', 3: 'claude' });
});

test('Allow Once shows the exact call and passes it, and the guard can be paused', async ({
  editor,
  repo,
}) => {
  const claude = await agentIn(repo, 'claude');
  repo.json(['claim', 'b.txt', '--agent', 'codex']);
  const remove = () => claude.call('run_shell_command', { command: 'rm  -f b.txt' }, () => {});
  expect((await remove()).refusal).toContain('codex');
  await editor.toasts
    .filter({ hasText: 'Pair stopped claude' })
    .getByRole('button', { name: 'Allow Once' })
    .click();
  expect(await editor.dialog.textContent()).toContain('rm  -f b.txt');
  await editor.dialog.getByRole('button', { name: 'Allow Once' }).click();
  await expect.poll(() => repo.json(['board', '--limit', '1']).events[0].agent).toBe('human');
  expect((await remove()).refusal).toBeUndefined();
  expect((await remove()).refusal).toContain('codex');

  await editor.run('Pair: Pause Guard');
  await editor.pick('5 minutes');
  await expect.poll(() => editor.statusItem.innerText()).toContain('Guard paused');
  expect((await remove()).refusal).toBeUndefined();
  await editor.statusItem.click();
  await expect.poll(() => editor.statusItem.innerText()).toContain('2 agents');

  repo.pair(['hook', 'gemini'], { input: 'no JSON' });
  await expect.poll(() => editor.statusItem.innerText()).toContain('Guard failing');
});

test('an edit that is too long for a dialog opens whole before it is allowed', async ({
  editor,
  repo,
}) => {
  const claude = await agentIn(repo, 'claude');
  repo.json(['claim', 'a.txt', '--agent', 'codex']);
  const edit = () =>
    claude.edit('a.txt', 'two', `${'a line of filler\n'.repeat(200)}the last line`);
  expect((await edit()).refusal).toContain('codex');
  await editor.toasts
    .filter({ hasText: 'Pair stopped claude' })
    .getByRole('button', { name: 'Allow Once' })
    .click();
  await expect.poll(() => editor.activeTab.innerText()).toMatch(/decision \d+/);
  await editor.page.locator('.view-line', { hasText: /edit\sa\.txt/ }).waitFor();
  await editor.pick('Allow');
  await expect.poll(() => repo.json(['board', '--limit', '1']).events[0].agent).toBe('human');
  expect((await edit()).refusal).toBeUndefined();
});

test('the welcome view leads through setup to the findings, and the setup can be removed', async ({
  editor,
  repo,
}) => {
  const { page } = editor;
  await editor.statusItem.click();
  const hooksFile = '.gemini/extensions/pair/hooks/hooks.json';
  await page.getByText('Take the tour').click();
  await page.locator('.getting-started-step', { hasText: 'Start two agents' }).waitFor();
  await page.locator('.part.sidebar').getByRole('button', { name: 'Set Up Agents' }).click();
  const rows = page.locator('.quick-input-list .monaco-list-row');
  await rows.first().waitFor();
  const all = page.getByLabel('Toggle all checkboxes');
  await all.check();
  await all.uncheck();
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await page.getByPlaceholder('Tick at least one host').waitFor();
  await all.check();
  await all.uncheck();
  await editor.pick('Gemini');
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();

  expect(await editor.dialog.innerText()).toContain(`Create ~/${hooksFile}`);
  expect(await editor.dialog.innerText()).toMatch(/keeps a copy .* in \.git\/pair/);
  expect(existsSync(join(repo.home, hooksFile))).toBe(false);
  await editor.dialog.getByRole('button', { name: 'Set Up' }).click();
  await expect
    .poll(async () => {
      const texts = page.frames().map((frame) =>
        frame
          .locator('.markdown-body')
          .allInnerTexts()
          .catch(() => []),
      );
      return (await Promise.all(texts)).join();
    })
    .toMatch(/Next steps.*Gemini CLI.*In order.*terminals have pair/s);
  expect(repo.read(`../home/${hooksFile}`)).toContain('BeforeTool');

  await editor.statusItem.click();
  await editor.run('Pair: Remove Setup');
  await editor.dialog.getByRole('button', { name: 'Remove', exact: true }).click();
  await page.locator('.part.sidebar').getByRole('button', { name: 'Set Up Agents' }).waitFor();
  expect(existsSync(join(repo.home, hooksFile))).toBe(false);
  expect(existsSync(repo.path('.git/pair/journal-2'))).toBe(true);
  await editor.run('Pair: Remove Setup');
  await editor.dialog.getByRole('button', { name: 'Delete Data' }).click();
  await expect
    .poll(() => ['.pair', '.git/pair/journal-2'].filter((path) => existsSync(repo.path(path))))
    .toEqual([]);
  rmSync(join(repo.home, '.local', 'share', 'pair'), { recursive: true });
});
