import { readdirSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { badgeOf, test } from './fixture';

test('a repository that appears later gets its own claims and board, and leaves no trace', async ({
  editor,
  repo,
}) => {
  repo.json(['say', 'In the outer one', '--agent', 'codex']);
  repo.git('init', '-q', 'inner');
  const inner = { cwd: repo.path('inner') };
  repo.json(['claim', 'e.txt', '--agent', 'claude'], inner);
  repo.write({ 'inner/e.txt': 'e\n' });
  repo.json(['say', 'In the inner one', '--agent', 'claude'], inner);

  await editor.expand('inner');
  await badgeOf(editor, 'e.txt').toContain('CL');
  await editor.openFile('e.txt');
  await editor.showSidebar();
  await editor.board.getByText('In the inner one').waitFor();
  await expect
    .poll(() => editor.treeRows.locator('.label-name').allInnerTexts())
    .toEqual([
      'repo',
      'codex',
      'inner',
      'claude',
      expect.stringMatching(/\d:\d\d/),
      'Uncommitted files',
      'e.txt',
    ]);

  await editor.run('Pair: Select Repository');
  await editor.pick(/^repo/);
  await editor.board.getByText('In the outer one').waitFor();
  expect(await editor.board.getByText('In the inner one').count()).toBe(0);

  // A reply moves the board, and commands stay where they were.
  repo.json(['say', 'Which **one**?', '--kind', 'question', '--agent', 'claude'], inner);
  await editor.toasts
    .filter({ hasText: 'inner: claude asks: Which one?' })
    .getByRole('button', { name: 'Reply' })
    .click();
  await editor.board.getByText('In the inner one').waitFor();
  await editor.statusItem.click();
  await editor.run('Pair: Say');
  await editor.page.getByText('repo: Say to Everyone').waitFor();
  await editor.page.keyboard.press('Escape');

  await expect.poll(() => editor.gutter()).toEqual({ 1: 'CL' });
  for (const name of ['.git', '.pair']) {
    rmSync(repo.path('inner', name), { recursive: true, maxRetries: 5 });
  }
  await editor.treeRows.filter({ hasText: 'claude' }).waitFor({ state: 'detached' });
  await expect.poll(async () => (await editor.gutter())[1]).not.toBe('CL');
  expect(await editor.toasts.allInnerTexts()).toEqual([]);
  expect(readdirSync(repo.path('inner'))).toEqual(['e.txt']);
});
