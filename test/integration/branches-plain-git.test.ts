// What the person does to the agents' branches with plain git.
import { expect, test } from 'vitest';
import { SOURCE, suggested } from '../support/guarded';
import { agentsWithUpstream, changedLines, done, refused } from '../support/upstream';

/** A has one commit on x. */
async function withBranch() {
  const world = await agentsWithUpstream({ 'a.js': SOURCE, 'b.js': 'b\n' });
  await done(world.a, 'switch', { branch: 'x' });
  await world.a.edit('a.js', 'return 1', 'return 11');
  await done(world.a, 'commit', { message: 'one' });
  return world;
}

test('a renamed branch keeps its author, its changes, its stack and what was parked', async () => {
  const { scratch, a, b } = await withBranch();
  await done(b, 'switch', { branch: 'top' });
  await a.stop();
  await b.edit('a.js', 'return 11', 'return 12');
  await done(b, 'commit', { message: 'two' });
  await b.edit('b.js', 'b', 'parked');
  await done(b, 'park');
  scratch.git('branch', '-m', 'x', 'y');
  scratch.git('branch', '-m', 'y', 'fix/one');
  scratch.git('branch', '-m', 'top', 'fix/two');

  await done(b, 'switch', { branch: 'fix/two' });
  expect(scratch.read('b.js')).toBe('parked\n');
  expect(await done(b, 'branches')).toContain('stacked on fix/one');
  scratch.git('branch', '-m', 'fix/one', 'last');
  expect(await done(a, 'status')).toContain('Your commits go to last.');
  await a.write('new.js', 'new\n');
  await done(a, 'commit', { message: 'three' });
  expect(changedLines(scratch, 'main', 'last')).toEqual(['-  return 1;', '+  return 11;', '+new']);
  expect(
    scratch.git('for-each-ref', '--format=%(refname:short)', 'refs/heads', 'refs/pair-parked'),
  ).toBe('fix/two\nlast\nmain\n');
});

test('a branch is parked under its new name, and its turns come back apart', async () => {
  const { scratch, a } = await withBranch();
  await a.write('early.js', 'early\n');
  await a.stop();
  await a.prompt();
  await a.write('late.js', 'late\n');
  scratch.git('branch', '-m', 'x', 'y');
  expect((await a.shell('git push')).reason).toContain('renamed or deleted');
  await done(a, 'park');
  expect(scratch.git('status', '--porcelain')).toBe('');
  await done(a, 'switch', { branch: 'y' });
  await done(a, 'commit', { message: 'late', turn: 'last' });
  expect(changedLines(scratch, 'y~', 'y')).toEqual(['+late']);
});

test("pulls go on updating a branch after HEAD's own was renamed", async () => {
  const { scratch, a, upstream } = await withBranch();
  scratch.git('push', '-q', 'origin', 'x');
  scratch.git('branch', '-m', 'main', 'trunk');
  upstream.merge('x');
  expect(await done(a, 'pull')).toContain('x was merged');
});

test('the changes of a deleted branch are uncommitted at once, and only a commit makes it again', async () => {
  const { scratch, a, upstream } = await withBranch();
  expect(await done(a, 'undo')).toContain('are committed to a branch');
  scratch.git('push', '-q', 'origin', 'x');
  scratch.git('branch', '-D', 'x');
  expect(await done(a, 'diff', { mine: true })).toContain('+  return 11;');
  upstream.push({ 'b.js': 'upstream\n' });
  await done(a, 'pull');
  expect(scratch.git('branch', '--list', 'x')).toBe('');
  await done(a, 'commit', { message: 'again' });
  expect(changedLines(scratch, 'main', 'x')).toEqual(['-  return 1;', '+  return 11;']);
});

test('a branch that git has moved says so, until the working tree has followed', async () => {
  const { scratch, a } = await withBranch();
  await a.edit('b.js', 'b', 'dropped');
  await done(a, 'commit', { message: 'two' });
  scratch.git('branch', '-f', 'x', 'x~');
  expect(await done(a, 'branches')).toContain('changed with git');
  expect(await done(a, 'pull')).toContain('x was changed with git');
  expect(scratch.read('b.js')).toBe('b\n');
  expect(await done(a, 'branches')).not.toContain('changed with git');
});

test('changes that were parked with a branch outlast its merge', async () => {
  const { scratch, a, upstream } = await withBranch();
  scratch.git('push', '-q', 'origin', 'x');
  await a.edit('b.js', 'b', 'later');
  await done(a, 'park');
  upstream.merge('x');
  await a.shell(suggested(await done(a, 'pull'), 'pair switch'));
  await done(a, 'switch', { branch: 'next' });
  await done(a, 'commit', { message: 'later' });
  expect(changedLines(scratch, 'main', 'next')).toEqual(['-b', '+later']);
});

test('on a branch that the remote lacks, a pull names an upstream that exists', async () => {
  const { scratch, a } = await withBranch();
  scratch.git('switch', '-qc', 'mine');
  expect((await a.shell(suggested(await refused(a, 'pull'), 'git branch'))).status).toBe(0);
  await done(a, 'pull');
});

test("the person's stash is told as one, and a later discard is not", async () => {
  const { scratch, a } = await withBranch();
  await a.write('src/new.js', 'new\n');
  scratch.git('stash', '-u');
  await done(a, 'who');
  const { told } = await a.shell('true');
  expect(told).toContain('probably the person, stashed 2');
  expect(told).not.toContain('overwrote');

  await a.edit('b.js', 'b', 'mine');
  scratch.git('checkout', '--', 'b.js');
  await done(a, 'who');
  expect((await a.shell('true')).told).toContain('overwrote 1 uncommitted line');
});
