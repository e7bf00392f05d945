import { chmodSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readJournal } from '../../src/core/journal/journal';
import { bytesWith, lineRunsOf, madeBy } from '../../src/core/journal/queries';
import { whoseLinesAreIn } from '../../src/core/journal/staged';
import { bytesOf, recentLosses, versionsOf } from '../../src/core/journal/versions';
import { whoseLinesWouldGo } from '../../src/core/recording/next-sheet';
import { recordChanges } from '../../src/core/recording/record';
import { journalRepo, lossesOf, sharedFile, TEN_LINES } from '../support/journal';

const BOTH = { 'a.txt': 'alpha +1 -1, beta +1 -1' };

describe('recording', () => {
  test('knows the author of each line, and every version', async () => {
    const repo = await sharedFile();
    await repo.replace('beta', 'a.txt', 'line 8\n', '');
    const journal = readJournal(repo.scope.repo);
    expect(lineRunsOf(journal, 'a.txt')).toMatchObject([
      { author: 'alpha', line: 2, added: 1, removed: 1 },
      { author: 'beta', line: 3, added: 1, removed: 1 },
      { author: 'beta', line: 8, added: 0, removed: 1 },
    ]);
    const anns = TEN_LINES.replace('line 2', 'alpha 2');
    expect(String(bytesWith(journal, 'a.txt', madeBy(['alpha'])))).toBe(anns);
    expect(String(bytesWith(journal, 'a.txt', madeBy([])))).toBe(TEN_LINES);
    const versions = versionsOf(journal, 'a.txt');
    expect(versions.map(({ author }) => author)).toEqual(['beta', 'beta', 'alpha']);
    expect(String(bytesOf(journal, versions[2]))).toBe(anns);
  });

  test('reports whose lines a change took, before and after', async () => {
    const repo = await sharedFile();
    const journal = readJournal(repo.scope.repo);
    const over = repo.read('a.txt').replace('alpha 2', 'beta 2');
    const replaced = { author: 'alpha', lines: 1, kind: 'replaced' };
    expect(whoseLinesWouldGo(journal, 'a.txt', Buffer.from(over), 'beta')).toEqual([replaced]);
    expect(whoseLinesWouldGo(journal, 'a.txt', Buffer.from(over), 'alpha')).toEqual([]);
    expect(whoseLinesWouldGo(journal, 'a.txt', undefined)).toHaveLength(2);
    expect(lossesOf(await repo.edit('beta', { 'a.txt': over }))).toMatchObject([replaced]);

    const { changes } = await repo.shell('gamma', () => repo.git('restore', 'a.txt'));
    expect(lossesOf(changes)).toMatchObject([{ author: 'beta', lines: 2, kind: 'discarded' }]);
    expect(recentLosses(journal).map(({ author }) => author)).toEqual(['gamma', 'beta']);
    expect(repo.shares()).toEqual({});
  });

  test('a change found before a call has no author, and its loss is reported', async () => {
    const repo = journalRepo();
    repo.write({ 'a.txt': `${TEN_LINES}mine\n` });
    const { changes } = await repo.shell('alpha', () => repo.git('restore', 'a.txt'));
    expect(lossesOf(changes)).toEqual([{ path: 'a.txt', lines: 1, kind: 'discarded' }]);
  });

  test('sees writes of the same size in quick succession', async () => {
    const repo = journalRepo();
    for (let round = 0; round < 30; round++) {
      const changes = await repo.edit('alpha', { 'a.txt': `${round % 10}\n` });
      expect(changes).toHaveLength(1);
    }
  });

  test('a repeat edit runs no git', async () => {
    const repo = await sharedFile();
    repo.write({ '.git/config': 'git cannot read this' });
    await repo.replace('alpha', 'a.txt', 'line 9', 'alpha 9');
    expect(repo.shares()).toEqual({ 'a.txt': 'alpha +2 -2, beta +1 -1' });
  });

  test('leaves out ignored files and nested repositories', async () => {
    const repo = journalRepo({ '.gitignore': '*.log\n' });
    repo.git('init', '-q', 'inner');
    await repo.edit('alpha', { 'x.log': 'x\n', 'inner/y': 'y\n', 'z.tmp': 'z\n', ':[z]': 'z\n' });
    expect(Object.keys(repo.shares())).toEqual(['z.tmp', ':[z]']);
    await repo.shell('alpha', () => repo.write({ '.gitignore': '*.tmp\n' }));
    expect(Object.keys(repo.shares()).sort()).toEqual(['.gitignore', ':[z]', 'x.log']);
  });

  test('finds the files of a named folder that was deleted', async () => {
    const repo = journalRepo({ 'src/a': 'a\n', 'src/deep/b': 'b\n' });
    await repo.edit('alpha', { 'src/new': 'new\n' });
    rmSync(repo.path('src'), { recursive: true });
    const attribute = () => ({ author: 'beta', evidence: 'observed' });
    const { changes } = await recordChanges(repo.scope, { paths: ['src'], attribute });
    expect(lossesOf(changes)).toMatchObject([{ path: 'src/new', author: 'alpha' }]);
    expect(repo.shares()).toEqual({ 'src/a': 'beta +0 -1', 'src/deep/b': 'beta +0 -1' });
  });

  test('a renamed file keeps its authors', async () => {
    const repo = await sharedFile();
    const move = () => renameSync(repo.path('a.txt'), repo.path('b.txt'));
    expect(lossesOf((await repo.shell('gamma', move)).changes)).toEqual([]);
    expect(repo.shares()).toEqual({
      'a.txt': 'gamma +0 -10',
      'b.txt': 'alpha +1 -0, beta +1 -0, gamma +8 -0',
    });
  });

  test('binaries, links and modes have one owner each', async () => {
    const repo = journalRepo({ 'a.bin': '\0a', 'run.sh': 'run\n' });
    await repo.shell('alpha', () => {
      repo.write({ 'a.bin': '\0b' });
      chmodSync(repo.path('run.sh'), 0o755);
      symlinkSync('run.sh', repo.path('link'));
    });
    expect(Object.values(repo.shares())).toEqual(Array(3).fill('alpha +0 -0'));
    expect(lossesOf(await repo.edit('beta', { 'a.bin': '\0c', 'run.sh': 'go\n' }))).toEqual([
      { path: 'a.bin', author: 'alpha', lines: 0, kind: 'replaced' },
    ]);
  });

  test('lock files and generated files cause no loss', async () => {
    const repo = journalRepo({ '.gitattributes': '*.pb linguist-generated\n' });
    repo.write({ '.pair/config.json': '{"generated": ["gen/"]}' });
    const all = (text) => ({ 'yarn.lock': text, 'a.pb': text, 'src/gen/a.ts': text });
    await repo.edit('alpha', all('alpha\n'));
    expect(lossesOf(await repo.edit('beta', all('beta\n')))).toEqual([]);
    const summaries = readJournal(repo.scope.repo).summaries();
    expect(summaries.map(({ isGenerated }) => isGenerated)).toEqual([true, true, true]);
  });

  test('tells whose lines are staged', async () => {
    const repo = journalRepo();
    await repo.replace('alpha', 'a.txt', 'line 2', 'alpha 2');
    const authorsIn = async (place) => {
      const found = await whoseLinesAreIn(readJournal(repo.scope.repo), ['a.txt'], place);
      return found.get('a.txt')?.map(({ author }) => author);
    };
    expect(await authorsIn('index')).toBeUndefined();
    repo.git('add', 'a.txt');
    await repo.replace('beta', 'a.txt', 'line 3', 'beta 3');
    expect(await authorsIn('index')).toEqual(['alpha']);
    expect(await authorsIn('worktree')).toEqual(['alpha', 'beta']);
  });
});

describe('plain git', () => {
  test('a commit of everything is no loss', async () => {
    const repo = await sharedFile();
    const { changes, hasHeadMoved } = await repo.shell('gamma', () =>
      repo.git('commit', '-qam', 'x'),
    );
    expect([lossesOf(changes), hasHeadMoved, repo.shares()]).toEqual([[], true, {}]);
  });

  test('nor is a commit followed by a switch of branch', async () => {
    const repo = await sharedFile();
    const { changes } = await repo.shell('gamma', () => {
      repo.git('switch', '-qc', 'side');
      repo.git('commit', '-qam', 'x');
      repo.git('switch', '-q', 'main');
      repo.git('commit', '-q', '--allow-empty', '-m', 'y');
    });
    expect(lossesOf(changes)).toEqual([]);
  });

  test('authors come back after a soft reset', async () => {
    const repo = await sharedFile();
    await repo.shell('gamma', () => repo.git('commit', '-qam', 'x'));
    await repo.shell('gamma', () => repo.git('reset', '-q', '--soft', 'HEAD~'));
    expect(repo.shares()).toEqual(BOTH);
  });

  test('authors come back from a stash, also onto a new HEAD', async () => {
    const repo = await sharedFile();
    await repo.shell('gamma', () => repo.git('stash', '-q'));
    await repo.shell('gamma', () => repo.git('stash', 'apply', '-q'));
    expect(repo.shares()).toEqual(BOTH);
    await repo.shell('gamma', () => repo.git('restore', '.'));
    await repo.shell('gamma', () => repo.commit({ 'a.txt': `${TEN_LINES}upstream\n` }));
    await repo.shell('gamma', () => repo.git('stash', 'pop', '-q'));
    expect(repo.shares()).toEqual(BOTH);
  });

  test('authors last through a rebase with autostash, and packed refs', async () => {
    const repo = journalRepo();
    repo.git('switch', '-qc', 'side');
    repo.commit({ 'a.txt': TEN_LINES.replace('line 9', 'upstream') });
    repo.git('switch', '-q', 'main');
    await repo.replace('alpha', 'a.txt', 'line 2', 'alpha 2');
    await repo.replace('beta', 'a.txt', 'line 3', 'beta 3');
    const { changes } = await repo.shell('gamma', () => {
      repo.git('rebase', '-q', '--autostash', 'side');
      repo.git('pack-refs', '--all');
    });
    expect([lossesOf(changes), repo.shares()]).toEqual([[], BOTH]);
  });

  test('a hard reset to another commit is a loss', async () => {
    const repo = journalRepo();
    repo.commit({ 'a.txt': `${TEN_LINES}more\n` });
    await repo.replace('alpha', 'a.txt', 'line 2', 'alpha 2');
    const { changes } = await repo.shell('gamma', () => repo.git('reset', '-q', '--hard', 'HEAD~'));
    expect(lossesOf(changes)).toMatchObject([{ author: 'alpha', lines: 1 }]);
  });
});

test('with many changed files, a move of HEAD rebases those that it changes, and only those', async () => {
  const paths = Array.from({ length: 40 }, (_, at) => `f${at}.txt`);
  const holding = (text) => Object.fromEntries(paths.map((path) => [path, text]));
  const repo = journalRepo({ ...holding('one\n'), 'clean.txt': 'one\n' });
  await recordChanges(repo.scope, { paths: ['clean.txt'] });
  await repo.edit('alpha', holding('one\ntwo\n'));
  repo.write({ 'clean.txt': 'one\ncommitted\n' });
  repo.git('commit', '-qm', 'some', 'f0.txt', 'clean.txt');
  await recordChanges(repo.scope, { paths: [] });
  expect(Object.keys(repo.shares()).sort()).toEqual(paths.slice(1).sort());

  await repo.edit('beta', { 'clean.txt': 'one\ncommitted\nbob\n', 'f1.txt': 'one\ntwo\nbob\n' });
  expect(repo.shares()).toMatchObject({
    'clean.txt': 'beta +1 -0',
    'f1.txt': 'alpha +1 -0, beta +1 -0',
  });
  repo.git('reset', '-q', 'HEAD~');
  await recordChanges(repo.scope);
  expect(repo.shares()).toMatchObject({ 'f0.txt': 'alpha +1 -0', 'f2.txt': 'alpha +1 -0' });
});

test.runIf(process.platform === 'linux')(
  'a name that is not UTF-8 is named, and no deletion',
  async () => {
    const repo = journalRepo();
    const file = Buffer.from(repo.path('caf\xe9.txt'), 'latin1');
    writeFileSync(file, 'one\n');
    repo.commit({});
    await repo.shell('alpha', () => writeFileSync(file, 'two\n'));
    expect(repo.shares()).toEqual({});
    expect(repo.scope.warnings).toEqual([expect.stringContaining('the name is not UTF-8')]);
  },
);
