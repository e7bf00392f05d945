import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { idOf } from '../../src/core/base/ids';
import stored from '../fixtures/format-1.json';
import { journalRepo, TEN_LINES } from '../support/journal';

const OLD = '.git/pair/journal';

/** A checkout as 0.2.0 left it. Beta has overwritten one of alpha's lines in each of two files. */
function upgradedRepo() {
  const repo = journalRepo(stored.head);
  for (const path of stored.deleted) rmSync(repo.path(path));
  const journal = Object.entries(stored.journal).map(([name, text]) => [`${OLD}/${name}`, text]);
  repo.write({ ...stored.working, ...Object.fromEntries(journal) });
  return repo;
}

const as = (repo, agent, ...args) => repo.json([...args, `--agent=${agent}`]);

test('every author, version and loss of format 1 is kept', async () => {
  const repo = upgradedRepo();
  await repo.edit('gamma', { 'other.txt': 'gamma\n' });
  expect(repo.read('.git/pair/journal-2/index')).toContain('"format":2');
  expect(repo.shares()).toEqual({
    'deleted.txt': 'beta +0 -1',
    'generated.txt': 'beta +1 -0',
    'image.bin': 'alpha +0 -0',
    'new.txt': 'alpha +1 -0',
    'other.txt': 'gamma +1 -0',
    'shared.txt': 'alpha +1 -1, beta +2 -2',
    'yarn.lock': 'alpha +0 -0',
  });
  const alphas = TEN_LINES.replace('line 2', 'alpha 2').replace('line 8', 'alpha 8');
  expect(repo.pair(['history', 'shared.txt', '--show=2']).stdout).toBe(alphas);
  as(repo, 'alpha', 'restore', 'lost.txt');
  expect(repo.read('lost.txt')).toContain('alpha 5');

  as(repo, 'alpha', 'commit', '-m', 'alpha');
  expect(repo.git('show', 'HEAD:shared.txt', 'HEAD:image.bin')).toBe(`${alphas}\0alpha`);
  expect(as(repo, 'beta', 'commit', '-m', 'beta').unconfirmed).toEqual(['generated.txt']);
  expect(repo.git('status', '--porcelain')).toBe('?? generated.txt\n?? other.txt\n');
});

test('an undo brings back the line that format 1 kept beneath another', () => {
  const repo = upgradedRepo();
  as(repo, 'beta', 'undo');
  expect(repo.shares()['shared.txt']).toBe('alpha +2 -2');
});

test('a call that only reads changes nothing', () => {
  const repo = upgradedRepo();
  expect(repo.json(['diff', '--by=beta']).files.map(({ path }) => path)).toContain('shared.txt');
  expect(existsSync(repo.path('.git/pair/journal-2'))).toBe(false);
});

test('several processes migrate at once', async () => {
  const repo = upgradedRepo();
  repo.write({ '.pair/.gitignore': '*\n' });
  const runs = await Promise.all([1, 2, 3, 4].map(() => repo.start(['who', 'new.txt']).done));
  expect(runs.map(({ stdout }) => stdout.split('\n')[0])).toEqual(
    Array(4).fill('new.txt (added): alpha +1 -0'),
  );
  expect(readdirSync(repo.path('.git/pair')).filter((name) => name.startsWith('journal'))).toEqual([
    'journal',
    'journal-2',
  ]);
});

test("a server of 0.2.0 beside it harms nothing, and its agent's edits keep their author", async () => {
  const repo = upgradedRepo();
  await repo.edit('gamma', { 'other.txt': 'gamma\n' });
  const before = repo.shares();
  for (const name of ['index', 'objects']) rmSync(repo.path(`${OLD}/${name}`), { recursive: true });
  const version = {
    path: 'late.txt',
    number: 1,
    author: 'beta',
    evidence: 'observed',
    content: idOf('late\n'),
  };
  repo.write({ 'late.txt': 'late\n' });
  repo.write({
    [`${OLD}/versions/${idOf('late.txt')}`]: `${JSON.stringify({ ...version, time: Date.now() + 50 })}\n`,
  });
  await repo.shell('nobody', () => {});
  expect(repo.shares()).toEqual({ ...before, 'late.txt': 'beta +1 -0' });
  expect(as(repo, 'alpha', 'commit', '-m', 'alpha').files).toHaveLength(4);
});

test('a newer format is refused, and left alone', async () => {
  const repo = journalRepo();
  await repo.edit('alpha', { 'a.txt': 'alpha\n' });
  const index = '.git/pair/journal-2/index';
  appendFileSync(repo.path(index), 'header\t\t{"format":3}\r\n');
  const before = repo.read(index);
  expect(repo.pair(['commit', '-m', 'x', '--agent=alpha']).stderr).toContain('has format 3');
  expect(repo.read(index)).toBe(before);
});
