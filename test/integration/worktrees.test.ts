import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asPerson, guardedRepo, HookedAgent, SOURCE, suggested } from '../support/guarded';

/** The scratch repository as seen from a new worktree of it. */
function worktreeOf(scratch, name) {
  const root = join(scratch.base, name);
  scratch.git('worktree', 'add', '-q', '-b', name, root);
  return Object.assign(Object.create(scratch), { root });
}

/** claude works in the main checkout, and claude-2 in the worktree `side`. */
async function team() {
  const main = guardedRepo({ 'a.js': SOURCE });
  const side = worktreeOf(main, 'side');
  const [a, b] = [new HookedAgent(main, 'a'), new HookedAgent(side, 'b')];
  await a.prompt();
  await b.prompt();
  return { main, side, a, b };
}

const heardBy = async (agent) => (await agent.shell('true')).told;
const textsOn = async (scratch) =>
  (await asPerson(scratch, 'board', {})).events.map(({ text }) => text);

test('agents in two worktrees have their own names, see each other and talk', async () => {
  const { main, side, a, b } = await team();
  expect((await a.pair('status')).output).toContain('claude-2 (working, in worktree side,');
  expect((await b.pair('status')).output).toMatch(
    /You are claude-2.*claude \(working, in worktree repo/s,
  );

  main.write({ 'note.txt': 'attached' });
  const sent = await a.pair('say', { text: 'ping', to: 'Claude-2', attach: ['note.txt'] });
  expect(sent.output).toContain('claude-2 is working');
  const heard = await heardBy(b);
  expect(heard).toContain('ping');
  expect(side.read(/\.pair\/attachments\/\S+txt/.exec(heard)[0])).toBe('attached');
  expect(await heardBy(a)).toBeUndefined();
  expect(await heardBy(b)).toBeUndefined();

  const said = await asPerson(side, 'say', { text: 'from the person' });
  expect(said.everyone.map(({ name }) => name)).toEqual(['claude-2', 'claude']);
  const [inMain, inSide] = [await heardBy(a), await heardBy(b)];
  expect(inMain.replace(/#\d+/, '')).toBe(inSide.replace(/#\d+/, ''));
});

test('processes that start at once in several worktrees get different names', async () => {
  const main = guardedRepo({ 'a.js': SOURCE });
  const places = [main, ...['x', 'y', 'z'].map((name) => worktreeOf(main, name))];
  await Promise.all(
    places.map(
      ({ root }, at) =>
        main.start(['say', 'hello'], { cwd: root, env: { CODEX_SESSION_ID: `s${at}` } }).done,
    ),
  );
  for (const place of places) {
    const { events } = await asPerson(place, 'board', {});
    expect(events.map(({ agent }) => agent).sort()).toEqual([
      'codex',
      'codex-2',
      'codex-3',
      'codex-4',
    ]);
  }
});

test('lines and claims stay with their checkout', async () => {
  const { a, b } = await team();
  await a.edit('a.js', 'return 1', 'return 10');
  await a.pair('claim', { paths: ['a.js'] });
  expect((await b.pair('claim', { paths: ['a.js'] })).status).toBe(0);
  expect((await b.shell('git checkout -- .')).verdict).toBe('allow');
});

test('a task and a question are one in all worktrees, also in one that is made later', async () => {
  const { main, side, a, b } = await team();
  await a.pair('task add', { text: 'Speed it up', driver: 'claude-2', navigator: 'claude' });
  expect(await heardBy(b)).toContain('Speed it up');
  await b.pair('task take');
  expect((await a.edit('a.js', 'return 1', 'return 0')).verdict).toBe('allow');
  await b.edit('a.js', 'return 2', 'return "fast"');
  await b.pair('task done', { text: 'Done' });
  const diff = /\.pair\/attachments\/\S+diff/.exec(await heardBy(a))[0];
  expect(main.read(diff)).toContain('+  return "fast"');
  await a.pair('review answer', { verdict: 'agree' });

  await b.pair('say', { text: 'Ship it?', kind: 'question', to: 'human' });
  const [{ id }] = (await asPerson(main, 'decide', {})).open;
  await asPerson(main, 'decide', { id, choice: 'yes' });
  expect(await heardBy(b)).toContain('yes');
  for (const place of [main, side, worktreeOf(main, 'late')]) {
    expect((await asPerson(place, 'decide', {})).open).toEqual([]);
    const tasks = await asPerson(place, 'task list', {});
    expect(tasks).toMatchObject([{ state: 'approved' }]);
  }
});

test('a name that is used again gets none of the old mail, and the talk outlives a worktree', async () => {
  const { main, side, a, b } = await team();
  await a.pair('say', { text: 'for the first', to: 'claude-2' });
  await b.pair('say', { text: 'goodbye' });
  await b.quit();
  main.git('worktree', 'remove', '--force', side.root);

  const next = new HookedAgent(worktreeOf(main, 'next'), 'c');
  expect(await next.prompt()).toBeUndefined();
  expect((await next.pair('status')).output).toContain('You are claude-2');
  expect(await textsOn(next.scratch)).toEqual(['for the first', 'goodbye']);
});

test('a session that goes into a worktree keeps its name, and hears each message once', async () => {
  const { side, a, b } = await team();
  const moved = new HookedAgent(side, 'a');
  await moved.write('new.js', 'x\n');
  expect((await moved.pair('status')).output).toContain('You are claude.');
  await b.pair('say', { text: 'once', to: 'claude' });
  expect(await heardBy(moved)).toContain('once');
  expect([await heardBy(moved), await heardBy(a)]).toEqual([undefined, undefined]);
});

test('what pair 0.1 writes is shared, and nothing arrives twice when the progress is lost', async () => {
  const { main, side, a, b } = await team();
  const event = { ts: new Date().toISOString(), agent: 'old', kind: 'note', text: 'hi @claude' };
  appendFileSync(side.path('.pair/board.jsonl'), `${JSON.stringify(event)}\n`);
  expect(await heardBy(a)).toContain('hi @claude');
  const [{ id }] = (await asPerson(main, 'board', {})).events;
  await a.pair('say', { text: 'hello', reply_to: id });
  for (const place of [main, side]) rmSync(place.path('.pair/worktrees.json'));
  await b.pair('say', { text: 'last' });
  for (const place of [main, side]) {
    const { events } = await asPerson(place, 'board', {});
    expect(events).toMatchObject([
      { text: 'hi @claude' },
      { replyTo: events[0].id },
      { text: 'last' },
    ]);
  }
});

test("an approval is judged in its driver's worktree, with its subagents' work", async () => {
  const { main, a, b } = await team();
  const { task } = await asPerson(main, 'task add', {
    text: 'Fix',
    driver: 'claude-2',
    navigator: 'claude',
  });
  await b.pair('task take');
  const subagent = await b.spawn('s');
  await subagent.edit('a.js', 'return 1', 'return 10');
  await subagent.stop();
  await b.pair('task done', { text: 'Done', wait: 0 });
  await a.pair('review answer', { verdict: 'agree' });
  const { patch } = await asPerson(main, 'task diff', {});
  expect(patch.match(/^\+ .*/gm)).toEqual(['+  return 10;']);

  const shown = () => asPerson(main, 'task show', { id: task.id });
  main.write({ 'a.js': 'by the person\n' });
  expect(await shown()).toMatchObject({ state: 'approved', isApprovalStale: false });
  await b.edit('a.js', 'return 2', 'return 20');
  expect(await shown()).toMatchObject({ isApprovalStale: true });
});

test('changing the same lines in two worktrees gives one word to both', async () => {
  const { a, b } = await team();
  await a.edit('a.js', 'return 1', 'return 10');
  await a.pair('commit', { message: 'Ten' });
  expect((await b.edit('a.js', 'return 2', 'return 20')).told).toBeUndefined();
  expect((await b.edit('a.js', 'return 1', 'return 10')).told).toBeUndefined();

  const { told } = await b.edit('a.js', 'return 10', 'return 11');
  expect(told).toContain(
    'claude has changed the same lines of a.js, at your line 2, in the worktree repo',
  );
  expect(await heardBy(a)).toContain('claude-2 has changed the same lines of a.js');
  expect((await b.edit('a.js', 'return 11', 'return 12')).told).toBeUndefined();
  expect((await a.edit('a.js', 'return 10', 'return 13')).told).toBeUndefined();
});

test("another's stash cannot be popped or dropped, and the refusal names one's own", async () => {
  const { main, side, a, b } = await team();
  await a.edit('a.js', 'return 1', 'return 10');
  await a.shell('git stash');
  for (const command of [
    'git stash pop',
    'git stash drop -q stash@{0}',
    'git stash clear',
    'git stash branch x',
    'git stash && npm test; git stash pop',
  ]) {
    expect((await b.shell(command)).reason, command).toContain('claude made in the worktree repo');
  }
  await b.edit('a.js', 'return 2', 'return 20');
  expect((await b.shell('git stash && git stash pop && git stash')).verdict).toBe('allow');
  expect((await b.shell('git stash drop && git stash drop')).verdict).toBe('refuse');

  const { reason } = await a.shell('git stash pop');
  expect((await a.shell(suggested(reason, 'git stash pop 1'))).status).toBe(0);
  expect(main.read('a.js')).toBe(SOURCE.replace('return 1', 'return 10'));
  expect((await b.shell('git stash pop')).status).toBe(0);

  side.git('stash', 'push', '-m', 'by hand');
  expect((await a.shell('git stash drop')).reason).toContain('was made in the worktree side');
  expect((await b.shell('git stash pop')).status).toBe(0);
});

test("no stash is put on top of one that a peer's running command will pop", async () => {
  const { a, b } = await team();
  await a.edit('a.js', 'return 1', 'return 10');
  await b.edit('a.js', 'return 2', 'return 20');
  const running = await a.begin({ type: 'shell', command: 'git stash; npm test; git stash pop' });
  expect((await b.shell('git stash')).reason).toContain('claude is running a command');
  await running.finish();
  expect((await b.shell('git stash')).verdict).toBe('allow');
});
