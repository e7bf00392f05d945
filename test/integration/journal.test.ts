import { chmodSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { whoseLinesWouldGo } from '../../src/core/journal/foresee';
import { readJournal } from '../../src/core/journal/journal';
import { bytesWith, lineRunsOf, recentLosses } from '../../src/core/journal/queries';
import { recordChanges } from '../../src/core/journal/record';
import { whoseLinesAreIn } from '../../src/core/journal/staged';
import { bytesOf, versionsOf } from '../../src/core/journal/versions';
import { journalRepo, lossesOf, sharedFile, TEN_LINES } from '../support/journal';

const BOTH = { 'a.txt': 'ann +1 -1, bob +1 -1' };

describe('recording', () => {
  test('knows the author of each line, and every version', async () => {
    const repo = await sharedFile();
    await repo.replace('bob', 'a.txt', 'line 8\n', '');
    const journal = readJournal(repo.scope.repo);
    expect(lineRunsOf(journal, 'a.txt')).toMatchObject([
      { author: 'ann', line: 2, added: 1, removed: 1 },
      { author: 'bob', line: 3, added: 1, removed: 1 },
      { author: 'bob', line: 8, added: 0, removed: 1 },
    ]);
    const anns = TEN_LINES.replace('line 2', 'ann 2');
    expect(String(bytesWith(journal, 'a.txt', ['ann']))).toBe(anns);
    expect(String(bytesWith(journal, 'a.txt', []))).toBe(TEN_LINES);
    const versions = versionsOf(journal, 'a.txt');
    expect(versions.map(({ author }) => author)).toEqual(['bob', 'bob', 'ann']);
    expect(String(bytesOf(journal, versions[2]))).toBe(anns);
  });

  test('reports whose lines a change took, before and after', async () => {
    const repo = await sharedFile();
    const journal = readJournal(repo.scope.repo);
    const over = repo.read('a.txt').replace('ann 2', 'bob 2');
    const replaced = { author: 'ann', lines: 1, kind: 'replaced' };
    expect(whoseLinesWouldGo(journal, 'a.txt', Buffer.from(over), 'bob')).toEqual([replaced]);
    expect(whoseLinesWouldGo(journal, 'a.txt', Buffer.from(over), 'ann')).toEqual([]);
    expect(whoseLinesWouldGo(journal, 'a.txt', undefined)).toHaveLength(2);
    expect(lossesOf(await repo.edit('bob', { 'a.txt': over }))).toMatchObject([replaced]);

    const { changes } = await repo.shell('cy', () => repo.git('restore', 'a.txt'));
    expect(lossesOf(changes)).toMatchObject([{ author: 'bob', lines: 2, kind: 'discarded' }]);
    expect(recentLosses(journal).map(({ author }) => author)).toEqual(['cy', 'bob']);
    expect(repo.shares()).toEqual({});
  });

  test('a change found before a call has no author, and its loss is reported', async () => {
    const repo = journalRepo();
    repo.write({ 'a.txt': `${TEN_LINES}mine\n` });
    const { changes } = await repo.shell('ann', () => repo.git('restore', 'a.txt'));
    expect(lossesOf(changes)).toEqual([{ path: 'a.txt', lines: 1, kind: 'discarded' }]);
  });

  test('sees writes of the same size in quick succession', async () => {
    const repo = journalRepo();
    for (let round = 0; round < 30; round++) {
      const changes = await repo.edit('ann', { 'a.txt': `${round % 10}\n` });
      expect(changes).toHaveLength(1);
    }
  });

  test('a repeat edit runs no git', async () => {
    const repo = await sharedFile();
    repo.write({ '.git/config': 'git cannot read this' });
    await repo.replace('ann', 'a.txt', 'line 9', 'ann 9');
    expect(repo.shares()).toEqual({ 'a.txt': 'ann +2 -2, bob +1 -1' });
  });

  test('leaves out ignored files and nested repositories', async () => {
    const repo = journalRepo({ '.gitignore': '*.log\n' });
    repo.git('init', '-q', 'inner');
    await repo.edit('ann', { 'x.log': 'x\n', 'inner/y': 'y\n', 'z.tmp': 'z\n', ':[z]': 'z\n' });
    expect(Object.keys(repo.shares())).toEqual(['z.tmp', ':[z]']);
    await repo.shell('ann', () => repo.write({ '.gitignore': '*.tmp\n' }));
    expect(Object.keys(repo.shares()).sort()).toEqual(['.gitignore', ':[z]', 'x.log']);
  });

  test('finds the files of a named folder that was deleted', async () => {
    const repo = journalRepo({ 'src/a': 'a\n', 'src/deep/b': 'b\n' });
    await repo.edit('ann', { 'src/new': 'new\n' });
    rmSync(repo.path('src'), { recursive: true });
    const attribute = () => ({ author: 'bob', evidence: 'observed' });
    const { changes } = await recordChanges(repo.scope, { paths: ['src'], attribute });
    expect(lossesOf(changes)).toMatchObject([{ path: 'src/new', author: 'ann' }]);
    expect(repo.shares()).toEqual({ 'src/a': 'bob +0 -1', 'src/deep/b': 'bob +0 -1' });
  });

  test('a renamed file keeps its authors', async () => {
    const repo = await sharedFile();
    const move = () => renameSync(repo.path('a.txt'), repo.path('b.txt'));
    expect(lossesOf((await repo.shell('cy', move)).changes)).toEqual([]);
    expect(repo.shares()).toEqual({
      'a.txt': 'cy +0 -10',
      'b.txt': 'ann +1 -0, bob +1 -0, cy +8 -0',
    });
  });

  test('binaries, links and modes have one owner each', async () => {
    const repo = journalRepo({ 'a.bin': '\0a', 'run.sh': 'run\n' });
    await repo.shell('ann', () => {
      repo.write({ 'a.bin': '\0b' });
      chmodSync(repo.path('run.sh'), 0o755);
      symlinkSync('run.sh', repo.path('link'));
    });
    expect(Object.values(repo.shares())).toEqual(Array(3).fill('ann +0 -0'));
    expect(lossesOf(await repo.edit('bob', { 'a.bin': '\0c', 'run.sh': 'go\n' }))).toEqual([
      { path: 'a.bin', author: 'ann', lines: 0, kind: 'replaced' },
    ]);
  });

  test('lock files and generated files cause no loss', async () => {
    const repo = journalRepo({ '.gitattributes': '*.pb linguist-generated\n' });
    repo.write({ '.pair/config.json': '{"generated": ["gen/"]}' });
    const all = (text) => ({ 'yarn.lock': text, 'a.pb': text, 'src/gen/a.ts': text });
    await repo.edit('ann', all('ann\n'));
    expect(lossesOf(await repo.edit('bob', all('bob\n')))).toEqual([]);
    const summaries = readJournal(repo.scope.repo).summaries();
    expect(summaries.map(({ isGenerated }) => isGenerated)).toEqual([true, true, true]);
  });

  test('tells whose lines are staged', async () => {
    const repo = journalRepo();
    await repo.replace('ann', 'a.txt', 'line 2', 'ann 2');
    const authorsIn = async (place) => {
      const found = await whoseLinesAreIn(readJournal(repo.scope.repo), ['a.txt'], place);
      return found.get('a.txt')?.map(({ author }) => author);
    };
    expect(await authorsIn('index')).toBeUndefined();
    repo.git('add', 'a.txt');
    await repo.replace('bob', 'a.txt', 'line 3', 'bob 3');
    expect(await authorsIn('index')).toEqual(['ann']);
    expect(await authorsIn('worktree')).toEqual(['ann', 'bob']);
  });
});

describe('plain git', () => {
  test('a commit of everything is no loss', async () => {
    const repo = await sharedFile();
    const { changes, hasHeadMoved } = await repo.shell('cy', () => repo.git('commit', '-qam', 'x'));
    expect([lossesOf(changes), hasHeadMoved, repo.shares()]).toEqual([[], true, {}]);
  });

  test('nor is a commit followed by a switch of branch', async () => {
    const repo = await sharedFile();
    const { changes } = await repo.shell('cy', () => {
      repo.git('switch', '-qc', 'side');
      repo.git('commit', '-qam', 'x');
      repo.git('switch', '-q', 'main');
      repo.git('commit', '-q', '--allow-empty', '-m', 'y');
    });
    expect(lossesOf(changes)).toEqual([]);
  });

  test('authors come back after a soft reset', async () => {
    const repo = await sharedFile();
    await repo.shell('cy', () => repo.git('commit', '-qam', 'x'));
    await repo.shell('cy', () => repo.git('reset', '-q', '--soft', 'HEAD~'));
    expect(repo.shares()).toEqual(BOTH);
  });

  test('authors come back from a stash, also onto a new HEAD', async () => {
    const repo = await sharedFile();
    await repo.shell('cy', () => repo.git('stash', '-q'));
    await repo.shell('cy', () => repo.git('stash', 'apply', '-q'));
    expect(repo.shares()).toEqual(BOTH);
    await repo.shell('cy', () => repo.git('restore', '.'));
    await repo.shell('cy', () => repo.commit({ 'a.txt': `${TEN_LINES}upstream\n` }));
    await repo.shell('cy', () => repo.git('stash', 'pop', '-q'));
    expect(repo.shares()).toEqual(BOTH);
  });

  test('authors last through a rebase with autostash, and packed refs', async () => {
    const repo = journalRepo();
    repo.git('switch', '-qc', 'side');
    repo.commit({ 'a.txt': TEN_LINES.replace('line 9', 'upstream') });
    repo.git('switch', '-q', 'main');
    await repo.replace('ann', 'a.txt', 'line 2', 'ann 2');
    await repo.replace('bob', 'a.txt', 'line 3', 'bob 3');
    const { changes } = await repo.shell('cy', () => {
      repo.git('rebase', '-q', '--autostash', 'side');
      repo.git('pack-refs', '--all');
    });
    expect([lossesOf(changes), repo.shares()]).toEqual([[], BOTH]);
  });

  test('a hard reset to another commit is a loss', async () => {
    const repo = journalRepo();
    repo.commit({ 'a.txt': `${TEN_LINES}more\n` });
    await repo.replace('ann', 'a.txt', 'line 2', 'ann 2');
    const { changes } = await repo.shell('cy', () => repo.git('reset', '-q', '--hard', 'HEAD~'));
    expect(lossesOf(changes)).toMatchObject([{ author: 'ann', lines: 1 }]);
  });
});

test('with many changed files, a move of HEAD rebases those that it changes, and only those', async () => {
  const paths = Array.from({ length: 40 }, (_, at) => `f${at}.txt`);
  const holding = (text) => Object.fromEntries(paths.map((path) => [path, text]));
  const repo = journalRepo({ ...holding('one\n'), 'clean.txt': 'one\n' });
  await recordChanges(repo.scope, { paths: ['clean.txt'] });
  await repo.edit('ann', holding('one\ntwo\n'));
  repo.write({ 'clean.txt': 'one\ncommitted\n' });
  repo.git('commit', '-qm', 'some', 'f0.txt', 'clean.txt');
  await recordChanges(repo.scope, { paths: [] });
  expect(Object.keys(repo.shares()).sort()).toEqual(paths.slice(1).sort());

  await repo.edit('bob', { 'clean.txt': 'one\ncommitted\nbob\n', 'f1.txt': 'one\ntwo\nbob\n' });
  expect(repo.shares()).toMatchObject({
    'clean.txt': 'bob +1 -0',
    'f1.txt': 'ann +1 -0, bob +1 -0',
  });
  repo.git('reset', '-q', 'HEAD~');
  await recordChanges(repo.scope);
  expect(repo.shares()).toMatchObject({ 'f0.txt': 'ann +1 -0', 'f2.txt': 'ann +1 -0' });
});
