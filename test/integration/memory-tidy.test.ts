import { expect, test } from 'vitest';
import { adviceFor } from '../../src/core/memory/advice';
import { getEntry } from '../../src/core/memory/read';
import { applyProposals, proposeTidying } from '../../src/core/memory/tidy';
import { editEntry } from '../../src/core/memory/write';
import { readFolds } from '../../src/core/state/folds/read';
import { THE_PERSON } from '../../src/core/state/model/participant';
import { answerDecision } from '../../src/core/team/decisions';
import { asPerson } from '../support/guarded';
import { memoryRepo } from '../support/memory';

const TEXT =
  'The pool must be closed after each suite, or the runner hangs until the job times out.';

async function untidy() {
  const memory = memoryRepo({ 'Untitled.md': '# Untitled\nTODO\n', 'Tag.md': '' });
  const copy = await memory.add('Close the pool', TEXT, { paths: ['b.ts'] });
  const kept = await memory.add('Close the pool always', `${TEXT} Twice.`, { paths: ['a.ts'] });
  await memory.add('Pointer', `See [[${copy.id}]] and [[Tag]].`);
  await memory.add('Never rebase a branch that is under review');
  return { ...memory, copy, kept };
}

test('a merge and an archiving hide entries, keep their paths and links, and can be reversed', async () => {
  const { scratch, scope, titles, copy, kept } = await untidy();
  const proposals = await proposeTidying(scope);
  expect(proposals).toMatchObject([
    { action: 'merge', entry: { id: copy.id }, into: { id: kept.id } },
    { action: 'archive', entry: { title: 'Untitled' } },
  ]);
  expect(scratch.pair(['memory', 'tidy', '--apply=all', '--agent=alpha']).stderr).toContain(
    'Only the person',
  );

  await applyProposals(scope, proposals);
  expect(await titles('runner untitled')).toEqual([kept.title]);
  expect(await adviceFor(scope, ['b.ts'])).toMatchObject([{ id: kept.id }]);
  expect((await getEntry(scope, kept.id)).backlinks).toMatchObject([{ title: 'Pointer' }]);
  expect(await proposeTidying(scope)).toEqual([]);

  await asPerson(scratch, 'memory restore', { id: copy.id });
  expect(await getEntry(scope, copy.id)).toMatchObject({
    version: copy.version,
    supersededBy: undefined,
  });
});

test.each(['copy', 'kept'])('a merge is refused once the %s entry has changed', async (which) => {
  const memory = await untidy();
  const proposals = await proposeTidying(memory.scope);
  await editEntry(memory.scope, memory[which].id, { append: 'New insight.' });
  await expect(applyProposals(memory.scope, proposals)).rejects.toThrow('has changed since');
  expect(await memory.titles('runner')).toHaveLength(2);
});

test('proposals are raised as decisions once, and a skipped one stays away', async () => {
  const { scratch, scope, titles, kept } = await untidy();
  const tidy = () => scratch.json(['memory', 'tidy']).proposals;
  const open = () => readFolds(scope.repo).decisions;
  tidy();
  tidy();
  const [merge, archive, ...others] = open();
  expect(others).toEqual([]);

  await answerDecision(scope, THE_PERSON, merge.id, { choice: 'apply' });
  await answerDecision(scope, THE_PERSON, archive.id, { choice: 'skip' });
  expect((await titles('runner untitled')).sort()).toEqual([kept.title, 'Untitled']);
  expect(tidy()).toEqual([]);
  expect(open()).toEqual([]);
});

test('a decision that an edit has overtaken cannot be applied, and is withdrawn', async () => {
  const { scratch, scope } = await untidy();
  scratch.json(['memory', 'tidy']);
  const [merge, archive] = readFolds(scope.repo).decisions;
  await editEntry(scope, 'Untitled', { append: 'Now it says something.' });
  await expect(answerDecision(scope, THE_PERSON, archive.id, { choice: 'apply' })).rejects.toThrow(
    'has changed',
  );
  scratch.json(['memory', 'tidy']);
  expect(readFolds(scope.repo).decisions).toEqual([merge]);
});

test.each([
  ['Never use mocks in tests', 'Always use mocks in tests', false],
  ['Use mocks in tests', "Don't use mocks in tests", false],
  ['Use pnpm not npm', 'Use npm not pnpm', false],
  ['Prefer tabs to spaces', 'Prefer spaces to tabs', false],
  ['Use Node 20 in tests', 'Use Node 22 in tests', false],
  ['测试中使用模拟', '测试中不使用模拟', false],
  ['Never use mocks in tests', 'Never use mocks in the tests', true],
])('"%s" and "%s" are duplicates: %s', async (first, second, areDuplicates) => {
  const { scope, add } = memoryRepo();
  for (const title of [first, second]) await add(title, TEXT);
  expect(await proposeTidying(scope)).toHaveLength(Number(areDuplicates));
});

test('a short title that says something is not empty', async () => {
  const { scope, add } = memoryRepo();
  for (const title of ['Use pnpm not npm', 'No mocks', '不用模拟', 'Untitled 2']) await add(title);
  expect(await proposeTidying(scope)).toMatchObject([{ entry: { title: 'Untitled 2' } }]);
});
