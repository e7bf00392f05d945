// Two additions at one spot merge in either order. No command may take that for a move of lines.
import { expect, test } from 'vitest';
import { agentsWithUpstream, changedLines, done, refused } from '../support/upstream';

const FILES = { 'list.txt': 'first\nlast\n' };

test("a pull does not make an edit of one line move a peer's line below it", async () => {
  const { scratch, a, b, upstream } = await agentsWithUpstream(FILES);
  await b.edit('list.txt', 'first\n', 'first\nby b\n');
  await a.edit('list.txt', 'first\n', 'first again\n');
  upstream.push({ 'list.txt': 'first\nfrom upstream\nand more\nlast\n' });
  await done(a, 'pull');
  await done(a, 'commit', { message: 'again' });
  expect(changedLines(scratch, 'HEAD~', 'HEAD')).toEqual(['-first', '+first again']);
  expect(changedLines(scratch)).toEqual(['+by b']);
});

test.each(['first\n', 'on HEAD\n'])(
  'a switch leaves a line where the working tree has it, after %j',
  async (above) => {
    const { scratch, a, b } = await agentsWithUpstream(FILES);
    await done(a, 'switch', { branch: 'x' });
    await b.edit('list.txt', 'first\n', 'first\non HEAD\n');
    await done(b, 'commit', { message: 'on HEAD' });
    await a.edit('list.txt', above, `${above}on x\n`);
    await done(a, 'commit', { message: 'on x' });
    const before = scratch.read('list.txt');
    await done(a, 'switch', { branch: 'x' });
    expect(scratch.read('list.txt')).toBe(before);
  },
);

test("a commit that needs a peer's branch and an unpushed commit names both", async () => {
  const { a, b } = await agentsWithUpstream({ 'one.txt': 'one\n', 'two.txt': 'two\n' });
  await b.edit('one.txt', 'one\n', 'one\nlocal line\n');
  await done(b, 'commit', { message: 'on HEAD' });
  await done(b, 'switch', { branch: 'y' });
  await b.edit('two.txt', 'two\n', 'two\nbranch line\n');
  await done(b, 'commit', { message: 'on y' });
  await done(a, 'switch', { branch: 'x' });
  await a.edit('one.txt', 'local line', 'local line too');
  await a.edit('two.txt', 'branch line', 'branch line too');
  expect(await refused(a, 'commit', { message: 'both' })).toContain('need both y and, in one.txt');
  await done(a, 'commit', { message: 'the other', paths: ['two.txt'] });
});
