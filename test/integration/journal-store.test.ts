import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/core/base/format';
import { findDamage } from '../../src/core/journal/damage';
import { journalFolder, readJournal } from '../../src/core/journal/journal';
import { bytesOf, versionsOf } from '../../src/core/journal/versions';
import { prune } from '../../src/core/recording/prune';
import { recordChanges } from '../../src/core/recording/record';
import { listObjects } from '../../src/core/store/objects';
import { rowFileFor } from '../../src/core/store/rows';
import { lockFile } from '../bench/inputs.mjs';
import { sourceFiles } from '../bench/measure.mjs';
import { journalRepo, lossesOf, sharedFile } from '../support/journal';

const later = (repo, by) => ({ ...repo.scope, now: () => Date.now() + by });
const stored = (repo, ...parts) => join(journalFolder(repo.scope.repo), ...parts);
const numbersOf = (repo, path) =>
  versionsOf(readJournal(repo.scope.repo), path).map(({ number }) => number);

test('recorders in many processes lose nothing, and record each change once', async () => {
  const repo = journalRepo();
  const agents = ['a', 'b', 'c', 'd', 'e', 'f'];
  const claims = agents.map((agent) => ({ agent, paths: [agent], ts: new Date().toISOString() }));
  repo.write({ '.pair/claims.json': JSON.stringify({ claims }) });
  repo.write(Object.fromEntries(agents.map((agent) => [agent, `${agent}\n`])));
  const runs = [...agents, '.', '.'].map((path) => repo.start(['who', path]).done);
  expect((await Promise.all(runs)).map(({ stderr }) => stderr).join('')).toBe('');
  expect(repo.shares()).toEqual(Object.fromEntries(agents.map((name) => [name, `${name} +1 -0`])));
  expect(agents.flatMap((path) => numbersOf(repo, path))).toEqual(agents.map(() => 1));
});

test('the index does not grow with the number of edits, and survives a torn row', async () => {
  const repo = await sharedFile();
  for (let round = 0; round < 150; round++) await repo.edit('gamma', { 'b.txt': `${round}\n` });
  expect(statSync(stored(repo, 'index')).size).toBeLessThan(30_000);
  appendFileSync(stored(repo, 'index'), '"a.txt"\t{"shares":[]}\t{"basis":{}');
  await repo.edit('gamma', { 'b.txt': 'last\n' });
  expect(repo.shares()).toEqual({ 'a.txt': 'alpha +1 -1, beta +1 -1', 'b.txt': 'gamma +1 -0' });
});

test('emptied objects cost the authors, and never give a wrong commit', async () => {
  const repo = await sharedFile();
  for (const name of readdirSync(stored(repo, 'objects'))) {
    truncateSync(stored(repo, 'objects', name));
  }
  expect(repo.pair(['--agent', 'alpha', 'commit', '-m', 'x']).stderr).toContain('is unknown');
  await repo.replace('alpha', 'a.txt', 'line 9', 'alpha 9');
  expect(repo.shares()).toEqual({ 'a.txt': '? +2 -2, alpha +1 -1' });
});

test('age drops old versions, but never what is still uncommitted', async () => {
  const repo = await sharedFile();
  await repo.edit('alpha', { 'gone.bin': '\0gone' });
  await repo.shell('beta', () => repo.git('clean', '-fq'));
  await prune(later(repo, 31 * DAY));
  expect(numbersOf(repo, 'gone.bin')).toEqual([2, 1]);

  await prune(later(repo, 32 * DAY));
  expect([numbersOf(repo, 'gone.bin'), numbersOf(repo, 'a.txt')]).toEqual([[], [2]]);
  expect(listObjects(stored(repo)).size).toBe(2);
  const journal = readJournal(repo.scope.repo);
  expect(String(bytesOf(journal, journal.entry('a.txt')))).toBe(repo.read('a.txt'));
});

test('one recording with the clock a month ahead prunes nothing', async () => {
  const repo = await sharedFile();
  await repo.shell('beta', () => repo.git('restore', '.'));
  repo.write({ 'b.txt': 'new\n' });
  await recordChanges(later(repo, 35 * DAY));
  await repo.edit('beta', { 'b.txt': 'newer\n' });
  expect(numbersOf(repo, 'a.txt')).toEqual([3, 2, 1]);
});

test('pair doctor names a damaged journal', async () => {
  const repo = await sharedFile();
  const aboutJournal = () =>
    JSON.parse(repo.pair(['doctor', '--json']).stdout).findings.filter(
      ({ subject }) => subject === 'Journal',
    );
  expect(aboutJournal()).toEqual([]);
  truncateSync(
    stored(repo, 'objects', rowFileFor(readJournal(repo.scope.repo).entry('a.txt').sheet)),
  );
  appendFileSync(stored(repo, 'index'), 'rubbish\n');
  expect(aboutJournal().map(({ message }) => message)).toEqual([
    expect.stringContaining('1 damaged row'),
    expect.stringContaining('is damaged for a.txt'),
  ]);
});

test('size drops ordinary versions before lost work', async () => {
  const repo = journalRepo();
  const image = (name) => ({ 'a.bin': `\0${name}`.padEnd(100_000) });
  await repo.edit('alpha', image('lost'));
  for (const name of ['1', '2', '3', '4', '5']) await repo.edit('beta', image(name));
  await prune(later(repo, HOUR), 450_000);
  expect(numbersOf(repo, 'a.bin')).toEqual([6, 5, 2, 1]);
  repo.pair(['restore', 'a.bin', '--version=1']);
  expect(repo.read('a.bin')).toContain('lost');
});

test('5,000 changed files and a minified one are recorded, and their loss reported', async () => {
  const repo = journalRepo();
  const files = { ...sourceFiles(5000), 'min.js': 'f(a,b);'.repeat(300_000) };
  const { changes } = await repo.shell('alpha', () => repo.write(files));
  expect(changes).toHaveLength(5001);
  expect((await recordChanges(repo.scope)).changes).toEqual([]);
  const cleaned = await repo.shell('beta', () => repo.git('clean', '-fdq'));
  expect(lossesOf(cleaned.changes)).toHaveLength(5001);
  expect(repo.pair(['restore', 'min.js', 'src/part7']).stdout).toContain('Restored 101 files');
});

const contentsOf = (repo, path) => {
  const journal = readJournal(repo.scope.repo);
  return versionsOf(journal, path).map((version) => bytesOf(journal, version)?.toString());
};
const bytesIn = (folder) =>
  readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

test("a long text's versions share their pieces, and pruning keeps those in use", async () => {
  const texts = [0, 1, 2, 3].map((round) => lockFile(20_000, round));
  const repo = journalRepo();
  for (const text of texts) await repo.edit('alpha', { 'package-lock.json': text });
  const before = bytesIn(stored(repo, 'objects'));
  expect(before).toBeLessThan(texts[0].length);
  await prune(later(repo, HOUR));
  expect(contentsOf(repo, 'package-lock.json')).toEqual(texts.toReversed());

  repo.commit({});
  await repo.edit('alpha', { 'package-lock.json': texts[1] });
  for (const days of [31, 32]) await prune(later(repo, days * DAY));
  expect(contentsOf(repo, 'package-lock.json')).toEqual([texts[1]]);
  expect(bytesIn(stored(repo, 'objects'))).toBeLessThan(before);
  expect(findDamage(repo.scope.repo)).toEqual([]);
});

test('a piece that was cut short is never read as content, and is stored again', async () => {
  const repo = journalRepo();
  const texts = [0, 1].map((round) => lockFile(20_000, round));
  await repo.edit('alpha', { 'package-lock.json': texts[0] });
  for (const name of readdirSync(stored(repo, 'objects')).filter((each) => each.endsWith('.gz'))) {
    truncateSync(stored(repo, 'objects', name), 100);
  }
  expect(contentsOf(repo, 'package-lock.json')).toEqual([undefined]);
  await repo.edit('alpha', { 'package-lock.json': texts[1] });
  expect(contentsOf(repo, 'package-lock.json')[0]).toBe(texts[1]);
});

test('a torn row hides no earlier row, and spoils no later one', async () => {
  const repo = await sharedFile();
  const before = contentsOf(repo, 'a.txt');
  for (const folder of ['objects', 'versions']) {
    for (const name of readdirSync(stored(repo, folder))) {
      const path = stored(repo, folder, name);
      appendFileSync(
        path,
        `${readFileSync(path, 'utf8').split('\n')[0].slice(0, -9)}\n`.repeat(2).trim(),
      );
    }
  }
  await repo.replace('alpha', 'a.txt', 'line 9', 'alpha 9');
  await prune(later(repo, HOUR));
  expect(contentsOf(repo, 'a.txt')).toEqual([repo.read('a.txt'), ...before]);
});

test('pruning one file leaves the others that share its rows', async () => {
  const repo = journalRepo();
  const names = Array.from({ length: 2000 }, (_, at) => `é ${at}.txt`);
  const fileOf = (name) => rowFileFor(JSON.stringify(name));
  const [gone, kept] = names.filter((name) => fileOf(name) === fileOf(names[0]));
  await repo.edit('alpha', { [gone]: 'gone\n', [kept]: 'kept\n' });
  await repo.shell('alpha', () => rmSync(repo.path(gone)));
  for (const days of [31, 32]) await prune(later(repo, days * DAY));
  expect([contentsOf(repo, gone), contentsOf(repo, kept)]).toEqual([[], ['kept\n']]);
});
