import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { PAIR_BIN } from '../../support/scratch.mjs';
import { agentIn, authorsOf, badgeOf, test } from './fixture';

test("an author's lines are listed, compared, committed and undone alone", async ({
  editor,
  repo,
}) => {
  const [claude, codex] = await Promise.all([agentIn(repo, 'claude'), agentIn(repo, 'codex')]);
  await claude.edit('a.txt', 'one', 'ONE');
  await codex.edit('a.txt', 'three', 'THREE');
  await badgeOf(editor, 'a.txt').toContain('co');
  await claude.quit();
  repo.write({ 'b.txt': 'by hand\n', 'lib/c.txt': 'by hand\n' });

  await editor.showSidebar();
  const row = (text) => editor.treeRows.filter({ hasText: text });
  await row(/claude.*gone · 1 file \+1 −1/).waitFor();
  await row(/Unknown author.*2 files/).waitFor();
  await row('a.txt').last().click();
  await expect.poll(() => editor.diffLines('original')).toEqual(['one', 'two', 'THREE']);
  await expect.poll(() => editor.diffLines('modified')).toEqual(['ONE', 'two', 'THREE']);

  await editor.rowAction(row('Unknown author'), 'Show Changes');
  await expect.poll(() => editor.activeTab.innerText()).toContain('2 files');
  await editor.rowAction(row('b.txt'), 'Assign');
  await editor.pick('codex');
  await row(/codex.*2 files/).waitFor();

  await editor.rowAction(row('claude'), 'Commit');
  await editor.page.getByPlaceholder('Commit message').fill('Shout once');
  await editor.page.keyboard.press('Enter');
  await row(/a task.*committed as/).waitFor();
  expect(repo.git('show', 'HEAD:a.txt')).toBe('ONE\ntwo\nthree\n');

  await editor.run('Pair: Undo Changes by Author');
  await editor.pick('codex');
  await editor.dialog.getByRole('button', { name: 'Undo Changes' }).click();
  await expect.poll(() => repo.git('status', '--porcelain')).toBe(' M lib/c.txt\n');
});

test('marks follow typing, name their author, and take a comment to it', async ({
  editor,
  repo,
}) => {
  const { page } = editor;
  const claude = await agentIn(repo, 'claude', 'fix the *parser*');
  await editor.openFile('a.txt');
  await claude.edit('a.txt', 'two', 'TWO');
  await expect.poll(() => editor.gutter()).toEqual({ 2: 'CL' });
  await page.locator('.view-line').getByText(/TWO/).waitFor();
  await page.keyboard.press('Control+Home');
  await page.keyboard.type('zero\n');
  await expect.poll(() => editor.gutter()).toEqual({ 1: 'ME', 3: 'CL' });
  await page.locator('.view-line').getByText('TWO').hover();
  await page
    .locator('.monaco-hover', { hasText: 'claude wrote this just now · fix the *parser*' })
    .waitFor();
  await page.keyboard.press('ControlOrMeta+s');
  await authorsOf(repo, 'a.txt').toEqual({ 1: 'human', 3: 'claude' });

  await page.keyboard.press('ArrowDown');
  await editor.run('Pair: Comment on Lines');
  await page.locator('.review-widget .monaco-editor.focused').waitFor();
  await page.keyboard.insertText('Why capitals?');
  await page.locator('.review-widget .monaco-button:not(.disabled)', { hasText: 'Send' }).waitFor();
  await page.keyboard.press('ControlOrMeta+Enter');
  const bodies = () => page.locator('.review-widget .comment-body').allInnerTexts();
  await expect.poll(bodies).toEqual(['Why capitals?']);
  const comment = repo.json(['board', '--limit', '1']).events[0];
  expect(comment).toMatchObject({
    to: 'claude',
    text: 'Comment on a.txt:3\n\n    TWO\n\nWhy capitals?',
  });
  expect((await claude.edit('b.txt', 'b', 'B')).told).toContain(`reply_to ${comment.id}`);
  repo.json(['say', 'It is a constant.', '--agent', 'claude']);
  await expect.poll(bodies).toEqual(['Why capitals?', 'It is a constant.']);

  // The thread outlives a reload, however far the board has moved on.
  const chatter = JSON.stringify({ ts: comment.ts, agent: 'old', text: 'x'.repeat(20_000) });
  appendFileSync(repo.path('.pair/board.jsonl'), `${chatter}\n`.repeat(60));
  await claude.edit('a.txt', 'one\n', 'one\nnew\nlines\n');
  await editor.reload();
  const heightOf = async (selector, hasText?) =>
    (await page.locator(selector, { hasText }).boundingBox()).y;
  await expect
    .poll(
      async () =>
        (await heightOf('.comment-range-glyph.comment-thread')) -
        (await heightOf('.view-line', 'TWO')),
    )
    .toBeCloseTo(0, -1);
  const long = `${'Long '.repeat(1000)}answer.`;
  repo.json(['say', long, '--reply-to', comment.id, '--agent', 'claude']);
  await expect.poll(bodies).toEqual(['Why capitals?', 'It is a constant.', long]);
  await page.locator('.review-widget').getByLabel('Close Thread').click();

  await editor.expand('lib');
  await editor.openFile('c.txt');
  await editor.run('Pair: Comment on Lines');
  await page.locator('.review-widget .monaco-editor').click();
  await page.keyboard.press('Escape');
});

test('a loss across files gives one toast, and history restores a version', async ({
  editor,
  repo,
}) => {
  const [claude, codex] = await Promise.all([agentIn(repo, 'claude'), agentIn(repo, 'codex')]);
  await claude.write('a.txt', 'first\n');
  await claude.write('a.txt', 'second\n');
  await claude.write('b.txt', 'kept\n');
  await codex.runScript('reset.js', () => repo.git('checkout', '.'));

  const toast = editor.toasts.filter({
    hasText: 'codex overwrote uncommitted work by claude in 2 files',
  });
  await toast.getByRole('button', { name: 'Compare' }).click();
  await expect.poll(() => editor.activeTab.innerText()).toContain('2 files');
  await expect.poll(() => editor.toasts.count()).toBe(1);
  await editor.reload();
  await toast.getByRole('button', { name: 'Restore' }).click();
  await expect.poll(() => repo.read('a.txt') + repo.read('b.txt')).toBe('second\nkept\n');

  await editor.openFile('a.txt');
  await editor.run('Pair: Show File History');
  const versions = editor.page.getByRole('tree', { name: /File History/ }).getByRole('treeitem');
  await versions.filter({ hasText: /codex.*overwrote claude/ }).waitFor();
  const first = versions.filter({ hasText: /^claude/ }).last();
  await first.click();
  await expect.poll(() => editor.diffLines('modified')).toEqual(['first']);
  await expect.poll(() => editor.diffLines('original')).toEqual(['one', 'two', 'three']);
  await editor.rowAction(first, 'Restore');
  await editor.dialog.getByRole('button', { name: 'Restore' }).click();
  await expect.poll(() => repo.read('a.txt')).toBe('first\n');
  await editor.page.locator('.pane-header', { hasText: 'File History' }).click();
});

test("Reveal Terminal finds the terminal that an agent's host runs in", async ({
  editor,
  repo,
}) => {
  const { page } = editor;
  const payload = JSON.stringify({
    session_id: 's',
    hook_event_name: 'SessionStart',
    cwd: repo.root,
  });
  writeFileSync(
    join(repo.base, 'gemini.js'),
    `require('child_process').execFileSync(process.execPath, [${JSON.stringify(PAIR_BIN)}, 'hook', 'gemini'], { input: ${JSON.stringify(payload)} });
     process.stdin.once('data', () => process.exit());`,
  );
  const terminal = page.locator('.terminal-wrapper.active .xterm-rows');
  await page.keyboard.press('Control+Shift+`');
  await terminal.getByText(/[$#>]/).first().waitFor();
  await page.keyboard.insertText('exec node ../gemini.js');
  await page.keyboard.press('Enter');
  await expect.poll(() => editor.statusItem.innerText()).toContain('1 agent');
  await page.keyboard.press('ControlOrMeta+j');
  await terminal.waitFor({ state: 'hidden' });

  await editor.run("Pair: Reveal Agent's Terminal");
  await editor.pick('gemini');
  await page.locator('.terminal-wrapper.active .xterm.focus').waitFor();
  await page.keyboard.press('Enter');
  await terminal.waitFor({ state: 'hidden' });
});

test('a diff of very many files shows the first, and says so', async ({ editor, repo }) => {
  repo.write(Object.fromEntries(Array.from({ length: 301 }, (_, at) => [`new/${at}.txt`, 'x\n'])));
  await editor.run('Pair: Show Diff');
  await editor.toasts.filter({ hasText: 'first 300 of 301 files' }).waitFor();
  await expect.poll(() => editor.activeTab.innerText()).toContain('300 files');
});

test.runIf(process.platform === 'linux')(
  'Start an Agent runs an installed host in the repository',
  async ({ editor, repo }) => {
    const [bin, started] = ['bin', 'started'].map((name) => join(repo.base, name));
    mkdirSync(bin);
    onTestFinished(() => rmSync(bin, { recursive: true }));
    writeFileSync(join(bin, 'copilot'), `#!/bin/sh\npwd > ${started}\n`, { mode: 0o755 });
    await editor.run('Pair: Start an Agent');
    await editor.pick('Copilot CLI');
    await expect.poll(() => repo.read('../started')).toBe(`${repo.root}\n`);
    await editor.run('Terminal: Kill All Terminals');
  },
);

test('Restore leaves alone what an agent has restored and worked on', async ({ editor, repo }) => {
  const [claude, codex] = await Promise.all([agentIn(repo, 'claude'), agentIn(repo, 'codex')]);
  await claude.write('a.txt', 'first\n');
  await codex.runScript('reset.js', () => repo.git('checkout', '.'));
  const toast = editor.toasts.filter({ hasText: 'codex overwrote' });
  await toast.hover();
  repo.json(['restore', 'a.txt', '--agent', 'codex']);
  await claude.write('a.txt', 'first\nsecond\n');
  await toast.getByRole('button', { name: 'Restore' }).click();
  await editor.toasts.filter({ hasText: 'Already restored: a.txt' }).waitFor();
  expect(repo.read('a.txt')).toBe('first\nsecond\n');
});
