import { expect, test } from 'vitest';
import { processRef } from '../../src/core/base/processes';
import { updateState } from '../../src/core/state/update';
import { scopeOf } from '../support/fixtures';
import {
  asPerson,
  guardedRepo,
  HookedAgent,
  head,
  letMinutesPass,
  SOURCE,
  suggested,
} from '../support/guarded';

/** claude has changed b.js. Its subagents claude.1 and claude.2 have each changed a line of a.js. */
async function family() {
  const scratch = guardedRepo({ 'a.js': SOURCE, 'b.js': 'const b = 1;\n' });
  const parent = new HookedAgent(scratch, 'p');
  await parent.prompt('split the work');
  await parent.edit('b.js', '1', '"parent"');
  const one = await parent.spawn('one', 'fix the parser');
  const two = await parent.spawn('two', 'write the docs');
  await one.edit('a.js', 'return 1', 'return "one"');
  await two.edit('a.js', 'return 2', 'return "two"');
  return { scratch, parent, one, two };
}

async function authors(scratch) {
  return (await asPerson(scratch, 'status', {})).authors.map(({ author }) => author).sort();
}

test('each subagent is a participant under its parent, with its own lines', async () => {
  const { scratch, one, two } = await family();
  const nested = await one.spawn('nested', `use ghp_${'q7Zk2Lm9Xw4Rt8Bv3Nc6Hd5Jf1Gp0Ysq7Zk2'}`);
  expect((await asPerson(scratch, 'status', {})).participants).toMatchObject([
    { name: 'claude', parent: undefined, prompt: 'split the work' },
    { name: 'claude.1', parent: 'claude', prompt: 'fix the parser', presence: 'working' },
    { name: 'claude.2', parent: 'claude', prompt: 'write the docs' },
    { name: 'claude.3', parent: 'claude.1', prompt: expect.not.stringContaining('q7Zk2') },
  ]);
  expect((await nested.edit('a.js', '"two"', '0')).reason).toContain('claude.2');
  expect((await two.shell('git checkout -- .')).reason).toContain('claude.1');

  await two.pair('commit', { message: 'Two' });
  expect(head(scratch, 'a.js')).toBe(SOURCE.replace('return 2', 'return "two"'));
  await one.pair('undo');
  expect(scratch.git('status', '--porcelain')).toBe(' M b.js\n');
});

test('a parent and its subagents never refuse each other', async () => {
  const { scratch, parent, one, two } = await family();
  await parent.pair('claim', { paths: ['b.js'] });
  expect((await one.pair('claim', { paths: ['b.js'] })).status).toBe(0);
  expect((await two.pair('claim', { paths: ['b.js'] })).output).toContain('claude.1 claimed');
  expect((await asPerson(scratch, 'status', {})).problems).toEqual([]);

  expect((await one.edit('b.js', '"parent"', '"one"')).verdict).toBe('allow');
  expect((await parent.edit('a.js', '"two"', '"mine"')).verdict).toBe('allow');
  expect((await one.pair('commit', { message: 'One' })).status).toBe(0);
  expect(head(scratch, 'b.js')).toContain('"one"');
  expect(head(scratch, 'a.js')).toBe(SOURCE.replace('return 1', 'return "one"'));
});

test('the work passes to the parent at the end, and back when the subagent is resumed', async () => {
  const { scratch, parent, one } = await family();
  await one.pair('claim', { paths: ['c.js'] });
  await one.stop();
  expect(await authors(scratch)).toEqual(['claude', 'claude.2']);
  expect((await asPerson(scratch, 'status', {})).claims).toEqual([]);
  const peer = new HookedAgent(scratch, 'peer');
  await peer.prompt();
  expect((await peer.edit('a.js', '"one"', '0')).reason).toContain('work of claude (working');

  await one.hook({ type: 'subagent-start' });
  expect(await authors(scratch)).toEqual(['claude', 'claude.1', 'claude.2']);
  expect((await peer.edit('a.js', '"one"', '0')).reason).toContain('work of claude.1');
  await one.stop();
  await parent.pair('commit', { message: 'Both' });
  expect(head(scratch, 'a.js')).toBe(SOURCE.replace('return 1', 'return "one"'));
  expect(head(scratch, 'b.js')).toContain('"parent"');
});

test.each([
  [
    'the turn ends with nothing in the background',
    (parent) => parent.stop({ hasBackgroundWork: false }),
  ],
  ['the session ends', (parent) => parent.quit()],
])('subagents that never reported their end pass their work on when %s', async (_when, end) => {
  const { scratch, parent } = await family();
  await end(parent);
  expect(await authors(scratch)).toEqual(['claude']);
});

test('mail goes to the one that it names, and to the parent once that has ended', async () => {
  const { parent, one, two } = await family();
  await two.pair('say', { text: 'for the parent', to: 'claude' });
  await two.pair('say', { text: 'for the first', to: 'claude.1' });
  const heard = await one.stop();
  expect(heard).toContain('for the first');
  expect(heard).not.toContain('for the parent');
  expect(await one.stop()).toBeUndefined();

  await two.pair('say', { text: 'too late', to: 'claude.1' });
  expect((await parent.shell('true')).told).toMatch(/for the parent[\s\S]*too late/);
});

test('a parent that waits for its subagent stays at work', async () => {
  const { scratch, one } = await family();
  for (const step of [1, 2, 3]) {
    letMinutesPass(3);
    await one.write(`step${step}.js`, 'x\n');
  }
  const [parent] = (await asPerson(scratch, 'status', {})).participants;
  expect(parent).toMatchObject({ name: 'claude', presence: 'working' });
});

test("a subagent is named after its parent's chosen name, and does not take it", async () => {
  const scratch = guardedRepo({ 'a.js': SOURCE });
  const parent = new HookedAgent(scratch, 'p');
  parent.common.caller.name = 'driver';
  await parent.prompt();
  const subagent = await parent.spawn('one');
  expect((await subagent.pair('status')).output).toContain('You are driver.1.');
});

test("a subagent commits to its parent's branch", async () => {
  const { scratch, parent, one } = await family();
  await parent.pair('switch', { branch: 'topic' });
  await one.pair('commit', { message: 'One' });
  expect(scratch.git('show', 'topic:a.js')).toContain('"one"');
  expect(head(scratch, 'a.js')).toBe(SOURCE);
  await one.stop();
  expect((await parent.pair('commit', { message: 'Rest' })).status).toBe(0);
  expect(scratch.git('diff', '--name-only', 'topic~', 'topic')).toBe('b.js\n');
});

test("what two subagents' commands may both have written is their parent's", async () => {
  const { scratch, one, two } = await family();
  const running = await one.begin({ type: 'shell', command: 'make' });
  await two.shell(`node -e "fs.writeFileSync('made' + '.js', 'x')"`);
  await running.finish();
  expect(scratch.pair(['diff', '--by', 'claude']).stdout).toContain('made.js');
});

test('discarding the lines of a sibling that has just finished still asks', async () => {
  const { parent, one, two } = await family();
  await one.stop();
  expect((await two.shell('git checkout -- a.js')).reason).toContain('work of claude.1');
  expect((await two.edit('a.js', '"one"', '"mended"')).verdict).toBe('allow');
  await two.stop();
  const later = await parent.spawn('later');
  expect((await later.shell('git checkout -- a.js')).verdict).toBe('allow');
});

test("a newcomer does not inherit the work of a killed session's subagent", async () => {
  const scratch = guardedRepo({ 'a.js': SOURCE });
  const host = scratch.spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  const parent = new HookedAgent(scratch, 'p');
  parent.common.caller.session.process = processRef(host.child.pid);
  await parent.prompt();
  await (await parent.spawn('one')).edit('a.js', 'return 1', 'return 10');
  host.child.kill('SIGKILL');
  await host.done;

  const newcomer = new HookedAgent(scratch, 'n');
  await newcomer.prompt();
  expect((await newcomer.pair('status')).output).toContain('You are claude-2');
  expect(await authors(scratch)).toEqual(['claude']);
});

test('a parent is told how to commit the work of subagents that have not ended', async () => {
  const { scratch, parent } = await family();
  const { output } = await parent.shell('pair commit -m Own');
  expect(head(scratch, 'a.js')).toBe(SOURCE);
  await parent.shell(suggested(output, 'pair commit --by').replace('<message>', 'Theirs'));
  expect(scratch.git('status', '--porcelain')).toBe('');
});

test("lines that come back after a subagent's end are its parent's too", async () => {
  const { scratch, parent, one, two } = await family();
  await parent.shell('git stash');
  await one.stop();
  await two.stop();
  await parent.shell('git stash pop');
  expect(await authors(scratch)).toEqual(['claude']);
});

test.each(['commit', 'undo'])(
  "a parent's %s takes an ended subagent's changes that have not passed to it yet",
  async (command) => {
    const { scratch, parent } = await family();
    // This is where the hook at its end stops if it is killed, or finds the file being written.
    await updateState(scopeOf(scratch), (draft) => {
      draft.participants.find(({ name }) => name === 'claude.1').gone = draft.now;
    });
    const { output } = await parent.pair(command, command === 'commit' ? { message: 'm' } : {});
    expect(output).toContain('a.js');
    expect(await authors(scratch)).toEqual(['claude.2']);
  },
);
