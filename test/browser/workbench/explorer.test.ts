import { expect } from 'vitest';
import { connectMcp } from '../../support/mcp.mjs';
import { badgeOf, test } from './fixture';

const holdersIn = (repo) =>
  repo.json(['status']).claims.map(({ agent, paths }) => [agent, ...paths]);

test('claims show their owner on files, inside folders and on parents', async ({
  editor,
  repo,
}) => {
  await editor.expand('lib');
  await editor.explorerRow('c.txt').waitFor();
  repo.json(['claim', 'a.txt', '--agent', 'claude', '--note', 'the parser']);
  repo.json(['claim', 'lib', 'closed/deep/d.txt', '--agent', 'codex']);

  await badgeOf(editor, 'a.txt').toBe('CL');
  await badgeOf(editor, 'c.txt').toBe('CO');
  await badgeOf(editor, 'lib').toBe('CO');
  await badgeOf(editor, 'closed').not.toBe('');
  const [own, inside] = [await editor.decoration('a.txt'), await editor.decoration('c.txt')];
  expect(own.tooltip).toContain('Claimed by claude: the parser');
  expect(inside.tooltip).toContain('In lib, claimed by codex');
  expect(own.color).not.toBe(inside.color);
  expect(await editor.statusItem.innerText()).toContain('2 agents · 3 claims');

  repo.json(['release', '--agent', 'codex']);
  await badgeOf(editor, 'c.txt').toBe('');
  await badgeOf(editor, 'closed').toBe('');
  await badgeOf(editor, 'a.txt').toBe('CL');
});

test('the last of 1,000 claims gets its dot too', async ({ editor, repo }) => {
  const many = Array.from({ length: 999 }, (_, index) => `absent/${index}.txt`);
  repo.json(['claim', ...many, 'closed/deep/d.txt', '--agent', 'claude']);
  await badgeOf(editor, 'closed').not.toBe('');
});

test("a dead holder's badge clears with no change to any file", async ({ editor, repo }) => {
  const agent = await connectMcp(repo, { clientName: 'gone' });
  await agent.call('claim', { paths: ['a.txt'] });
  await badgeOf(editor, 'a.txt').toBe('GO');
  process.kill(agent.pid, 'SIGKILL');
  await badgeOf(editor, 'a.txt').toBe('');
});

test('the context menu claims a selection, and Release by Force asks first', async ({
  editor,
  repo,
}) => {
  await editor.explorerRow('a.txt').click();
  await editor.explorerRow('b.txt').click({ modifiers: ['ControlOrMeta'] });
  await editor.contextMenu(editor.explorerRow('b.txt'), 'Claim');
  await badgeOf(editor, 'a.txt').toBe('ME');
  expect(holdersIn(repo)).toEqual([['human', 'a.txt', 'b.txt']]);

  repo.json(['claim', 'lib', '--agent', 'codex']);
  await badgeOf(editor, 'lib').not.toBe('');
  await editor.run('Pair: Release by Force');
  const dialog = editor.page.locator('.monaco-dialog-box');
  expect(await dialog.innerText()).toContain('Claimed by codex');
  expect(holdersIn(repo)).toHaveLength(2);
  repo.json(['release', '--agent', 'codex']);
  repo.json(['claim', 'lib', '--agent', 'claude']);
  await dialog.getByRole('button', { name: 'Release by Force' }).click();
  await dialog.getByText('Claimed by claude').waitFor();
  expect(holdersIn(repo)).toHaveLength(2);
  await dialog.getByRole('button', { name: 'Release by Force' }).click();
  await expect.poll(() => holdersIn(repo)).toEqual([['human', 'a.txt', 'b.txt']]);
});

test('typing in a claimed file warns once, and a reload from disk does not', async ({
  editor,
  repo,
}) => {
  repo.json(['claim', 'a.txt', '--agent', 'claude']);
  await editor.openFile('a.txt');
  await expect.poll(() => editor.statusItem.innerText()).toContain('Claimed by claude');
  repo.write({ 'a.txt': 'from the agent\n' });
  await editor.page.locator('.view-line', { hasText: /from.the.agent/ }).waitFor();
  // Toasts come in order, so one that is asked for later shows that no other is on its way.
  const toastsUpTo = async (text) => {
    repo.json(['say', text, '--kind', 'question', '--agent', 'claude']);
    await editor.toasts.filter({ hasText: text }).waitFor();
    return editor.toasts.filter({ hasText: 'has claimed' }).count();
  };
  expect(await toastsUpTo('first mark')).toBe(0);

  await editor.page.keyboard.type('x');
  const warning = editor.toasts.filter({ hasText: 'claude has claimed a.txt' });
  await warning.hover();
  await warning.getByLabel(/Clear Notification/).click();
  await editor.page.locator('.view-line').first().click();
  await editor.page.keyboard.type('yz');
  expect(await toastsUpTo('second mark')).toBe(0);
});
