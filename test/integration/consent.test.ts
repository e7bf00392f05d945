import { describe, expect, test } from 'vitest';
import { head, letMinutesPass, suggested, twoAgents } from '../support/guarded';

const change = (agent) => agent.edit('src/a.js', 'return 100', 'return 5');

describe('pair allow', () => {
  test('lets one peer edit and commit there, and that edit is no loss', async () => {
    const { scratch, a, b } = await twoAgents();
    await a.shell('pair claim src');
    await a.shell('pair allow claude-2 src/a.js');
    expect((await b.edit('src/new.js', 'true', 'false')).verdict).toBe('refuse');
    expect((await b.shell('git checkout -- src/a.js')).verdict).toBe('refuse');
    expect((await change(b)).verdict).toBe('allow');
    expect(scratch.json(['status']).lost).toEqual([]);
    expect(scratch.pair(['restore', 'src/a.js']).stderr).toContain('no work lost');
    await b.shell('pair commit -m work');
    expect([head(scratch, 'src/a.js'), head(scratch, 'src/new.js')]).toEqual([
      scratch.read('src/a.js'),
      undefined,
    ]);
  });

  test("is needed to commit a peer's lines by name", async () => {
    const { scratch, a, b } = await twoAgents();
    const commit = () => b.shell('pair commit -m work --by claude');
    await a.shell('pair allow claude-2 src/a.js');
    expect((await commit()).output).toContain('Only the person');
    await a.shell('pair allow claude-2');
    expect((await b.shell('pair undo --by claude')).output).toContain('Only the person');
    await commit();
    expect(scratch.git('status', '--porcelain')).toBe('');
  });

  test('ends after an hour', async () => {
    const { a, b } = await twoAgents();
    await a.shell('pair allow claude-2');
    letMinutesPass(61);
    await a.prompt();
    await a.edit('src/a.js', 'return 2', 'return 200');
    expect((await b.edit('src/a.js', 'return 200', 'return 5')).verdict).toBe('refuse');
  });
});

test.each([
  ['allows', (a, heard) => a.shell(suggested(heard, 'pair allow')), 'claude allows it', 'allow'],
  ['commits', (a) => a.shell('pair commit -m work'), 'no uncommitted work there now', 'allow'],
  ['goes idle', (a) => a.stop(), 'claude is idle', 'allow'],
  ['says no', (a) => a.shell('pair say "not yet" --to claude-2'), 'not yet', 'refuse'],
])(
  'the command in a refusal asks, and waits until the owner %s',
  async (_what, react, answer, verdict) => {
    const { scratch, a, b } = await twoAgents();
    const [, ...args] = suggested((await change(b)).reason, 'pair ask').split(' ');
    const asking = scratch.start(args, { env: { CLAUDE_CODE_SESSION_ID: 'b' } });
    const { output: heard } = await a.shell('pair wait --timeout 30');
    expect(heard).toContain('May I edit and commit your uncommitted lines in src/a.js?');
    await react(a, heard);
    expect(await asking.done).toMatchObject({ status: 0, stdout: expect.stringContaining(answer) });
    expect((await change(b)).verdict).toBe(verdict);
  },
);

test('pair adopt takes unknown changes only with a path, and never those of the person', async () => {
  const { scratch, a, b } = await twoAgents();
  scratch.write({ 'src/b.js': 'const b = 2;\n' });
  await a.quit();
  const authors = () => scratch.json(['who']).files.map(({ shares }) => shares[0].author);
  await b.shell('pair adopt claude');
  expect(authors()).toEqual(['claude-2', undefined, 'claude-2']);
  expect((await b.shell('pair adopt unknown')).output).toContain('Name the files');
  expect((await b.shell('pair adopt human')).output).toContain('cannot be adopted');
  await b.shell('pair adopt unknown src');
  expect(authors()).toEqual(['claude-2', 'claude-2', 'claude-2']);
});
