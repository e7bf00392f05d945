import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { searchMemory } from '../../src/core/memory/search';
import { scratchRepo } from '../support/fixtures';
import { CACHE, memoryRepo, PRIVATE } from '../support/memory';
import { generatedNotes } from '../support/notes.mjs';

const FEW = {
  'Run migrations in a transaction.md': 'A failed migration left the orders table half changed.',
  'Token refresh.md': 'Call refreshAccessToken once. Parallel calls log the user out.',
  'Logging configuration.md': 'MAX_LOG_SIZE bounds each file. The HTTPServer writes there too.',
  '数据库连接.md': '连接池在高并发时会耗尽，需要设置超时。',
  'Café menu.md': 'Prices are stored in cents, never as floats.',
};

test.each([
  ['what happened when we were migrating the orders?', 'Run migrations in a transaction'],
  ['access token', 'Token refresh'],
  ['refresh_access_token', 'Token refresh'],
  ['maxLogSize', 'Logging configuration'],
  ['http server', 'Logging configuration'],
  ['configuraton', 'Logging configuration'],
  ['trasnaction', 'Run migrations in a transaction'],
  ['为什么连接池耗尽', '数据库连接'],
  ['CAFE', 'Café menu'],
])('among five entries, %s finds %s', async (query, title) => {
  expect((await memoryRepo(FEW).titles(query))[0]).toBe(title);
});

test('finds nothing for unrelated words, and completes only while typing', async () => {
  const { titles } = memoryRepo(FEW);
  expect(await titles('what is the kubernetes ingress?')).toEqual([]);
  expect(await titles('tra')).toEqual([]);
  for (let length = 3; length <= 'transaction'.length; length++) {
    const typed = 'transaction'.slice(0, length);
    expect(await titles(typed, { isTyping: true })).toEqual(['Run migrations in a transaction']);
  }
});

test('the limit keeps the best hits, of the kind asked for', async () => {
  const { titles } = memoryRepo({
    'One.md': '---\nkind: rule\n---\napple pear plum',
    'Three.md': 'apple apple apple',
    'Two.md': 'apple apple plum',
  });
  expect(await titles('apple', { limit: 2 })).toEqual(['Three', 'Two']);
  expect(await titles('apple', { limit: 1, kind: 'rule' })).toEqual(['One']);
});

test('the snippet shows the part that matches', async () => {
  const filler = 'Nothing much happens here. '.repeat(40);
  const { scope } = memoryRepo({ 'Long.md': `${filler}Slow queries need an index. ${filler}` });
  const [{ snippet }] = await searchMemory(scope, 'slow query', { limit: 1 });
  expect(snippet).toMatch(/^….*Slow queries need an index.*…$/);
  expect(snippet.length).toBeLessThan(250);
});

test('the next search sees an edit of equal size, a rename and a removal', async () => {
  const { scratch, put, titles } = memoryRepo();
  for (const word of ['apple', 'melon', 'grape', 'lemon']) {
    put({ 'Fruit.md': word });
    expect(await titles(word)).toEqual(['Fruit']);
  }
  expect(await titles('apple')).toEqual([]);
  renameSync(scratch.path(PRIVATE, 'Fruit.md'), scratch.path(PRIVATE, 'Citrus.md'));
  expect(await titles('lemon')).toEqual(['Citrus']);
  rmSync(scratch.path(PRIVATE, 'Citrus.md'));
  expect(await titles('lemon')).toEqual([]);
});

test('a process that has searched many times still sees each change at once', async () => {
  const { scratch, put, titles } = memoryRepo({ 'a/b/Deep.md': 'apple' });
  const changes = [
    ['melon', 'Deep', () => put({ 'a/b/Deep.md': 'melon' })],
    ['grape', 'New', () => put({ 'a/c/New.md': 'grape' })],
    ['lemon', 'New', () => put({ 'a/c/New.md': 'lemon' })],
    [
      'mango',
      'New',
      () => {
        rmSync(scratch.path(PRIVATE), { recursive: true });
        put({ 'a/c/New.md': 'mango' });
      },
    ],
    ['peach', 'New', () => put({ 'a/c/New.md': 'peach' })],
  ];
  for (const [word, title, change] of changes) {
    for (let again = 0; again < 3; again++) expect(await titles(word)).toEqual([]);
    change();
    expect(await titles(word)).toEqual([title]);
  }
});

test('a file that is no text is named, and a link is not followed', async () => {
  const { scratch, scope, titles } = memoryRepo({
    'Wide.md': Buffer.from('\ufeffapple', 'utf16le'),
  });
  scratch.write({ 'outside.md': 'apple' });
  symlinkSync(scratch.path('outside.md'), scratch.path(PRIVATE, 'Link.md'));
  expect(await titles('apple')).toEqual([]);
  expect(scope.warnings).toEqual([expect.stringMatching(/Wide.md: not saved as UTF-8/)]);
});

test('vectors find an entry by related words, and damaged caches change no result', async () => {
  const notes = generatedNotes(400, 60);
  const { scratch, put, titles } = memoryRepo(
    Object.fromEntries(notes.map(({ id, text }) => [`n${id}.md`, text])),
  );
  const hasVectors = () => existsSync(scratch.path(CACHE, 'vectors'));
  expect(hasVectors()).toBe(false);
  const query = notes[0].text.split(' ', 8).join(' ');
  const search = () => scratch.json(['memory', 'search', query]);
  const before = search();
  expect(before[0].title).toBe('n0');
  expect(hasVectors()).toBe(true);

  for (const name of ['catalog', 'vectors']) {
    const bytes = readFileSync(scratch.path(CACHE, name));
    writeFileSync(
      scratch.path(CACHE, name),
      bytes.fill(7, bytes.length - 9000, bytes.length - 100),
    );
  }
  expect(search()).toEqual(before);

  const topical = [...new Set(notes[40].text.split(' '))].filter(
    (word) => word.length === 8 && word.startsWith('ko'),
  );
  const half = Math.floor(topical.length / 2);
  put({ 'Related.md': topical.slice(0, half).join(' ') });
  expect(await titles(topical.slice(half).join(' '), { limit: 20 })).toContain('Related');
});

test('a config that does not parse is named, since it may have set the folder', () => {
  const scratch = scratchRepo();
  scratch.write({ '.pair/config.json': '{ "memoryFolder": "docs/memory"' });
  const { status, stderr } = scratch.pair(['memory', 'add', 'Back off', '--agent=alpha']);
  expect(status).toBe(0);
  expect(stderr).toContain('.pair/config.json is not UTF-8 JSON');
});
