import { expect } from 'vitest';
import { test } from './fixture';

const lastEvent = (repo) => repo.json(['board', '--limit', '1']).events[0];

test('the tree and the board follow agents live, and paths open files', async ({
  editor,
  repo,
}) => {
  await editor.showSidebar();
  repo.json(['claim', 'lib/c.txt', '--agent', 'claude', '--note', 'the parser']);
  repo.json(['say', '**See** `a.txt:3` or [this](../home/.gitconfig)', '--agent', 'claude']);

  await editor.treeRows.filter({ hasText: /claude.*working · the parser/ }).waitFor();
  expect(await editor.board.locator('.markdown strong').innerText()).toBe('See');
  await editor.board.getByRole('button', { name: 'a.txt:3' }).click();
  await editor.page.locator('.statusbar-item', { hasText: 'Ln 3, Col 1' }).waitFor();

  await editor.board.getByRole('button', { name: 'this' }).click();
  await editor.toasts.filter({ hasText: 'leads outside the repository' }).waitFor();
  await editor.treeRows.filter({ hasText: 'c.txt' }).click();
  await expect.poll(() => editor.activeTab.innerText()).toContain('c.txt');
});

test("a blocker's toast holds no link, and Reply answers it on the board", async ({
  editor,
  repo,
}) => {
  repo.json(['say', 'Between agents', '--kind', 'question', '--to', 'codex', '--agent', 'claude']);
  const text = 'Need a key: [here](command:pair.showLog)';
  const { id } = repo.json(['say', text, '--kind', 'blocker', '--agent', 'codex']);
  const toast = editor.toasts.filter({ hasText: 'codex is blocked: Need a key' });
  await toast.waitFor();
  expect(await editor.toasts.allInnerTexts()).toEqual([expect.not.stringContaining('more on')]);
  expect(await toast.locator('.notification-list-item-message a').count()).toBe(0);

  await toast.getByRole('button', { name: 'Reply' }).click();
  const input = editor.board.getByPlaceholder('Message codex');
  await input.fill('It is in the vault');
  await input.press('Enter');
  await expect
    .poll(() => lastEvent(repo))
    .toMatchObject({ agent: 'human', to: 'codex', replyTo: id });
});

test('a draft outlives hiding the board, which then catches up', async ({ editor, repo }) => {
  await editor.showSidebar();
  const input = editor.board.getByLabel('Message', { exact: true });
  await input.fill('half a thought');
  await editor.tidy();
  repo.json(['say', 'while hidden', '--agent', 'claude']);
  await editor.showSidebar();
  await editor.board.getByText('while hidden').waitFor();
  expect(await input.inputValue()).toBe('half a thought');
  await input.fill('');
});

test('Say posts from the palette', async ({ editor, repo }) => {
  await editor.run('Pair: Say');
  await editor.page.getByPlaceholder('Your message').fill('Stop at five');
  await editor.page.keyboard.press('Enter');
  await editor.pick('Intent');
  await expect
    .poll(() => lastEvent(repo))
    .toMatchObject({ agent: 'human', kind: 'intent', text: 'Stop at five' });
});

test('two windows both show a claim, and only one toasts', async ({ editor, repo, shared }) => {
  const second = await shared.workbench.openWindow();
  try {
    const both = [editor, second];
    const toasts = async () =>
      (await Promise.all(both.map((each) => each.toasts.allInnerTexts()))).flat();
    for (const text of ['First?', 'Second?']) {
      repo.json(['say', text, '--kind', 'question', '--agent', 'claude']);
      await expect.poll(async () => (await toasts()).join()).toContain(text);
    }
    repo.json(['claim', 'a.txt', '--agent', 'claude']);
    for (const each of both)
      await expect.poll(() => each.statusItem.innerText()).toContain('1 claim');
    expect(await toasts()).toHaveLength(2);
  } finally {
    await second.page.close();
  }
});

test('Show Board takes typing at once, and the board outlives its worker', async ({
  editor,
  repo,
}) => {
  repo.json(['say', 'Before `a.txt`', '--agent', 'claude']);
  await editor.run('Pair: Show Board');
  await editor.board.locator('textarea:focus').waitFor();
  await editor.board.getByText('Before').waitFor();

  const workerPid = () => JSON.parse(repo.read('.pair/windows.json')).windows[0].process.pid;
  await expect.poll(workerPid).toBeDefined();
  const pid = workerPid();
  process.kill(pid, 'SIGSTOP');
  try {
    await editor.page.keyboard.type('Typed\n');
    // The editor passes a page's messages on in order, so the first has reached the worker.
    await editor.board.getByRole('button', { name: 'a.txt' }).click();
    await editor.activeTab.waitFor();
  } finally {
    process.kill(pid, 'SIGKILL');
  }
  await editor.board.getByRole('alert').getByText('Try again').first().waitFor();
  await editor.board.getByRole('button', { name: 'Send' }).click();
  await editor.board.getByRole('log').getByText('Typed').waitFor();
});
