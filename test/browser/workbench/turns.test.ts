import { expect } from 'vitest';
import { agentIn, test } from './fixture';

const rowOf = (editor, text) => editor.treeRows.filter({ hasText: text });

async function typeMessage({ page }, message) {
  await page.getByPlaceholder('Commit message').fill(message);
  await page.keyboard.press('Enter');
}

test('a turn is shown, compared, committed and undone alone', async ({ editor, repo }) => {
  const claude = await agentIn(repo, 'claude', 'Shout $(zap) first');
  await claude.edit('a.txt', 'one', 'ONE');
  await claude.prompt('Shout last');
  await claude.edit('a.txt', 'three', 'THREE');
  await editor.showSidebar();
  const [first, last] = [/Shout \$.?\(zap\) first/, /^Shout last/].map((text) =>
    rowOf(editor, text),
  );
  await first.waitFor();
  repo.json(['check', '--agent', 'claude', '--', 'git', '--version']);
  await last.getByText('1 file +1 −1 · check passed · uncommitted').waitFor();

  await editor.rowAction(last, 'Show Changes');
  await expect.poll(() => editor.diffLines('modified')).toEqual(['one', 'two', 'THREE']);
  await expect.poll(() => editor.diffLines('original')).toEqual(['one', 'two', 'three']);

  await editor.rowAction(first, 'Commit Turn');
  await typeMessage(editor, 'Shout once');
  await first.getByText('committed as').waitFor();
  expect(repo.git('show', 'HEAD:a.txt')).toBe('ONE\ntwo\nthree\n');
  await expect.poll(() => editor.diffLines('original')).toEqual(['ONE', 'two', 'three']);

  await claude.quit();
  await editor.run('Pair: Undo Turn');
  await editor.pick('Shout last');
  await editor.dialog.getByRole('button', { name: 'Undo Changes' }).click();
  await last.getByText('taken back').waitFor();
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a file that is credited by timing goes in only when it is ticked', async ({
  editor,
  repo,
}) => {
  const claude = await agentIn(repo, 'claude', 'Run the script');
  await claude.edit('a.txt', 'one', 'ONE');
  await claude.runScript('make.js', () => repo.write({ 'b.txt': 'B\n', 'lib/c.txt': 'C\n' }));
  await editor.showSidebar();
  await editor.rowAction(rowOf(editor, /^Run the script.*3 files/), 'Commit Turn');
  await editor.pick('b.txt');
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await typeMessage(editor, 'Make b');
  await rowOf(editor, 'partly committed').waitFor();
  await expect.poll(() => repo.git('status', '--porcelain')).toBe(' M lib/c.txt\n');
});

test('an undo that stops says why, and offers both authors', async ({ editor, repo }) => {
  const claude = await agentIn(repo, 'claude', 'Start a file');
  await claude.write('new.txt', 'first\n');
  const codex = await agentIn(repo, 'codex', 'Add to it');
  await codex.edit('new.txt', 'first\n', 'first\nsecond\n');
  await editor.showSidebar();
  await rowOf(editor, /^Add to it/).waitFor();
  await editor.rowAction(rowOf(editor, /^Start a file/), 'Undo Turn');
  const choose = (name) => editor.dialog.getByRole('button', { name }).click();
  await choose('Undo Changes');
  await editor.dialog.getByText('turn 2 by codex do not come apart').waitFor();
  await choose('Undo Both Authors');
  await editor.dialog.getByText('Undo the changes by claude, codex?').waitFor();
  expect(repo.read('new.txt')).toBe('first\nsecond\n');
  await choose('Undo Changes');
  await expect.poll(() => repo.git('status', '--porcelain')).toBe('');
});
