import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { adviceFor } from '../../src/core/memory/advice';
import { CACHE, memoryRepo } from '../support/memory';

const note = (kind, paths) => `---\nkind: ${kind}\npaths: ${paths}\n---\nText.`;
const titlesFor = async (scope, ...paths) =>
  (await adviceFor(scope, paths)).map(({ title }) => title);

const NOTES = {
  'File.md': note('lesson', '[src/db/pool.ts]'),
  'Folder.md': note('Rule', './src/db/'),
  'Pattern.md': note('lesson', '*.{sql,ddl}'),
  'Route.md': note('lesson', '\n  - app/[id]/*.tsx\n  - 文档'),
  'Fact.md': note('fact', 'src'),
  'Retired.md': note('rule', 'src\nsuperseded_by: archive'),
};

test.each([
  ['src/db/pool.ts', ['Folder', 'File']],
  ['src/db/other.ts', ['Folder']],
  ['src', ['Folder', 'File']],
  ['src/dbx.ts', []],
  ['a/b/c.sql', ['Pattern']],
  ['app/[id]/page.tsx', ['Route']],
  ['app/i/page.tsx', []],
  ['app/[id]/page.css', []],
  ['文档/说明.md', ['Route']],
])('%s gets %j, with and without the cache', async (path, titles) => {
  const { scope } = memoryRepo(NOTES);
  expect(await titlesFor(scope, path)).toEqual(titles);
  expect(await titlesFor(scope, path)).toEqual(titles);
});

test('advice follows new entries, edits by hand and a damaged cache', async () => {
  const { scratch, scope, add, put } = memoryRepo();
  expect(await titlesFor(scope, 'a.ts')).toEqual([]);
  put({ 'Hand.md': note('rule', 'a.ts') });
  await add('Everywhere', '', { paths: ['.'] });
  expect(await titlesFor(scope, 'a.ts')).toEqual(['Hand', 'Everywhere']);

  put({ 'Hand.md': note('rule', 'b.ts') });
  expect(await titlesFor(scope, 'a.ts')).toEqual(['Everywhere']);
  put({ 'Hand.md': note('rule', 'c.ts') });
  scope.time += 6 * 60_000;
  expect(await titlesFor(scope, 'c.ts')).toEqual(['Hand', 'Everywhere']);

  const cache = scratch.path(CACHE, 'advice');
  for (const damage of [
    (bytes) => bytes.subarray(0, -20),
    (bytes) => bytes.fill(0, bytes.indexOf(10) + 1),
  ]) {
    writeFileSync(cache, damage(readFileSync(cache)));
    expect(await titlesFor(scope, 'c.ts')).toEqual(['Hand', 'Everywhere']);
  }
});
