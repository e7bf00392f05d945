import { describe, expect, onTestFinished, test } from 'vitest';
import { JOURNAL_LIMITS } from '../../src/core/journal/records';
import { recordChanges } from '../../src/core/recording/record';
import { twoAgents } from '../support/guarded';
import { journalRepo } from '../support/journal';

const filesIn = (folder, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}${at}.txt`, 'x\n']));

describe('a folder that a tool installed and git does not ignore', () => {
  const INSTALL =
    'sh -c "$(echo \'mkdir -p node_modules/a lib/__pycache__; echo 1 | tee node_modules/a/i.js lib/__pycache__/m.pyc lib/m.py\')"';

  test('is in nobody’s commit, and anyone may delete it', async () => {
    const { scratch, a, b } = await twoAgents();
    expect((await b.shell(INSTALL)).status).toBe(0);
    expect((await a.shell('rm -r lib/__pycache__')).verdict).toBe('allow');
    expect((await a.shell('rm lib/m.py')).verdict).toBe('refuse');
    expect((await b.edit('node_modules/a/i.js', '1', '2')).verdict).toBe('allow');
    expect(scratch.pair(['who', 'node_modules/a/i.js']).stdout).toContain('a tool installed it');

    expect((await b.shell('pair commit -m install')).status).toBe(0);
    expect(scratch.git('show', '--name-only', '--format=')).toBe('lib/m.py\n');
  });

  test('is recorded like any other once HEAD has it', async () => {
    const repo = journalRepo({ 'action/node_modules/a/i.js': '1\n' });
    await repo.shell('alpha', () =>
      repo.write({ 'action/node_modules/b/i.js': '1\n', 'node_modules/b/i.js': '1\n' }),
    );
    expect(repo.shares()).toEqual({ 'action/node_modules/b/i.js': 'alpha +1 -0' });
  });
});

describe('more changed files than the journal takes', () => {
  function limitedRepo() {
    const usual = { ...JOURNAL_LIMITS };
    Object.assign(JOURNAL_LIMITS, { changedFiles: 20, alwaysRecorded: 3 });
    onTestFinished(() => void Object.assign(JOURNAL_LIMITS, usual));
    return journalRepo();
  }

  test.each([
    ['data/raw/', { ...filesIn('data/raw/a/', 15), ...filesIn('data/raw/b/', 15) }],
    ['.', filesIn('', 30)],
  ])('those in %s are left out and named, and other work is kept', async (folder, flood) => {
    const repo = limitedRepo();
    await repo.shell('alpha', () => repo.write({ ...flood, ...filesIn('data/notes/', 2) }));
    expect(Object.keys(repo.shares()).sort()).toEqual(['data/notes/0.txt', 'data/notes/1.txt']);
    expect(repo.scope.warnings).toEqual([expect.stringContaining(`30 files in ${folder}.`)]);
  });

  test('a full journal still follows its files and takes a few more', async () => {
    const repo = limitedRepo();
    await repo.shell('alpha', () => repo.write(filesIn('old/', 20)));
    const changes = { ...filesIn('new/', 3), ...filesIn('flood/', 4), 'old/0.txt': 'y\n' };
    await repo.shell('beta', () => repo.write(changes));
    const betas = Object.entries(repo.shares()).filter(([, shares]) => shares.includes('beta'));
    expect(betas.map(([path]) => path).sort()).toEqual([
      ...Object.keys(filesIn('new/', 3)),
      'old/0.txt',
    ]);
  });
});

// Vitest fails the run on a rejection that nothing handles, as it would end a server.
test('git may fail while many changed files are compared with a new HEAD', async () => {
  const repo = journalRepo();
  await repo.shell('alpha', () => repo.write(filesIn('new/', 40)));
  repo.git('commit', '-q', '--allow-empty', '-m', 'moves HEAD');
  repo.write({ '.git/index': 'damaged' });
  await expect(recordChanges(repo.scope)).rejects.toThrow(/^git failed: .*index/);
});
