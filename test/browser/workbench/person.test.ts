import { existsSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { findRepo } from '../../../src/core/base/repo';
import { readJournal } from '../../../src/core/journal/journal';
import { versionsOf } from '../../../src/core/journal/versions';
import { agentIn, authorsOf, badgeOf, test } from './fixture';

const lastAuthorOf = (repo, path) =>
  expect.poll(() => versionsOf(readJournal(findRepo(repo.root)), path)[0]?.author);
const boardOf = (repo) => expect.poll(() => repo.read('.pair/board.jsonl'));

test("a paste, a rename and a discard are the person's, while an agent's command runs", async ({
  editor,
  repo,
}) => {
  const { page } = editor;
  const [claude, codex] = await Promise.all([agentIn(repo, 'claude'), agentIn(repo, 'codex')]);
  await claude.edit('b.txt', 'b', 'B');
  repo.json(['claim', 'lib/c.txt', '--agent', 'claude']);
  await badgeOf(editor, 'b.txt').toContain('cl');

  await codex.runScript('tests.js', async () => {
    await editor.openFile('a.txt');
    await page.locator('.view-lines', { hasText: /^(one|two|three){3}$/ }).waitFor();
    for (const key of ['ControlOrMeta+a', 'ControlOrMeta+c', 'Control+End', 'ControlOrMeta+v'])
      await page.keyboard.press(key);
    await expect.poll(() => repo.read('.pair/windows.json')).toContain('a.txt');
    await page.keyboard.press('ControlOrMeta+s');
    await authorsOf(repo, 'a.txt').toEqual({ 4: 'human' });

    // The explorer drops its input when it redraws the row.
    await vi.waitFor(async () => {
      if (existsSync(repo.path('src'))) return;
      await editor.explorerRow('lib').click({ timeout: 2000 });
      await page.keyboard.press('F2');
      await page.locator('.explorer-item input').fill('src', { timeout: 2000 });
      await page.keyboard.press('Enter');
      await editor.explorerRow('src').waitFor({ timeout: 5000 });
    }, 60_000);
    await lastAuthorOf(repo, 'src/c.txt').toBe('human');
    await expect.poll(() => repo.json(['status']).claims[0].paths).toEqual(['src/c.txt']);

    await page.keyboard.press('Control+Shift+g');
    const changed = (name) => page.locator('.scm-view .monaco-list-row', { hasText: name });
    // The rows move until git has seen the rename.
    await expect.poll(() => changed('c.txt').count()).toBe(2);
    await changed('a.txt').waitFor();
    await editor.rowAction(changed('b.txt'), 'Discard Changes');
    await editor.dialog.getByRole('button', { name: 'Discard' }).click();
    await lastAuthorOf(repo, 'b.txt').toBe('human');
  });
  await boardOf(repo).toMatch(
    /removed 1 uncommitted line of claude in b.txt. That is their decision/,
  );
  expect(await editor.toasts.count()).toBe(0);
});

test('an undo of two authors takes only their rows, asks to save, and tells them', async ({
  editor,
  repo,
}) => {
  const claude = await agentIn(repo, 'claude');
  const codex = await agentIn(repo, 'codex');
  await claude.edit('a.txt', 'three', 'THREE');
  await claude.edit('b.txt', 'b\n', 'b\nby claude\n');
  await codex.edit('b.txt', 'b\n', 'by codex\nb\n');
  await editor.openFile('a.txt');
  await editor.page.locator('.view-line', { hasText: 'THREE' }).waitFor();
  await editor.page.keyboard.press('Control+Home');
  await editor.page.keyboard.type('x');

  await editor.showSidebar();
  const rows = (text) => editor.treeRows.filter({ hasText: text });
  await expect.poll(() => rows('b.txt').count()).toBe(2);

  await rows('a.txt').click();
  await rows('b.txt')
    .last()
    .click({ modifiers: ['ControlOrMeta'] });
  await rows('a.txt').click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Undo Changes' }).hover();
  await editor.page.keyboard.press('Enter');
  const answer = (question, name) =>
    editor.dialog.filter({ hasText: question }).getByRole('button', { name }).click();
  await answer('Save your edits in a.txt first?', 'Save');
  await answer('claude', 'Undo Changes');
  await answer('codex', 'Undo Changes');
  await expect
    .poll(() => repo.read('a.txt') + repo.read('b.txt'))
    .toBe('xone\ntwo\nthree\nb\nby claude\n');
  await boardOf(repo).toMatch(
    /line of claude in a.txt. That is their decision.*of codex in b.txt/s,
  );
});
