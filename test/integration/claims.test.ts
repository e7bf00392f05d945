import { existsSync, linkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchRepo } from '../support/fixtures';

const as = (agent, ...args) => [...args, '--agent', agent];
const heldBy = (scratch, agent) =>
  scratch
    .json(['status'])
    .claims.filter((claim) => claim.agent === agent)
    .flatMap(({ paths }) => paths);

test('claims add up, and are released by path or all at once', () => {
  const scratch = scratchRepo();
  scratch.json(as('a', 'claim', 'src/a.ts', 'docs'));
  scratch.json(as('a', 'claim', 'README.md'));
  expect(scratch.pair(as('a', 'release', '--help')).stdout).toContain('Usage: pair release');
  expect(scratch.json(as('a', 'release', 'docs')).held).toEqual(['src/a.ts', 'README.md']);
  expect(scratch.json(as('a', 'release')).released).toEqual(['src/a.ts', 'README.md']);
  expect(heldBy(scratch, 'a')).toEqual([]);
});

test('a refusal grants nothing, and names holder, note, age and a command that runs', () => {
  const scratch = scratchRepo();
  scratch.json(as('a', 'claim', 'src/a.ts', '--note', 'token refresh'));

  const cwd = scratch.path('src');
  const { status, stderr } = scratch.pair(as('b', 'claim', '../README.md', '.'), { cwd });
  expect(status).toBe(1);
  expect(stderr).toMatch(/src: a claimed src\/a\.ts \d+s ago: "token refresh"/);
  expect(heldBy(scratch, 'b')).toEqual([]);

  scratch.json(as('a', 'release'));
  const suggested = /queue with: pair (.*)/.exec(stderr)[1].split(' ');
  expect(scratch.json(suggested, { cwd }).claimed).toEqual(['README.md', 'src']);
});

test('a path that would stay held is not reported as released', () => {
  const scratch = scratchRepo();
  scratch.json(as('a', 'claim', 'src'));
  expect(scratch.pair(as('a', 'release', 'src/a.ts')).stderr).toContain('inside your claim on src');
  expect(scratch.pair(as('b', 'release', 'src')).stderr).toContain('claimed by a');
  expect(scratch.pair(as('b', 'release', 'src', '--force')).stderr).toContain('Only the person');
  expect(heldBy(scratch, 'a')).toEqual(['src']);
});

test('every spelling of a held path is refused', () => {
  const scratch = scratchRepo({ 'src/deep/a.ts': '', 'src/caf\u00e9.ts': '' });
  symlinkSync('src/deep', scratch.path('link'));
  symlinkSync('src/future.ts', scratch.path('dangling'));
  symlinkSync(scratch.root, join(scratch.base, 'alias'));
  scratch.json(as('a', 'claim', 'src/deep/a.ts', 'src/caf\u00e9.ts', 'src/future.ts'));

  const spellings = [
    ['./src//deep/./a.ts'],
    ['src\\deep\\a.ts'],
    ['missing/../src/deep/a.ts'],
    ['src/deep/'],
    [scratch.path('src/deep/a.ts')],
    [join(scratch.base, 'alias/src/deep/a.ts')],
    ['link/a.ts'],
    ['link/../future.ts'],
    ['missing/../link/a.ts'],
    ['dangling'],
    ['src/cafe\u0301.ts'],
    ['a.ts', scratch.path('src/deep')],
    ['../future.ts', scratch.path('link')],
  ];
  for (const [path, cwd] of spellings) {
    const { stdout } = scratch.pair(as('b', 'claim', path, '--json'), { cwd });
    expect(JSON.parse(stdout).error?.code, path).toBe('refused');
  }
  const neighbours = ['src/deeper', 'src/[a].ts', 'src/(auth)'];
  expect(scratch.json(as('b', 'claim', ...neighbours)).claimed).toEqual(neighbours);
});

test('what a claim could not protect is refused, naming the cause', () => {
  const scratch = scratchRepo();
  symlinkSync(scratch.home, scratch.path('out'));
  symlinkSync('loop', scratch.path('loop'));
  scratch.git('init', '-q', 'nested');
  const causes = {
    '../outside': 'outside the repository',
    'out/file': 'outside the repository',
    'C:\\code\\a.ts': 'outside the repository',
    '.': 'whole repository',
    '': 'empty',
    loop: 'loop of symbolic links',
    '.git/config': 'belongs to git or Pair',
    'src/*.ts': 'pattern',
    nested: 'is a nested repository',
    'nested/file': 'pair claim --repo',
    ['x'.repeat(5000)]: 'longer than',
  };
  for (const [path, cause] of Object.entries(causes)) {
    const { status, stderr } = scratch.pair(as('a', 'claim', 'README.md', path));
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(stderr.trimEnd()).not.toContain('\n');
  }
  expect(heldBy(scratch, 'a')).toEqual([]);
});

describe('--wait', () => {
  async function queue(scratch, agent, path) {
    const waiter = scratch.start(as(agent, 'claim', path, '--wait', '100'));
    const waitingFor = () =>
      scratch.json(['status']).participants.find(({ name }) => name === agent)?.waitingFor;
    await expect.poll(waitingFor).toEqual([path]);
    return waiter;
  }

  test('hands the path on in order of arrival, past a waiter that died', async () => {
    const scratch = scratchRepo();
    scratch.json(as('a', 'claim', 'src'));
    const killed = await queue(scratch, 'killed', 'src');
    const first = await queue(scratch, 'first', 'src/a.ts');
    const second = await queue(scratch, 'second', 'src');
    killed.child.kill('SIGKILL');
    await killed.done;

    scratch.json(as('a', 'release'));
    expect(scratch.pair(as('latecomer', 'claim', 'src/a.ts')).status).toBe(1);
    expect((await first.done).status).toBe(0);
    expect(heldBy(scratch, 'second')).toEqual([]);
    scratch.json(as('first', 'release'));
    expect((await second.done).status).toBe(0);
    expect(heldBy(scratch, 'second')).toEqual(['src']);
  });

  test('takes a path whose claim expires', async () => {
    const scratch = scratchRepo();
    scratch.json(as('a', 'claim', 'src'));
    const waiter = await queue(scratch, 'b', 'src');
    // The waiter does not watch this file, so it notices by itself, as it must a lapse of time.
    scratch.write({ '.pair/config.json': '{"claimTtlMs": 1}' });
    expect((await waiter.done).stdout).toContain('Claimed src as b');
  });

  test('gives up after its time, and leaves the queue', () => {
    const scratch = scratchRepo();
    scratch.json(as('a', 'claim', 'src'));
    expect(scratch.pair(as('b', 'claim', 'src', '--wait', '0.1')).stderr).toContain('wait ran out');
    scratch.json(as('a', 'release'));
    expect(heldBy(scratch, 'b')).toEqual([]);
  });

  test('reports a deadlock to the one who would close the circle', async () => {
    const scratch = scratchRepo();
    for (const agent of ['a', 'b', 'c']) scratch.json(as(agent, 'claim', `of-${agent}`));
    await queue(scratch, 'a', 'of-b');
    const b = await queue(scratch, 'b', 'of-c');

    const { status, stderr } = scratch.pair(as('c', 'claim', 'of-a', '--wait', '100'));
    expect(status).toBe(1);
    expect(stderr).toContain('Deadlock: c waits for a waits for b waits for c');
    scratch.json(as('c', 'release'));
    expect((await b.done).status).toBe(0);
  });
});

test('letter case is ignored exactly where the file system ignores it', () => {
  const scratch = scratchRepo();
  scratch.git('worktree', 'add', '-q', '../linked');
  const cwd = join(scratch.base, 'linked');
  const isGranted = (agent, path) => scratch.pair(as(agent, 'claim', path), { cwd }).status === 0;
  const ignoresCase = existsSync(join(cwd, '.GIT'));
  expect([isGranted('a', 'src'), isGranted('b', 'SRC/a.ts')]).toEqual([true, !ignoresCase]);

  // A second name for `.git` is how such a file system looks to Pair.
  if (!ignoresCase) linkSync(join(cwd, '.git'), join(cwd, '.GIT'));
  expect(isGranted('c', 'Src/b.ts')).toBe(false);
});
