import { expect, test } from 'vitest';
import { adviceFor } from '../../src/core/memory/advice';
import { getEntry } from '../../src/core/memory/read';
import { applyProposals, proposeTidying } from '../../src/core/memory/tidy';
import { editEntry } from '../../src/core/memory/write';
import { readFolds } from '../../src/core/state/folds/read';
import { THE_PERSON } from '../../src/core/state/model/participant';
import { answerDecision } from '../../src/core/team/decisions';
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

  scratch.json(['memory', 'restore', copy.id]);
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
