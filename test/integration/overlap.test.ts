import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { asPerson, head, pairOfAgents, suggested } from '../support/guarded';

const DONE = { status: 0 };
const QUIET = { verdict: 'allow', told: undefined };
const commit = (agent, input) => agent.pair('commit', { message: 'work', ...input });
const isClean = (scratch) => scratch.git('status', '--porcelain') === '';

describe.each([
  ['A first', (a, b) => [a, b]],
  ['B first', (a, b) => [b, a]],
])('with %s', (_order, inOrder) => {
  test.each([
    [
      'keys of one JSON object',
      'a.json',
      '{\n  "x": 1\n}\n',
      (...names) => `{\n  "x": 1${names.map((name) => `,\n  "${name}": 1`).join('')}\n}\n`,
    ],
    [
      'names of one import',
      'a.js',
      "import { x } from 'lib';\n",
      (...names) => `import { ${['x', ...names].join(', ')} } from 'lib';\n`,
    ],
    [
      'parameters',
      'a.py',
      'def f():\n    pass\n',
      (...names) => `def f(${names.join(', ')}):\n    pass\n`,
    ],
  ])('%s pass, and each commit has only its own', async (_what, path, base, textWith) => {
    const { scratch, a, b } = await pairOfAgents({ [path]: base });
    await a.write(path, textWith('a'));
    expect(await b.write(path, textWith('a', 'b'))).toMatchObject(QUIET);

    const [first, second] = inOrder(a, b);
    expect(await commit(first)).toMatchObject(DONE);
    expect(head(scratch, path)).toBe(textWith(first.id));
    await commit(second);
    expect(isClean(scratch)).toBe(true);
  });

  test('a rename and a change commit apart', async () => {
    const text = 'one\ntwo\nthree\nfour\n';
    const { scratch, a, b } = await pairOfAgents({ 'old.js': text });
    await a.edit('old.js', 'two', 'TWO');
    await a.stop();
    expect(await b.shell('mv old.js new.js')).toMatchObject(DONE);
    const [first, second] = inOrder(a, b);
    expect(await commit(first)).toMatchObject(DONE);
    const expected = first === a ? [text.replace('two', 'TWO'), undefined] : [undefined, text];
    expect([head(scratch, 'old.js'), head(scratch, 'new.js')]).toEqual(expected);
    const authors = scratch
      .json(['who'])
      .files.flatMap(({ shares }) => shares.map(({ author }) => author));
    expect(new Set(authors)).toEqual(new Set([second === a ? 'claude' : 'claude-2']));
    await commit(second);
    expect(isClean(scratch)).toBe(true);
  });

  test('a rename and a change are undone apart', async () => {
    const text = 'one\ntwo\nthree\nfour\n';
    const { scratch, a, b } = await pairOfAgents({ 'old.js': text });
    await b.shell('git mv old.js new.js');
    await a.edit('new.js', 'two', 'TWO');
    const [first, second] = inOrder(a, b);
    expect(await first.pair('undo', { paths: ['.'] })).toMatchObject(DONE);
    const [path, gone, content] =
      first === a ? ['new.js', 'old.js', text] : ['old.js', 'new.js', text.replace('two', 'TWO')];
    expect([scratch.read(path), existsSync(scratch.path(gone))]).toEqual([content, false]);
    await second.pair('undo', { paths: ['.'] });
    expect(isClean(scratch)).toBe(true);
  });

  test("a formatter's change to a peer's new line stays the peer's, and goes with the last commit", async () => {
    const { scratch, a, b } = await pairOfAgents({ 'a.md': '# Title\n\n* old\n' });
    await a.edit('a.md', '* old\n', '* old\n* new\n');
    expect(await b.write('a.md', '# Title\n\n- old\n- new\n')).toMatchObject(QUIET);
    expect(await a.prompt()).toBeUndefined();
    const [first, second] = inOrder(a, b);
    await commit(first);
    expect(head(scratch, 'a.md')).toBe(
      first === a ? '# Title\n\n* old\n* new\n' : '# Title\n\n- old\n',
    );
    await commit(second);
    expect(isClean(scratch)).toBe(true);
  });
});

test('a new file that a peer renames is committed under the name that its author gave it', async () => {
  const { scratch, a, b } = await pairOfAgents({ 'a.js': '\n' });
  await a.write('first.js', 'one\n');
  await a.stop();
  await b.shell('mv first.js second.js');
  expect((await commit(b)).output).toContain('change by claude');
  await commit(a);
  expect(head(scratch, 'first.js')).toBe('one\n');
  await commit(b);
  expect([isClean(scratch), scratch.json(['who']).files]).toEqual([true, []]);
});

test.each([
  [
    'an edit that takes it back lies on top of',
    (_scratch, b) => b.edit('a.js', 'two', 'one'),
    'two\n',
  ],
  ['a discard ends', (scratch) => scratch.git('restore', 'a.js'), 'one\n'],
])('%s a change', async (_what, takeBack, committed) => {
  const { scratch, a, b } = await pairOfAgents({ 'a.js': 'one\n' });
  await a.edit('a.js', 'one', 'two');
  await a.stop();
  await takeBack(scratch, b);
  expect(scratch.json(['who']).files).toEqual([]);
  await commit(a);
  expect(head(scratch, 'a.js')).toBe(committed);
  await commit(b);
  expect(isClean(scratch)).toBe(true);
});

test('a file that is only touched keeps its changes as they were made', async () => {
  const { scratch, a, b } = await pairOfAgents({ 'a.js': 'one\ntwo\nthree\n' });
  await a.edit('a.js', 'three', 'mine');
  await b.write('a.js', 'mine\none\ntwo\n');
  await b.prompt();
  await b.edit('a.js', 'two', 'TWO');
  await b.pair('undo', { turn: 'last' });
  await b.edit('a.js', 'two', 'zwei');
  await b.edit('a.js', 'zwei', 'two');
  scratch.write({ 'a.js': scratch.read('a.js') });
  await commit(a);
  expect(head(scratch, 'a.js')).toBe('one\ntwo\nmine\n');
});

test("a commit that holds the taking back of a peer's change leaves that peer nothing there", async () => {
  const { scratch, a, b } = await pairOfAgents({ 'a.js': 'one\n' });
  await a.edit('a.js', 'one', 'two');
  await a.stop();
  await b.edit('a.js', 'two', 'one');
  await b.write('b.js', 'other\n');
  await commit(b);
  expect([(await commit(a)).status, isClean(scratch)]).toEqual([1, true]);
});

test('a peer is told of an addition to its line', async () => {
  const { a, b } = await pairOfAgents({ 'a.js': 'f(x);\n' });
  await a.edit('a.js', 'x', 'x, a');
  await b.edit('a.js', 'a)', 'a, b)');
  expect(await a.prompt()).toContain('claude-2 added to your uncommitted lines in a.js');
});

test.each([
  ['wraps the block', 'a.py', 'a()\n', 'a()\nb()\n', 'if x:\n    a()\n    b()\n'],
  [
    'moves the function',
    'a.js',
    'f {\n  1\n}\ng {\n  2\n  3\n  4\n}\n',
    'f {\n  one\n}\ng {\n  2\n  3\n  4\n}\n',
    'g {\n  2\n  3\n  4\n}\nf {\n  one\n}\n',
  ],
  [
    "rewrites the block's first line",
    'a.js',
    'x\n',
    'x\nif (a) {\n  go();\n}\n',
    'x\nwhile (b) {\n  go();\n}\n',
  ],
  ['adds a package too', 'yarn.lock', 'x\n', 'x\na\n', 'x\na\nb\n'],
])(
  'when B %s, B stops, and A commits the file as it wrote it',
  async (_what, path, base, first, second) => {
    const { scratch, a, b } = await pairOfAgents({ [path]: base });
    await a.write(path, first);
    await a.stop();
    await asPerson(scratch, 'pause', { minutes: 5 });
    await b.write(path, second);
    const stopped = await commit(b);
    expect(stopped).toMatchObject({
      status: 1,
      output: expect.stringContaining(`change by claude`),
    });
    expect((await a.pair('undo')).output).toContain('Nothing was undone');
    expect([head(scratch, path), scratch.read(path)]).toEqual([base, second]);
    await commit(a);
    expect(head(scratch, path)).toBe(first);
    await commit(b);
    expect(isClean(scratch)).toBe(true);
  },
);

test.each([
  ['a.py', 'if a:\n    b()\n    c()\n', '    c()', 'c()'],
  ['a.js', 'parts.join(";");\n', '";"', '" "'],
])('a stale copy of %s is refused over a change of white space', async (path, base, from, to) => {
  const { a, b } = await pairOfAgents({ [path]: base });
  await a.edit(path, from, to);
  expect(await b.write(path, `${base}more()\n`)).toMatchObject({ verdict: 'refuse' });
});

describe('a dependency', () => {
  const withFunction = async () => {
    const agents = await pairOfAgents({ 'lib.js': 'const x = 1;\n', 'use.js': 'start();\n' });
    await agents.a.edit(
      'lib.js',
      '1;\n',
      '1;\n\nfunction withCharset(type) {\n  return type;\n}\n',
    );
    return agents;
  };

  test('on an author who quit is solved by the adopt that is offered', async () => {
    const { scratch, a, b } = await withFunction();
    expect((await b.shell('pair adopt claude')).output).toContain('claude is still here');
    await a.quit();
    await b.edit('lib.js', '  return type', '  if (!type) return;\n  return type');
    const { output } = await commit(b);
    expect(output).toContain('lib.js:4');
    expect(await b.shell(suggested(output, 'pair adopt'))).toMatchObject(DONE);
    await commit(b);
    expect(isClean(scratch)).toBe(true);
  });

  test('by name stops a commit and an undo, unless the caller insists', async () => {
    const { scratch, a, b } = await withFunction();
    await b.edit('use.js', 'start()', "start(withCharset('text'))");
    await a.edit('lib.js', 'return type', 'return String(type)');
    expect((await commit(b)).output).toContain(
      'use.js uses withCharset, which only an uncommitted change by claude in lib.js defines',
    );
    expect((await a.pair('undo')).output).toContain('claude-2 uses withCharset');
    expect(await commit(b, { anyway: true })).toMatchObject(DONE);
    expect(head(scratch, 'lib.js')).toBe('const x = 1;\n');
  });

  test.each([
    ['a new file', { 'charset.js': 'module.exports = 1;\n' }, "require('./charset');"],
    ['an import', { 'use.js': "import { join } from 'path';\n\nstart();\n" }, 'join();'],
  ])('by name can be on %s', async (_what, files, line) => {
    const { a, b } = await pairOfAgents({ 'use.js': 'start();\n', 'other.js': 'join\n' });
    for (const [path, text] of Object.entries(files)) await a.write(path, text);
    await b.edit('use.js', 'start();\n', `start();\n${line}\n`);
    expect((await commit(b)).output).toContain('--anyway');
  });

  test('is not that both use one name of a library', async () => {
    const { a, b } = await pairOfAgents({ 'one.js': '\n', 'two.js': '\n' });
    const text = "import { debounce } from 'lodash';\nconst result = structuredClone(debounce);\n";
    await a.write('one.js', text);
    await b.write('two.js', text);
    expect(await commit(b)).toMatchObject(DONE);
  });

  test('goes into the commit once its owner allows it', async () => {
    const { scratch, a, b } = await withFunction();
    await b.edit('use.js', 'start()', "start(withCharset('text'))");
    await a.shell('pair allow claude-2 lib.js');
    expect((await commit(b)).output).toContain('It holds the changes by claude in lib.js too');
    expect(isClean(scratch)).toBe(true);
  });

  test('is committed by the person together with what needs it', async () => {
    const { scratch, b } = await withFunction();
    await b.edit('lib.js', '  return type', '  log();\n  return type');
    const commitOf = (by) => asPerson(scratch, 'commit', { message: 'both', by });
    await expect(commitOf('claude-2')).rejects.toThrow("add --by 'claude-2,claude'");
    await commitOf('claude-2,claude');
    expect(isClean(scratch)).toBe(true);
  });
});

describe("A's lines are A's again", () => {
  const base = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
  const authors = (scratch) => scratch.json(['who', 'a.js']).lines.map(({ author }) => author);

  test('after B stashes, commits a fix and pops', async () => {
    const { scratch, a, b } = await pairOfAgents({ 'a.js': base });
    await a.edit('a.js', 'one', 'ONE');
    await a.stop();
    await b.shell('git stash');
    await b.edit('a.js', 'seven', 'SEVEN');
    await b.shell('git commit -qam fix');
    await b.shell('git stash pop');
    expect(authors(scratch)).toEqual(['claude']);
    expect((await commit(b)).output).toContain('Nothing to commit');
    expect(await commit(a)).toMatchObject(DONE);
  });

  test.each([1, 2])('after the person takes back %i commits softly', async (count) => {
    const { scratch, a, b } = await pairOfAgents({ 'a.js': base });
    await a.edit('a.js', 'one', 'ONE');
    await b.edit('a.js', 'seven', 'SEVEN');
    await commit(a);
    if (count === 2) await commit(b);
    await b.edit('a.js', 'four', 'FOUR');
    scratch.git('reset', '--soft', `HEAD~${count}`);
    expect(authors(scratch)).toEqual(['claude', 'claude-2', 'claude-2']);
    await commit(b);
    expect(head(scratch, 'a.js')).toBe(base.replace('four', 'FOUR').replace('seven', 'SEVEN'));
  });
});

test('a path that a stash left unmerged stops a commit and an undo', async () => {
  const { scratch, a } = await pairOfAgents({ 'a.js': 'one\n' });
  await a.edit('a.js', 'one', 'mine');
  await a.shell('git stash');
  scratch.commit({ 'a.js': 'theirs\n' });
  await a.shell('git stash pop');
  for (const command of ['pair commit -m x a.js', 'pair undo .']) {
    expect((await a.shell(command)).output).toContain('unresolved conflict in a.js');
  }
  expect(scratch.git('status', '--porcelain')).toBe('UU a.js\n');
});

describe('a change during a command', () => {
  test('is committed only once its file is confirmed', async () => {
    const { scratch, a } = await pairOfAgents({ 'a.js': 'one\n', 'settings.js': 'key\n' });
    await a.edit('a.js', 'one', 'two');
    await a.perform(
      { type: 'shell', command: 'npm test' },
      () => void scratch.write({ 'settings.js': 'secret\n' }),
    );
    const { output } = await commit(a, { paths: ['.'] });
    expect([head(scratch, 'a.js'), head(scratch, 'settings.js')]).toEqual(['two\n', 'key\n']);
    expect(output).toContain('--confirm settings.js');
    await a.shell('pair commit -m work --confirm settings.js');
    expect(isClean(scratch)).toBe(true);
  });

  test.each(['npm version patch', 'npm pkg set version=2'])(
    "is the caller's for %s, while a peer's server runs",
    async (command) => {
      const { scratch, a, b } = await pairOfAgents({ 'package.json': '{ "version": "1" }\n' });
      await b.begin({ type: 'shell', command: 'npm run dev' });
      await a.perform(
        { type: 'shell', command },
        () => void scratch.write({ 'package.json': '{ "version": "2" }\n' }),
      );
      await commit(a);
      expect(isClean(scratch)).toBe(true);
    },
  );
});
