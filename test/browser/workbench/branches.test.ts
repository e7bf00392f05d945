import { expect, onTestFinished } from 'vitest';
import { Upstream } from '../../support/upstream';
import { agentIn, test } from './fixture';

test('the person moves an agent to a branch, commits, publishes, parks, resumes and pulls', async ({
  editor,
  repo,
}) => {
  const upstream = new Upstream(repo);
  onTestFinished(() => void repo.git('remote', 'remove', 'origin'));
  const rowOf = (text) => editor.treeRows.filter({ hasText: text });
  const type = async (text) => {
    await editor.page.locator('.quick-input-box input').fill(text);
    await editor.page.keyboard.press('Enter');
  };
  const choose = async (row, name) => {
    await editor.pointInMenu(row, name);
    await editor.page.keyboard.press('Enter');
  };
  const claude = await agentIn(repo, 'claude', 'Shout');
  await claude.edit('a.txt', 'one', 'ONE');
  await editor.showSidebar();

  await choose(rowOf(/^claude.*1 file/), 'Move to Branch');
  await editor.pick('New or Other Branch');
  await editor.page.getByText('The name of a new, local or remote branch').waitFor();
  await type('shout');
  await editor.rowAction(rowOf(/^claude.*on shout/), 'Commit Changes');
  await editor.page.getByText('It goes to the branch shout.').waitFor();
  await type('Shout once');
  const branch = rowOf(/^shout/);
  await branch.getByText('committed · 1 file +1 −1').waitFor();
  await editor.rowAction(branch, 'Publish Branch');
  await expect.poll(() => upstream.git('ls-remote', 'origin', 'shout')).not.toBe('');

  await choose(branch, 'Park Branch');
  await editor.dialog.getByRole('button', { name: 'Park Branch' }).click();
  await branch.getByText('parked').waitFor();
  expect(repo.read('a.txt')).toBe('one\ntwo\nthree\n');
  await editor.rowAction(branch, 'Resume Branch');
  await branch.getByText('committed').waitFor();

  upstream.push({ 'a.txt': 'uno\ntwo\ntres\n' });
  await editor.run('Pair: Pull');
  await editor.dialog
    .getByText('a.txt:1: the lines of claude conflict with origin/main.')
    .waitFor();
  await editor.dialog.getByRole('button', { name: 'Keep These Lines' }).click();
  await expect.poll(() => repo.read('a.txt')).toBe('ONE\ntwo\ntres\n');
  await editor.rowAction(branch, "Show a Branch's Changes");
  await expect.poll(() => editor.diffLines('original')).toEqual(['uno', 'two', 'tres']);
});
