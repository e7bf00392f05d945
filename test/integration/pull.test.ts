import { chmodSync, existsSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { asPerson, SOURCE, suggested } from '../support/guarded';
import { agentsWithUpstream, changedLines, done, everythingIn, refused } from '../support/upstream';

const FILES = {
  'a.js': SOURCE,
  'CHANGES.md': '# Changes\n\n- first\n',
  'gone.txt': 'gone\n',
  '.gitignore': 'secret.txt\n',
};
const replacing = (old, now) => (text) => text.replace(old, now);
const mine = async (agent) =>
  (await done(agent, 'diff', { mine: true })).match(/^[+-](?![+-]{2}).*/gm);

test("HEAD moves under everyone's lines, each keeps its author, and they are told", async () => {
  const { scratch, a, b, upstream } = await agentsWithUpstream(FILES);
  await a.edit('CHANGES.md', '- first\n', '- first\n- from a\n');
  await b.edit('a.js', 'return 2', 'return 22');
  scratch.git('add', 'a.js');
  chmodSync(scratch.path('a.js'), 0o600);
  upstream.push({
    'CHANGES.md': replacing('- first\n', '- first\n- from upstream\n'),
    'a.js': replacing('two()', 'second()'),
    'gone.txt': null,
  });
  upstream.push({ 'gone.txt/now a folder.txt': 'new\n' });

  const before = everythingIn(scratch);
  expect((await a.shell('pair pull --dry-run')).output).toContain(
    'main gained 2 commits from origin/main',
  );
  expect(everythingIn(scratch)).toEqual(before);
  await done(a, 'pull');

  expect(scratch.git('rev-parse', 'HEAD')).toBe(upstream.git('rev-parse', 'HEAD'));
  expect(scratch.git('status', '--porcelain')).toBe(' M CHANGES.md\nM  a.js\n');
  expect(scratch.read('CHANGES.md')).toBe('# Changes\n\n- first\n- from upstream\n- from a\n');
  expect(statSync(scratch.path('a.js')).mode & 0o777).toBe(0o600);
  expect(await mine(a)).toEqual(['+- from a']);
  expect(await mine(b)).toEqual(['-  return 2;', '+  return 22;']);
  expect((await b.shell('true')).told).toContain('claude pulled, which changed a.js.');
  expect(scratch.git('stash', 'list')).toBe('');
  expect(await done(a, 'pull')).toBe('main is up to date with origin/main.');
});

test('local commits are carried along, and are still their authors to amend', async () => {
  const { scratch, a, b, upstream } = await agentsWithUpstream(FILES);
  await a.edit('CHANGES.md', '- first\n', '- first\n- from a\n');
  await done(a, 'commit', { message: 'local\n\nWith a body.' });
  const authored = scratch.git('log', '-1', '--format=%an %ad %B');
  upstream.push({ 'CHANGES.md': replacing('- first\n', '- first\n- from upstream\n') });
  expect(await done(b, 'pull')).toContain('under 1 local commit');
  expect(scratch.git('log', '--format=%an %ad %B', 'origin/main..')).toBe(authored);
  expect(scratch.git('status', '--porcelain')).toBe('');
  expect((await b.shell('git reset --hard HEAD~')).verdict).toBe('refuse');
  await done(a, 'commit', { amend: true, message: 'reworded' });
});

test('changes follow a rename, whichever side made it', async () => {
  const { scratch, a, b, upstream } = await agentsWithUpstream(FILES);
  await a.edit('a.js', 'return 1', 'return 11');
  await b.shell('mv CHANGES.md HISTORY.md');
  upstream.push({ 'a.js': null, 'lib/a.js': SOURCE, 'CHANGES.md': replacing('first', '1st') });
  await done(a, 'pull');
  expect(scratch.git('status', '--porcelain')).toBe(' D CHANGES.md\n M lib/a.js\n?? HISTORY.md\n');
  expect(scratch.read('HISTORY.md')).toContain('- 1st');
  expect(await mine(a)).toEqual(['-  return 1;', '+  return 11;']);
});

test('at a conflict nothing changes, until each of its authors has had a say', async () => {
  const { scratch, a, b, upstream } = await agentsWithUpstream(FILES);
  await done(b, 'switch', { branch: 'y' });
  await a.edit('a.js', 'return 1', 'return 11');
  await b.edit('a.js', 'return 2', 'return 22');
  await done(b, 'commit', { message: 'b' });
  upstream.push({ 'a.js': (text) => `// top\n${text.replace('1;', '10;').replace('2;', '20;')}` });

  const stop = await refused(a, 'pull');
  expect(stop).toContain('a.js:2: the lines of claude conflict with origin/main.');
  expect(stop).toContain('a.js:6: the lines of claude-2 on y conflict with origin/main.');
  expect((await a.shell(suggested(stop, 'git show'))).output).toContain('return 10');
  const again = await a.shell(suggested(stop, 'pair pull --keep'));
  expect(again.output).toContain('That is for claude-2 to settle');

  const { told } = await b.shell('true');
  expect((await b.shell(suggested(told, 'pair pull --keep'))).status).toBe(0);
  expect(scratch.read('a.js')).toBe(`// top\n${SOURCE.replace('1;', '11;').replace('2;', '22;')}`);
  expect(await mine(a)).toEqual(['-  return 10;', '+  return 11;']);
  expect(changedLines(scratch, 'main', 'y')).toEqual(['-  return 20;', '+  return 22;']);
});

test('a conflict in a local commit is for its author, and one in a parked branch can wait', async () => {
  const { scratch, a, b, upstream } = await agentsWithUpstream(FILES);
  await a.edit('a.js', 'return 1', 'return 11');
  await done(a, 'commit', { message: 'local' });
  await done(b, 'switch', { branch: 'y' });
  await b.edit('a.js', 'return 2', 'return 22');
  await done(b, 'commit', { message: 'b' });
  await done(b, 'park');
  upstream.push({ 'a.js': (text) => text.replace('1;', '10;').replace('2;', '20;') });

  expect(await refused(b, 'pull')).toMatch(/the lines of claude in \w{7} conflict/);
  await done(a, 'pull', { keep: ['a.js'] });
  const stop = await refused(b, 'switch', { branch: 'y' });
  expect((await b.shell(suggested(stop, 'pair switch y --keep'))).status).toBe(0);
  await b.edit('a.js', 'return 22', 'return 20 + 2');
  await done(b, 'commit', { message: 'both' });
  expect(changedLines(scratch, 'origin/main...y')).toEqual(['-  return 20;', '+  return 20 + 2;']);
});

test('a file of which Pair has no copy is never replaced', async () => {
  const { scratch, a, upstream } = await agentsWithUpstream(FILES);
  scratch.write({ 'secret.txt': 'mine\n' });
  upstream.push({ '.gitignore': '', 'secret.txt': 'theirs\n', 'gone.txt': 'changed\n' });
  expect(await refused(a, 'pull')).toContain('secret.txt is in the way');
  expect(scratch.read('secret.txt')).toBe('mine\n');

  await a.shell('mv secret.txt ..');
  scratch.git('update-index', '--skip-worktree', 'gone.txt');
  expect(await refused(a, 'pull')).toContain('overlook changes in gone.txt');
  scratch.git('remote', 'set-url', 'origin', scratch.path('nowhere'));
  expect(await refused(a, 'pull')).toContain('does not appear to be a git repository');
});

describe('a pushed branch', () => {
  async function inReview() {
    const team = await agentsWithUpstream(FILES);
    const { scratch, a, b } = team;
    await done(a, 'switch', { branch: 'x' });
    await a.edit('a.js', 'return 1', 'return 11');
    await done(a, 'commit', { message: 'one' });
    await a.edit('a.js', 'return 11', 'return 111');
    await a.write('x.js', 'const x = 1;\nconst more = 2;\n');
    await done(a, 'commit', { message: 'two' });
    scratch.git('push', '-qu', 'origin', 'x');
    await b.edit('a.js', 'return 2', 'return 22');
    return team;
  }

  test.each(['squash', 'rebase', 'merge'])(
    'retires after a %s, though upstream went on',
    async (how) => {
      const { scratch, a, b, upstream } = await inReview();
      upstream.push({ 'gone.txt': 'before\n' });
      upstream.merge('x', how);
      upstream.push({ 'a.js': replacing('111', '1111') });
      expect(await done(b, 'pull')).toContain('x was merged');
      expect(changedLines(scratch, 'HEAD')).toEqual(['-  return 2;', '+  return 22;']);
      expect(scratch.git('status', '--porcelain')).toBe(' M a.js\n');
      expect(await done(a, 'branches')).toContain('x (claude): merged');
      expect((await a.shell('true')).told).toContain('x was merged');
    },
  );

  test('retires after a merge with changes that were never fetched, but not when it is only closed', async () => {
    const { scratch, b, upstream } = await inReview();
    upstream.git('fetch', '-q');
    upstream.git('branch', 'kept', 'origin/x');
    upstream.git('push', '-q', 'origin', ':x');
    upstream.push({ 'a.js': (text) => `${text}// unrelated\n` });
    expect(await done(b, 'pull', { dry_run: true })).not.toContain('merged');

    upstream.git('push', '-q', 'origin', 'kept:x');
    upstream.push({ 'a.js': replacing('111', '112') }, 'x');
    upstream.merge('x');
    expect(await done(b, 'pull')).toContain('x was merged');
    expect(scratch.git('status', '--porcelain')).toBe(' M a.js\n');
  });

  test('keeps the rest when it was closed and upstream took only some of its files', async () => {
    const { scratch, b, upstream } = await inReview();
    upstream.git('push', '-q', 'origin', ':x');
    upstream.push({ 'x.js': scratch.read('x.js') });
    expect(await done(b, 'pull')).not.toContain('merged');
    expect(scratch.read('a.js')).toContain('return 111');
  });

  test('loses no line when it was closed and upstream took most of each file', async () => {
    const { scratch, a, b, upstream } = await inReview();
    await a.edit('a.js', 'function one', 'const only = 1;\nfunction one');
    await done(a, 'commit', { message: 'three' });
    scratch.git('push', '-q', 'origin', 'x');
    upstream.git('push', '-q', 'origin', ':x');
    upstream.push({ 'x.js': scratch.read('x.js'), 'a.js': replacing('return 1', 'return 111') });
    expect((await b.pair('pull')).output).not.toContain('merged');
    expect(scratch.read('a.js')).toContain('const only = 1;');
  });

  test('keeps the commits that came after its merge', async () => {
    const { scratch, a, upstream } = await inReview();
    await a.edit('x.js', 'x = 1', 'x = 3');
    await done(a, 'commit', { message: 'late' });
    upstream.merge('x');
    await done(a, 'pull');
    expect(scratch.git('log', '--format=%s', 'main..x')).toBe('late\n');
    await done(a, 'park');
    expect(scratch.git('status', '--porcelain')).toBe(' M a.js\n');
  });

  test.each([
    ['as it was', {}],
    ['with a new commit', { message: 'three' }],
    ['amended', { amend: true }],
  ])("takes in a reviewer's commit, %s", async (_state, commit) => {
    const { scratch, a, b, upstream } = await inReview();
    upstream.push({ 'x.js': replacing('more = 2', 'more = 4'), 'review.txt': 'ok\n' }, 'x');
    await a.edit('x.js', 'x = 1', 'x = 3');
    const isCommitted = Object.keys(commit).length > 0;
    if (isCommitted) await done(a, 'commit', commit);
    expect(await done(b, 'pull')).toContain('x took in 1 commit');
    expect(scratch.read('x.js')).toBe('const x = 3;\nconst more = 4;\n');
    expect(await done(b, 'pull')).not.toContain('took in');

    await a.edit('x.js', 'more = 4', 'more = 5');
    const reply = await done(a, 'commit', { message: 'last' });
    expect((await a.shell(suggested(reply, 'git push'))).status).toBe(0);
    expect(scratch.git('show', 'origin/x:x.js', 'origin/x:review.txt')).toBe(
      'const x = 3;\nconst more = 5;\nok\n',
    );
    await done(a, 'park');
    expect(existsSync(scratch.path('review.txt'))).toBe(false);
  });

  test("stays put in a peer's pull, follows in its author's, and takes the forge's update", async () => {
    const { scratch, a, b, upstream } = await inReview();
    upstream.push({ 'gone.txt': 'changed\n' });
    await done(b, 'pull');
    expect(await done(a, 'branches')).toContain('2 commits, pushed, 1 behind main');
    const reply = await done(a, 'pull');
    expect((await a.shell(suggested(reply, 'git push'))).status).toBe(0);

    upstream.push({ 'gone.txt': 'again\n' });
    upstream.visit('x');
    upstream.git('merge', '-q', '--no-edit', 'main');
    upstream.git('push', '-q', 'origin', 'x');
    upstream.push({ 'gone.txt': 'and again\n' });
    await done(a, 'pull');
    expect(scratch.git('diff', '--name-only', 'main', 'x')).toBe('a.js\nx.js\n');
    expect(await done(a, 'branches')).toContain('has more to push');
  });

  test('is left as it was by a push that is rejected', async () => {
    const { scratch, a, upstream } = await inReview();
    upstream.push({ 'review.txt': 'ok\n' }, 'x');
    await done(a, 'commit', { amend: true, message: 'reworded' });
    const before = everythingIn(scratch);
    await expect(asPerson(scratch, 'publish', { branch: 'x' })).rejects.toThrow('stale info');
    expect(everythingIn(scratch)).toEqual(before);
  });
});
