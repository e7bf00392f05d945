import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { parseEntry, tidyLine } from '../../src/core/memory/entries/entry';
import { changeNote } from '../../src/core/memory/entries/front-matter';
import { getEntry, listEntries } from '../../src/core/memory/read';
import { editEntry } from '../../src/core/memory/write';
import { mcpAgent } from '../support/fixtures';
import { memoryRepo, PRIVATE } from '../support/memory';
import { PAIR_BIN } from '../support/scratch.mjs';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;

test('what one agent adds at the CLI, another finds and edits over MCP in another worktree', async () => {
  const { scratch } = memoryRepo();
  scratch.commit({ 'src/db.ts': '' });
  const other = join(scratch.base, 'other');
  scratch.git('worktree', 'add', '-q', other);
  const args = ['add', 'Close the pool', '--text', 'Tests hang\u001b[2J otherwise.'];
  const { id, version } = scratch.json(['memory', ...args, '--path=db.ts', '--agent=alpha'], {
    cwd: scratch.path('src'),
  });

  const agent = await mcpAgent(scratch, { agent: 'beta', cwd: other });
  expect((await agent.call('memory', { action: 'search', query: 'why do tests hang?' })).text).toBe(
    `${id} "Close the pool" (lesson by alpha, on src/db.ts)\n  | Tests hang\\u001b[2J otherwise.`,
  );
  const edit = (text) => agent.call('memory', { action: 'edit', id, version, text });
  expect((await edit('First.')).isError).toBe(false);
  expect(await edit('Second.')).toMatchObject({
    isError: true,
    text: expect.stringContaining('another version'),
  });
  expect(scratch.json(['memory', 'get', 'close the pool']).text).toBe('First.');
  expect(scratch.git('status', '--porcelain')).toBe('');

  const { tools } = await agent.client.listTools();
  expect(JSON.stringify(tools.find(({ name }) => name === 'pair_memory')).length).toBeLessThan(960);
});

test('of edits that race from one version one wins, and racing appends all land', async () => {
  const { scratch, scope, add } = memoryRepo();
  const { id, version } = await add('Race', 'Start.', { author: 'alpha' });
  const race = (argsOf) =>
    Promise.all([1, 2, 3, 4].map((n) => scratch.start(['memory', 'edit', id, ...argsOf(n)]).done));
  const replaced = await race((n) => [`--version=${version}`, `--text=T${n}`]);
  expect(replaced.map(({ status }) => status).sort()).toEqual([0, 1, 1, 1]);
  await race((n) => [`--append=A${n}`]);
  expect((await getEntry(scope, id)).text.match(/A\d/g).sort()).toEqual(['A1', 'A2', 'A3', 'A4']);
});

test('adding names likely duplicates and no others', async () => {
  const { add } = memoryRepo();
  await add(
    'Use pnpm, not npm',
    'The lock file is pnpm-lock.yaml, and npm breaks the workspace links.',
  );
  expect((await add('Release steps', 'Tag, then publish with npm.')).duplicates).toEqual([]);
  const again = await add(
    'Always use pnpm',
    'npm breaks workspace links. The lock file is pnpm-lock.yaml.',
  );
  expect(again.duplicates.map(({ title }) => title)).toEqual(['Use pnpm, not npm']);
});

test('secrets, blind overwrites and oversized text are refused, and nothing changes', async () => {
  const { scope, add } = memoryRepo();
  const { id } = await add('Deploy', 'By hand.');
  await expect(add(`Use ${TOKEN}`)).rejects.toThrow('a GitHub token');
  await expect(add('Large', 'é'.repeat(600_000))).rejects.toMatchObject({ code: 'limit' });
  await expect(editEntry(scope, id, { append: TOKEN })).rejects.toThrow('a GitHub token');
  await expect(editEntry(scope, id, { text: 'New.' })).rejects.toThrow('give the version');
  expect(await listEntries(scope)).toHaveLength(1);
  expect((await getEntry(scope, id)).text).toBe('By hand.');
});

test('an edit keeps the id, the old title as an alias, and the keys that a person wrote', async () => {
  const { scope } = memoryRepo({ 'Old.md': '---\n# Mine\ntags:\n  - a\nbroken: [x\n---\nText.\n' });
  const { id } = await getEntry(scope, 'Old');
  const { file } = await editEntry(scope, 'Old', { title: 'New', append: 'More.' });
  expect(readFileSync(file, 'utf8')).toContain('# Mine\ntags:\n  - a\nbroken: [x\n');
  expect(await getEntry(scope, id)).toMatchObject({
    title: 'New',
    aliases: ['Old'],
    text: 'Text.\n\nMore.',
  });
});

test('a copied file is an entry of its own', async () => {
  const { scratch, scope, add } = memoryRepo();
  const { id, file } = await add('Template');
  copyFileSync(file, scratch.path(PRIVATE, 'a copy.md'));
  expect(new Set((await listEntries(scope)).map((entry) => entry.id)).size).toBe(2);
  expect((await getEntry(scope, id)).file).toBe(file);
});

test('any title is written as YAML that reads back the same', async () => {
  const titles = fc.string({
    unit: fc.oneof(
      fc.constantFrom(...' :#-"\'[{*&!%@,0e.'),
      fc.string({ unit: 'grapheme', maxLength: 1 }),
    ),
  });
  await fc.assert(
    fc.asyncProperty(
      titles.map((title) => tidyLine(title).normalize()).filter(Boolean),
      async (title) => {
        const note = changeNote('', { title }, 'Text');
        expect(parse(note.split(/^---$/m)[1]).title).toBe(title);
        expect((await parseEntry('a.md', note)).summary.title).toBe(title);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('changing memoryFolder moves private entries and loses none', async () => {
  const { scratch, add, titles, put } = memoryRepo();
  const set = (memoryFolder) =>
    scratch.write({ '.pair/config.json': JSON.stringify({ memoryFolder }) });
  const expected = ['Typed'];
  put({ 'Typed.md': `fruit ${TOKEN}` });
  for (const [index, folder] of ['', 'docs/memory', 'notes', '', 'docs/memory'].entries()) {
    set(folder);
    expect((await titles('fruit')).sort()).toEqual(expected.toSorted());
    const { title, file } = await add(`Entry ${index}`, 'fruit');
    expect(file).toContain(scratch.path(folder || PRIVATE));
    expected.push(title);
  }
  expect(readdirSync(scratch.path('docs/memory'))).toHaveLength(4);
  expect(readdirSync(scratch.path(PRIVATE))).toEqual(['Typed.md']);

  rmSync(scratch.path('docs'), { recursive: true });
  set('');
  expect(await titles('fruit')).toContain('Entry 0');
});

test.each([
  '../outside',
  'link',
  '.git/hooks',
  '.PAIR/x',
  '.claude/commands',
  'file',
  'file/below',
  '.',
])('memoryFolder %s is ignored', async (memoryFolder) => {
  const { scratch, scope, add } = memoryRepo();
  symlinkSync(scratch.home, scratch.path('link'));
  scratch.write({ file: '' });
  scratch.write({ '.pair/config.json': JSON.stringify({ memoryFolder }) });
  expect((await add('Kept')).file).toContain(scratch.path(PRIVATE));
  expect(scope.warnings[0]).toContain('memoryFolder is ignored');
});

test('reading an empty memory creates nothing', async () => {
  const { scratch, titles } = memoryRepo();
  expect(await titles('anything')).toEqual([]);
  expect(existsSync(scratch.path('.git/pair'))).toBe(false);
});

test.skipIf(process.platform === 'win32')(
  'a read-only git folder is searched, and a write points to the tool',
  async () => {
    const { scratch } = memoryRepo({ 'Fruit.md': 'apple' });
    chmodSync(scratch.base, 0o755);
    chmodSync(scratch.path('.git/pair'), 0o555);
    onTestFinished(() => chmodSync(scratch.path('.git/pair'), 0o755));
    // Permissions do not bind root, and the user that it becomes may be unable to enter the checkout.
    const program = join(scratch.base, 'dist', basename(PAIR_BIN));
    const filter = (path) => basename(path) !== 'cache';
    cpSync(dirname(PAIR_BIN), dirname(program), { recursive: true, filter });
    const asUser = `if (process.getuid() === 0) process.seteuid(65534); require(${JSON.stringify(program)})`;
    const pair = (...args) =>
      scratch.spawn(process.execPath, ['-e', asUser, 'pair', 'memory', ...args]).done;
    expect(await pair('search', 'apple')).toMatchObject({
      status: 0,
      stderr: '',
      stdout: expect.stringContaining('Fruit'),
    });
    expect(await pair('add', 'New')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/read-only.*pair_memory/),
    });
  },
);
