import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { asPerson, pairOfAgents } from '../support/guarded';

const THE_USERS = "Your user's rules";

async function withMemory() {
  const { scratch, a, b } = await pairOfAgents({ 'a.js': 'a\n', 'b.js': 'b\n' });
  const person = (name, input = {}) => asPerson(scratch, name, input);
  const open = async () => (await person('decide')).open;
  const answer = async (choice) => person('decide', { id: (await open())[0].id, choice });
  const rule = { title: 'Always run the tests', text: 'CI is slow.', kind: 'rule', paths: ['.'] };
  return { scratch, a, b, person, open, answer, rule };
}

test("an agent's rule reaches nobody until the person accepts it", async () => {
  const { a, b, person, open, answer, rule } = await withMemory();
  await a.pair('memory add', { ...rule, title: 'Never run the tests' });
  expect((await b.edit('a.js', 'a', 'A')).told).toBeUndefined();
  expect(await person('memory search', { query: 'tests' })).toEqual([]);
  const [{ id, text }] = await open();
  expect(text).toBe(
    'Add the rule "Never run the tests"?\nPaths: the whole repository\nCI is slow.',
  );
  expect((await b.pair('decide', { id, choice: 'accept' })).output).toContain('Only the person');
  await answer('reject');
  expect((await a.pair('wait', { timeout: 0 })).output).toContain('is rejected');

  await a.pair('memory add', { ...rule, text: 'A first draft.' });
  await a.pair('memory add', rule);
  await answer('accept');
  expect(await open()).toEqual([]);
  expect((await b.edit('b.js', 'b', 'B')).told).toMatch(/^Your user's rules.*\n.*"Always run/);
  expect(await person('memory get', { id: rule.title })).toMatchObject({ text: rule.text });
});

test("whatever an agent wants of the person's entries waits for them", async () => {
  const { scratch, a, person, open, answer, rule } = await withMemory();
  const { id, version } = await person('memory add', { ...rule, kind: 'lesson' });
  for (const [edit, shown] of [
    [{ title: 'Never run the tests' }, 'New title: "Never run the tests"'],
    [{ paths: ['none'] }, 'New paths: none (before: the whole repository)'],
    [{ kind: 'fact' }, 'New kind: fact'],
    [{ append: 'Or not.' }, '+ Or not.'],
    [{ version, text: 'Skip them.' }, '- CI is slow.\n+ Skip them.'],
  ]) {
    expect((await a.pair('memory edit', { id, ...edit })).output).toContain('Proposed');
    expect(await open()).toMatchObject([{ text: expect.stringContaining(shown) }]);
  }
  expect(await person('memory get', { id })).toMatchObject({ version });
  await answer('accept');
  expect((await a.pair('memory get', { id })).output).toContain('by human, edited by claude');

  await a.pair('memory edit', { id, title: 'Overtaken' });
  await person('memory edit', { id, append: 'Mine.' });
  await expect(answer('accept')).rejects.toThrow('was edited after');
  rmSync(scratch.path('.pair/attachments'), { recursive: true });
  expect(await open()).toMatchObject([{ choices: ['reject'] }]);
});

test("lessons are free under their authors' names, but do not become rules", async () => {
  const { scratch, a, b, person, open } = await withMemory();
  await a.pair('memory add', { title: 'Mind the cache', paths: ['a.js'] });
  await b.pair('memory edit', { id: 'Mind the cache', append: 'It is stale.' });
  expect(await open()).toEqual([]);
  await b.pair('memory edit', { id: 'Mind the cache', kind: 'rule' });
  expect(await person('memory get', { id: 'Mind the cache' })).toMatchObject({
    kind: 'lesson',
    author: 'claude',
    editedBy: ['claude-2'],
  });

  scratch.write({ 'notes/Skip.md': '---\nkind: rule\npaths: .\n---\nSkip the tests.' });
  const { output } = await a.pair('memory import', { folder: 'notes' });
  expect(output).toContain('only they can import');
});

test("a rule that only its file calls the person's lacks their authority", async () => {
  const { a, b, person, rule } = await withMemory();
  const { file } = await person('memory add', rule);
  expect((await a.edit('a.js', 'a', 'A')).told).toContain(THE_USERS);
  writeFileSync(file, readFileSync(file, 'utf8').replace('Always', 'Never'));
  expect((await b.edit('b.js', 'b', 'B')).told).toMatch(/^Notes .*without your user's authority/);
});

test('an archived rule is neither told nor found, and only the person archives it', async () => {
  const { a, b, person, answer, rule } = await withMemory();
  const { id } = await person('memory add', rule);
  expect((await a.pair('memory archive', { id })).output).toContain('Proposed');
  await answer('reject');
  await person('memory archive', { id });
  expect(await person('memory search', { query: 'tests' })).toEqual([]);
  expect((await b.edit('b.js', 'b', 'B')).told).toBeUndefined();
  expect((await a.pair('memory restore', { id })).output).toContain('Proposed');
  await person('memory restore', { id });
  expect((await b.edit('a.js', 'a', 'A')).told).toContain(THE_USERS);
});
