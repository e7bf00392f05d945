import { expect, test } from 'vitest';
import { asPerson, head, letMinutesPass, pairOfAgents } from '../support/guarded';
import { journalRepo, TEN_LINES } from '../support/journal';

const withLines = (...numbers) =>
  TEN_LINES.replace(/line (\d+)/g, (line, number) =>
    numbers.includes(+number) ? `new ${number}` : line,
  );

/** A changes line 1 in turn 1 and line 5 in turn 2. B then changes line 6, in turn 3. */
async function threeTurns() {
  const agents = await pairOfAgents({ 'a.txt': TEN_LINES });
  const { a, b } = agents;
  await a.edit('a.txt', 'line 1\n', 'new 1\n');
  await a.prompt('now the fifth');
  await a.edit('a.txt', 'line 5', 'new 5');
  await a.prompt('only a question');
  await b.edit('a.txt', 'line 6', 'new 6');
  return agents;
}

test('the log has each turn with its prompt, files, checks and commits', async () => {
  const { scratch, a } = await threeTurns();
  await a.shell('pair check -- false');
  await a.shell('pair commit -m first --turn 1');
  expect(head(scratch, 'a.txt')).toBe(withLines(1));
  expect(scratch.json(['log']).turns).toMatchObject([
    { id: 3, author: 'claude-2', prompt: 'task of b' },
    {
      id: 2,
      prompt: 'now the fifth',
      uncommitted: [{ path: 'a.txt', added: 1 }],
      checks: [{ command: 'false', exitCode: 1 }],
    },
    {
      id: 1,
      paths: ['a.txt'],
      uncommitted: [],
      commits: [scratch.git('rev-parse', 'HEAD').trim()],
    },
  ]);
  const ids = (...flags) => scratch.json(['log', ...flags]).turns.map(({ id }) => id);
  expect([ids('--by', 'claude'), ids('--since', '1h'), ids('--since', '2999-01-01')]).toEqual([
    [2, 1],
    [3, 2, 1],
    [],
  ]);
  expect(scratch.pair(['log', '--since', 'soon']).stderr).toContain('neither an age');
});

test("undoing the last turn keeps the earlier one and a peer's later work", async () => {
  const { scratch, a, b } = await threeTurns();
  expect((await a.shell('pair diff --turn last')).output.match(/^\+new.*/gm)).toEqual(['+new 5']);
  expect((await b.shell('pair undo --turn 2')).output).toContain('Only the person');
  await a.shell('pair undo --turn last');
  expect(scratch.read('a.txt')).toBe(withLines(1, 6));
  await a.shell('pair restore a.txt');
  await a.shell('pair undo --turn 2');
  await asPerson(scratch, 'undo', { turn: '3' });
  expect(scratch.read('a.txt')).toBe(withLines(1));
  expect((await b.shell('pair undo --turn 3')).output).toContain(
    'Turn 3 has no uncommitted changes',
  );
});

test('a turn that builds on another is named', async () => {
  const { a } = await threeTurns();
  await a.edit('a.txt', 'new 5', 'newer five');
  expect((await a.shell('pair commit -m x --turn last')).output).toContain('the change of turn 2');
  expect((await a.shell('pair undo --turn 2')).output).toContain('Undo the later turn first');
});

test("an agent checks a peer's lines, or one turn", async () => {
  const { b } = await threeTurns();
  expect((await b.shell('pair check --by claude -- cat a.txt')).output).toContain(withLines(1, 5));
  expect((await b.shell('pair check --turn 2 -- cat a.txt')).output).toContain(withLines(5));
});

test('a check includes the change that the lines cannot be had without, and says so', async () => {
  const { a, b } = await threeTurns();
  await a.stop();
  await b.edit('a.txt', 'new 5', 'better five');
  const { output } = await b.shell('pair check -- cat a.txt');
  expect(output).toContain('better five');
  expect(output).toContain('includes the changes by claude in a.txt');
});

test('a commit says when the last check of those very lines failed', async () => {
  const { a, b } = await threeTurns();
  await a.shell('pair check -- false');
  await b.shell('pair check -- false');
  await b.edit('a.txt', 'new 6', 'fixed 6');
  expect((await b.shell('pair commit -m x')).output).not.toContain('last check');
  expect((await a.shell('pair commit -m x')).output).toContain(
    'last check of these very lines failed: false',
  );
});

test('history gives each version its own counts and turn, and shows it', async () => {
  const { scratch } = await threeTurns();
  const counts = { added: 1, removed: 1 };
  expect(scratch.json(['history', 'a.txt']).versions).toMatchObject(
    [3, 2, 1].map((turn) => ({ turn, ...counts })),
  );
  expect(scratch.pair(['history', 'a.txt', '--show', '2']).stdout).toBe(withLines(1, 5));
});

test('git apply --3way takes a patch onto a file that has moved on', async () => {
  const { scratch, a } = await threeTurns();
  await a.shell('pair diff --mine > ../mine.patch');
  scratch.git('restore', '.');
  scratch.commit({ 'a.txt': withLines(3) });
  scratch.git('apply', '--3way', '../mine.patch');
  expect(scratch.read('a.txt')).toBe(withLines(1, 3, 5));
});

test('without hooks, a turn is a sitting', async () => {
  const repo = journalRepo();
  // `Date` is replaced when time passes, so it must be looked up anew.
  repo.scope.now = () => Date.now();
  await repo.replace('human', 'a.txt', 'line 1', 'new 1');
  await repo.replace('human', 'a.txt', 'line 2', 'new 2');
  letMinutesPass(31);
  await repo.replace('human', 'a.txt', 'line 3', 'new 3');
  expect(repo.json(['log']).turns.map(({ uncommitted }) => uncommitted[0].added)).toEqual([1, 2]);
});
