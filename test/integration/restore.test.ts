import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { JOURNAL_LIMITS } from '../../src/core/journal/records';
import { restoreWork } from '../../src/core/work/restore';
import { undoWork } from '../../src/core/work/undo';
import { asPerson, pairOfAgents } from '../support/guarded';
import { journalRepo, sharedFile, TEN_LINES } from '../support/journal';

const BOTH = TEN_LINES.replace('line 2', 'alpha 2').replace('line 3', 'beta 3');
const revert = (repo, from, to) =>
  repo.shell('gamma', () => repo.write({ 'a.txt': repo.read('a.txt').replace(from, to) }));

test('a folder is restored past a file that cannot be', async () => {
  const repo = await sharedFile();
  await repo.edit('alpha', { 'a-large.bin': '\0'.repeat(JOURNAL_LIMITS.fileBytes + 1) });
  await repo.shell('gamma', () => {
    repo.git('restore', '.');
    rmSync(repo.path('a-large.bin'));
  });
  const { status, stdout } = repo.pair(['restore', '.']);
  expect([status, repo.read('a.txt')]).toEqual([1, BOTH]);
  expect(stdout).toContain('a-large.bin was over the size limit');
});

test('each of several losses in a file is reached, the latest first', async () => {
  const repo = await sharedFile();
  await revert(repo, 'alpha 2', 'line 2');
  await repo.replace('delta', 'a.txt', 'line 9', 'delta 9');
  await revert(repo, 'beta 3', 'line 3');
  expect(repo.pair(['restore', 'a.txt']).stdout).toContain('an earlier loss too');
  repo.json(['restore', 'a.txt']);
  expect(repo.read('a.txt')).toBe(BOTH.replace('line 9', 'delta 9'));
  expect(repo.shares()).toEqual({ 'a.txt': 'alpha +1 -1, beta +1 -1, delta +1 -1' });
});

test("one author's work comes back alone, also from a neighbouring line or a deleted file", async () => {
  for (const damage of [(repo) => repo.git('restore', '.'), (repo) => rmSync(repo.path('a.txt'))]) {
    const repo = await sharedFile();
    await repo.shell('gamma', () => damage(repo));
    repo.json(['restore', 'a.txt', '--by', 'beta']);
    expect(repo.read('a.txt')).toBe(TEN_LINES.replace('line 3', 'beta 3'));
    repo.json(['restore', 'a.txt', '--by', 'alpha']);
    expect(repo.read('a.txt')).toBe(BOTH);
  }
});

test('the writer of a stale copy keeps what it added at the same spot', async () => {
  const repo = journalRepo();
  await repo.edit('alpha', { 'a.txt': `${TEN_LINES}first thing\n` });
  await repo.edit('beta', { 'a.txt': `${TEN_LINES}second matter\n` });
  repo.json(['restore', 'a.txt']);
  expect(repo.shares()).toEqual({ 'a.txt': 'alpha +1 -0, beta +1 -0' });
  repo.json(['commit', '-m', 'x', '--agent=beta']);
  expect(repo.git('show', 'HEAD:a.txt')).toBe(`${TEN_LINES}second matter\n`);
});

/** A script of B's has put A's line 2 back to HEAD's. A's line 8 stands. */
async function afterAccident() {
  const agents = await pairOfAgents({ 'a.txt': TEN_LINES });
  const { scratch, a, b } = agents;
  await a.edit('a.txt', 'line 2', 'alpha 2');
  await a.edit('a.txt', 'line 8', 'alpha 8');
  const script = () => void scratch.write({ 'a.txt': TEN_LINES.replace('line 8', 'alpha 8') });
  await b.perform({ type: 'shell', command: 'node fix.js' }, script);
  expect(scratch.json(['status']).lost).toEqual(['a.txt']);
  return agents;
}

test('a later deliberate edit is no loss, and survives', async () => {
  const { scratch, a, b } = await afterAccident();
  await a.stop();
  await b.edit('a.txt', 'alpha 8', 'beta eight');
  const restored = TEN_LINES.replace('line 2', 'alpha 2').replace('line 8', 'beta eight');
  for (const agent of [a, b, a]) {
    await agent.shell('pair restore a.txt');
    expect(scratch.read('a.txt')).toBe(restored);
  }
});

test("--version is refused over a working peer's line, and tells the person that it went", async () => {
  const { scratch, a, b } = await afterAccident();
  expect((await b.shell('pair restore a.txt --version 1')).output).toContain(
    'would remove uncommitted lines of claude',
  );
  const { files } = await asPerson(scratch, 'restore', { paths: ['a.txt'], version: 1 });
  expect(files).toMatchObject([{ replaced: [{ author: 'claude', lines: 1 }] }]);
  expect(await a.prompt()).toContain('the person changed 1 uncommitted line of claude');
  expect((await a.shell('pair restore a.txt --version 1')).output).toContain(
    'the same as version 1',
  );
});

describe('lost work is no longer shown', () => {
  test.each([
    ['restored', ({ a }) => a.shell('pair restore a.txt')],
    ['written again', ({ a }) => a.edit('a.txt', 'line 2', 'alpha 2')],
    ['written in another way', ({ a }) => a.edit('a.txt', 'line 2', 'better two')],
    [
      'committed',
      ({ scratch }) =>
        scratch.commit({ 'a.txt': scratch.read('a.txt').replace('line 2', 'alpha 2') }),
    ],
  ])('once it is %s', async (_how, act) => {
    const agents = await afterAccident();
    await act(agents);
    expect(agents.scratch.json(['status']).lost).toEqual([]);
  });

  test('on another branch, where it is not restored either', async () => {
    const { scratch } = await afterAccident();
    scratch.git('switch', '-qc', 'other');
    expect(scratch.json(['status']).lost).toEqual([]);
    expect(scratch.pair(['restore', 'a.txt']).stderr).toContain('belongs to the branch main');
  });
});

test.each(['undo', 'restore'])(
  'a kill at any point of %s loses no file, author or way back',
  async (command) => {
    const paths = ['a.txt', 'b.txt', 'new.txt'];
    for (let at = 1; ; at++) {
      const repo = journalRepo({ 'a.txt': TEN_LINES, 'b.txt': TEN_LINES });
      await repo.edit('alpha', {
        'a.txt': BOTH.replace('beta', 'line'),
        'b.txt': 'alpha\n',
        'new.txt': 'new\n',
      });
      await repo.edit('beta', { 'a.txt': BOTH });
      const state = () => [
        repo.shares(),
        paths.map((path) => existsSync(repo.path(path)) && repo.read(path)),
      ];
      const before = state();
      const alpha = { name: 'alpha' };
      if (command === 'restore') await undoWork(repo.scope, alpha, { paths: [] });

      const env = {
        KILL_AT_RENAME: String(at),
        NODE_OPTIONS: `--require=${join(__dirname, '../support/faults.cjs')}`,
      };
      const { status } = repo.pair([command, '.', '--agent=alpha'], { env });
      expect(readdirSync(repo.root).filter((name) => name.endsWith('.tmp'))).toEqual([]);
      for (const path of paths) {
        await restoreWork(repo.scope, alpha, { paths: [path] }).catch((error) =>
          expect(error.code).toBe('not-found'),
        );
      }
      expect(state()).toEqual(before);
      if (status === 0) return expect(at).toBeGreaterThan(paths.length - 1);
    }
  },
);
