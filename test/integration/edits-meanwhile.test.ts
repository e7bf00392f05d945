import { expect, test } from 'vitest';
import { pairOfAgents, SOURCE } from '../support/guarded';
import { changedLines, done } from '../support/upstream';

test("an edit keeps its author when a peer's undo gets in before it", async () => {
  const { scratch, a, b } = await pairOfAgents({ 'a.js': SOURCE });
  await a.edit('a.js', 'return 1', 'return 11');
  const replacements = [{ oldText: 'return 2', newText: 'return 22', everywhere: false }];
  const edits = [{ kind: 'replace', path: scratch.path('a.js'), replacements }];
  const { finish } = await b.begin({ type: 'edit', edits });
  await done(a, 'undo');
  scratch.write({ 'a.js': scratch.read('a.js').replace('return 2', 'return 22') });
  await done(a, 'who');
  await finish();
  await done(b, 'commit', { message: 'two' });
  expect(changedLines(scratch, 'HEAD~', 'HEAD')).toEqual(['-  return 2;', '+  return 22;']);
});
