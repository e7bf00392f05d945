import { renameSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importFolder } from '../../src/core/memory/import';
import { getEntry, listEntries, resolveLinks } from '../../src/core/memory/read';
import { editEntry } from '../../src/core/memory/write';
import { memoryRepo } from '../support/memory';

const VAULT = {
  'vault/Home.md':
    '[[db|the store]], ![[work/Plan#Next steps]], [x](笔记.md), `[[Broken]]`, ![[a.png]]',
  'vault/Database.md':
    '\ufeff---\r\nAliases:\r\n  - DB\r\ntags: [storage]\r\nid: 17\r\n---\r\nRows.\r\n',
  'vault/Broken.md': '---\ntitle: Fix: the build\naliases: [one, two\n\tkind: x\n---\nBody.',
  'vault/Unclosed.md': '---\ntitle: Never closed\nwalrus',
  'vault/Ruled.md': '---\nJust prose\n---\nMore.',
  'vault/笔记.md': '# [会议记录](https://example.org) <img src="a.png"> ![b](b.png)\n内容',
  'vault/work/Plan.md': 'Intro.\n\n## Next steps\nShip. ^step',
  'vault/work/Index.md': '[[Plan]]',
  'vault/home/Plan.md': 'Garden.',
  'vault/home/Index.md': '[[plan]]',
  'vault/a.png': 'x',
  'vault/.obsidian/app.json': '{}',
  'vault/Keys.md': `ghp_${'a1B2c3'.repeat(6)}`,
  'vault/Latin.md': Buffer.from('café', 'latin1'),
};

function vaultRepo(files) {
  const memory = memoryRepo();
  memory.scratch.write(files);
  const run = (folder = 'vault') =>
    importFolder(memory.scope, memory.scratch.path(folder), () => {});
  return { ...memory, run };
}

test('imports a vault as people keep it, and says what it skipped', async () => {
  const { scratch, scope, titles } = vaultRepo(VAULT);
  symlinkSync(scratch.home, scratch.path('vault/link'));
  expect(scratch.pair(['memory', 'import', 'vault']).stdout.trim().split('\n').sort()).toEqual([
    'Imported: 10 added, 0 updated, 0 unchanged, 5 skipped.',
    'Skipped, a link or a special file: link',
    'Skipped, hidden: .obsidian',
    'Skipped, not Markdown: a.png',
    'Skipped, not saved as UTF-8 text: Latin.md',
    'Skipped, seems to hold a GitHub token: Keys.md',
  ]);
  expect(await titles('storage')).toEqual(['Database']);
  expect(await titles('walrus')).toEqual(['Unclosed']);
  expect((await getEntry(scope, 'Ruled')).text).toContain('Just prose');
  expect(await getEntry(scope, 'two')).toMatchObject({
    title: 'Fix: the build',
    text: 'Body.',
    backlinks: [],
  });

  const linksOf = async (name) => (await getEntry(scope, name)).links;
  expect((await linksOf('Home')).map(({ title }) => title)).toEqual([
    'Database',
    'Plan',
    '会议记录',
  ]);
  expect((await linksOf('home/Index'))[0].id).toBe((await getEntry(scope, 'home/Plan')).id);
  const plan = await getEntry(scope, 'work/Plan');
  expect(plan.backlinks.map(({ title }) => title).sort()).toEqual(['Home', 'Index']);
  await expect(getEntry(scope, 'Plan')).rejects.toThrow('2 entries are called');

  const targets = await resolveLinks(scope, ['Plan#next steps|x', '#^step', 'Nowhere'], plan.file);
  const lines = scratch.read(plan.file.slice(scratch.root.length)).split('\n');
  expect(targets.map((target) => lines[target?.line])).toEqual([
    '## Next steps',
    'Ship. ^step',
    undefined,
  ]);
});

test('importing again takes in changes and overwrites no edit', async () => {
  const { scratch, scope, run } = vaultRepo({
    'vault/A.md': 'a',
    'vault/B.md': 'b',
    'vault/C.md': 'c',
  });
  await run();
  expect(await run()).toEqual({ added: 0, updated: 0, unchanged: 3, skipped: [] });
  await editEntry(scope, 'B', { append: 'mine' });
  await editEntry(scope, 'C', { append: 'mine' });
  scratch.write({ 'vault/A.md': 'a2', 'vault/B.md': 'b2' });
  expect(await run()).toEqual({
    added: 0,
    updated: 1,
    unchanged: 1,
    skipped: [{ name: 'B.md', reason: 'changed both there and in memory' }],
  });
  scratch.write({ 'vault/A.md': 'a3' });
  await run();
  const texts = await Promise.all(
    ['A', 'B', 'C'].map(async (name) => (await getEntry(scope, name)).text),
  );
  expect(texts).toEqual(['a3', 'b\n\nmine', 'c\n\nmine']);
});

test('a moved folder is recognised, and another of its name is kept apart', async () => {
  const { scratch, scope, run } = vaultRepo({ 'one/docs/A.md': 'a', 'two/docs/A.md': 'other' });
  await run('one/docs');
  renameSync(scratch.path('one'), scratch.path('moved'));
  expect((await run('moved/docs')).unchanged).toBe(1);
  expect((await run('two/docs')).added).toBe(1);
  expect(await listEntries(scope)).toHaveLength(2);
  await expect(run('missing')).rejects.toThrow('is not a folder');
});
