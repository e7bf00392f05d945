import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readState } from '../../src/core/state/update';
import { findTask } from '../../src/core/team/task-steps';
import { healthOf } from '../../src/core/team/task-views';
import { mcpAgent, mcpAgents, scopeOf, scratchRepo } from '../support/fixtures';
import { asPerson as inProcess, pairOfAgents } from '../support/guarded';
import { asPerson } from '../support/person.mjs';

/** A task with the driver `dev` and the navigator `nav`, and a shell for each. */
function pairing(...flags) {
  const scratch = scratchRepo();
  const shell =
    (agent) =>
    (...args) => {
      const { stdout, stderr } = scratch.pair(['--agent', agent, ...args]);
      return stdout + stderr;
    };
  const roles = ['--driver', 'dev', '--navigator', 'nav'];
  const { id } = scratch.json(['task', 'add', 'Fix a', ...roles, ...flags, '--agent', 'boss']).task;
  const dev = shell('dev');
  dev('task', 'take');
  return {
    scratch,
    id,
    dev,
    nav: shell('nav'),
    task: () => scratch.json(['task', 'show', id]),
    ask: (kind) => dev('review', 'ask', 'Have a look', '--kind', kind, '--wait', '0'),
    edit(content) {
      dev('claim', 'src/a.ts');
      scratch.write({ 'src/a.ts': content });
    },
  };
}

test('two agents with only the MCP server go through plan, objection, approval and swap', async () => {
  const scratch = scratchRepo();
  const [dev, nav] = await Promise.all(['dev', 'nav'].map((agent) => mcpAgent(scratch, { agent })));
  const nextForNavigator = async () => (await nav.call('wait', { timeout: 100 })).text;
  await dev.call('task', { action: 'add', text: 'Fix a', driver: 'dev', navigator: 'nav' });
  expect(await nextForNavigator()).toContain('You are its navigator');
  await dev.call('task', { action: 'take' });

  const plan = dev.call('review', { action: 'ask', kind: 'plan', text: 'Rewrite it' });
  expect(await nextForNavigator()).toMatch(/\| Rewrite it.*equal/s);
  await nav.call('review', { action: 'answer', verdict: 'object', issues: ['Too big', 'No test'] });
  expect((await plan).text).toMatch(/changes requested.*\| 1\. Too big\n {2}\| 2\. No test/s);

  await dev.call('claim', { paths: ['src/a.ts'], note: 'the fix' });
  scratch.write({ 'src/a.ts': 'fixed\n' });
  const done = dev.call('task', { action: 'done', text: 'One line', tested: 'npm test' });
  const brief = await nextForNavigator();
  expect(brief).toContain('Reported as tested: "npm test"');
  expect(scratch.read(/\.pair\/attachments\/\S+/.exec(brief)[0])).toContain('-a\n+fixed\n');
  await nav.call('review', { action: 'answer', verdict: 'agree' });
  expect((await done).text).toContain('approved');

  await dev.call('task', { action: 'swap', text: 'Your turn for the docs' });
  expect(await nextForNavigator()).toMatch(/Your turn.*You are its driver/s);
  expect(scratch.json(['status']).claims).toMatchObject([{ agent: 'nav', note: 'the fix' }]);

  const [{ id }] = scratch.json(['task', 'list']);
  const { timeline } = scratch.json(['task', 'show', id]);
  expect(timeline.map(({ round, state }) => `${round} ${state}`)).toEqual([
    ...['1 sent', '1 working', '1 reviewing', '1 changes requested'],
    ...['2 done', '2 reviewing', '2 approved', '3 working'],
  ]);
});

test('a race for a task has one winner', async () => {
  const scratch = scratchRepo();
  const servers = await mcpAgents(scratch, 4);
  for (let round = 0; round < 10; round++) {
    const { id } = scratch.json(['task', 'add', 'Anyone?', '--agent', 'boss']).task;
    const replies = await Promise.all(
      servers.map((each) => each.call('task', { action: 'take', id })),
    );
    expect(replies.filter(({ text }) => text.includes('has taken it'))).toHaveLength(3);
  }
});

test('nobody reviews their own work, and a navigator claims nothing', () => {
  const { dev, nav, ask } = pairing();
  expect(dev('review', 'ask', 'Me?', '--kind', 'plan', '--to', 'dev')).toContain('their own work');
  expect(ask('plan')).toContain('Silence is no approval');
  expect(dev('review', 'answer', 'agree')).toContain('their own work');
  expect(nav('review', 'answer', 'object')).toContain('at least one issue');
  expect(nav('claim', 'src')).toContain('You are the navigator');
});

test('a third objection stops the exchange until the person decides', async () => {
  const { scratch, dev, nav, ask, task } = pairing();
  for (let round = 0; round < 3; round++) {
    ask('plan');
    nav('review', 'answer', 'object', '--issue', 'Still wrong');
  }
  expect(ask('plan')).toContain("waits for the person's decision");
  expect(dev('task', 'swap', '--text', 'you do it')).toContain("waits for the person's decision");

  const [decision] = scratch.json(['decide']).open;
  expect(decision).toMatchObject({ type: 'escalation', text: expect.stringContaining('3 times') });
  await asPerson(scratch, ['decide', decision.id, 'approve', '--text', 'The plan is fine.']);
  expect(dev('wait')).toContain('| The plan is fine.');
  expect(task()).toMatchObject({ state: 'working', objections: 0 });
});

test('an escalation names its verdict once', () => {
  const { scratch, nav, ask } = pairing();
  ask('plan');
  nav('review', 'answer', 'escalate', 'Is it safe?');
  expect(scratch.json(['decide']).open[0].text).toMatch(/ escalated\. Is it safe\?/);
});

test('an approval goes stale when the diff changes, and not when it is committed', () => {
  const { scratch, nav, ask, edit, task } = pairing();
  edit('approved\n');
  ask('implementation');
  nav('review', 'answer', 'agree');
  expect(task()).toMatchObject({ state: 'approved', isApprovalStale: false });

  edit('changed afterwards\n');
  expect(scratch.pair(['task', 'list']).stdout).toContain('STALE');
  edit('approved\n');
  scratch.git('commit', '-qam', 'fix');
  expect(task().isApprovalStale).toBe(false);
});

test('a review needs no task, and the fifth turn suggests a swap', () => {
  const { scratch, nav, ask } = pairing();
  for (let turn = 1; turn <= 5; turn++) {
    expect(ask('question').includes('task swap'), `turn ${turn}`).toBe(turn === 5);
    nav('review', 'answer', 'agree');
  }

  const question = [
    'review',
    'ask',
    'Tabs?',
    '--kind',
    'question',
    '--wait',
    '0',
    '--agent',
    'solo',
  ];
  expect(scratch.pair(question).stderr).toContain('Say whom to ask');
  const { id } = scratch.json([...question, '--to', 'nav']).task;
  expect(nav('review', 'answer', 'adjust', 'Spaces.')).toContain(`${id} "Tabs?": approved`);
});

test('health observes, and silence never finishes a task', () => {
  const { scratch, id, dev, ask, nav } = pairing();
  const scope = scopeOf(scratch);
  const health = (minutes = 0) => {
    scope.time = Date.now() + minutes * 60_000;
    return healthOf(findTask(scope.repo, id), readState(scope));
  };
  expect([health(), health(31)]).toEqual([undefined, 'quiet']);
  ask('plan');
  expect(health()).toBe('awaiting review');
  scratch.write({ '.pair/config.json': '{"quietAfterMs": 60000}' });
  expect([health(2), findTask(scope.repo, id).state]).toEqual(['quiet', 'reviewing']);
  nav('review', 'answer', 'agree');
  dev('task', 'fail', '--text', 'Cannot reproduce');
  expect(health()).toBe('failed');
});

test('a gone driver shows, and can be replaced', async () => {
  const scratch = scratchRepo();
  const { id } = scratch.json(['task', 'add', 'Fix a', '--agent', 'boss']).task;
  expect(scratch.json(['task', 'list'])[0].health).toBe('not started');
  const first = await mcpAgent(scratch);
  await first.call('task', { action: 'take', id });
  await first.close();
  await expect.poll(() => scratch.json(['task', 'list'])[0].health).toBe('participant gone');

  const second = await mcpAgent(scratch);
  expect((await second.call('task', { action: 'take', id })).text).toContain('driver tester-2');
});

test('the person clears archived tasks with their attachments', async () => {
  const { scratch, id, dev, nav, ask, edit, task } = pairing();
  edit('new\n');
  ask('implementation');
  expect(dev('task', 'archive', id)).toContain('still open');
  nav('review', 'answer', 'agree');
  dev('task', 'archive', id);
  const [attachment] = scratch.pair(['task', 'show', id]).stdout.match(/\.pair\/attachments\/\S+/);
  expect([scratch.json(['task', 'list']), task().isArchived]).toEqual([[], true]);

  expect(dev('task', 'clear')).toContain('Only the person');
  expect((await asPerson(scratch, ['task', 'clear'])).output).toContain('1 task and 1 attachment');
  expect(existsSync(scratch.path(attachment))).toBe(false);
  expect(scratch.json(['task', 'list', '--archived'])).toEqual([]);
});

test('the checkpoint is only a cache', () => {
  const { scratch, dev, ask, task } = pairing();
  for (const _ of [1, 2, 3]) dev('say', 'x'.repeat(3000));
  ask('plan');
  const before = task();
  scratch.write({ '.pair/folds.json': scratch.read('.pair/folds.json').slice(0, 50) });
  expect(task()).toEqual(before);
  rmSync(scratch.path('.pair/folds.json'));
  expect(task()).toEqual(before);
});

test("a review holds the driver's lines alone, and a check is told from a report", () => {
  const { scratch, id, dev, edit } = pairing('--validate', 'node --version');
  const shown = () => scratch.pair(['task', 'show', id]).stdout;
  scratch.write({ 'src/b.ts': 'by someone else\n' });
  edit('mine\n');
  expect(dev('task', 'show')).toContain('suggests validating with "node --version"');
  dev('check', '--', 'node', '--version');
  dev('task', 'done', '--text', 'Fixed', '--tested', 'all green', '--wait', '0');

  expect(shown()).toMatch(
    /not checked: "all green"\nChecked: "node --version" passed on this diff/,
  );
  expect(scratch.read(/\.pair\/attachments\/\S+/.exec(shown())[0])).not.toContain('someone else');
  edit('changed\n');
  expect(shown()).toContain('passed on an earlier diff');
});

test('a secret in the command line of a check stays off the board', () => {
  const scratch = scratchRepo();
  const token = `ghp_${'q7Zk2Lm9Xw4R'.repeat(3)}`;
  const env = { PAIR_AGENT: 'alpha', TMPDIR: scratch.base };
  scratch.json(['task', 'add', 'Fix it', '--driver', 'alpha'], { env });
  scratch.json(['check', '--', `git -c a.token=${token} status`], { env });
  const board = scratch.read('.pair/board.jsonl');
  expect(board).toContain('checked: (a command that holds a GitHub token) passed');
  expect(board).not.toContain(token);
});

test('a driver with a navigator is asked for its plan until it has sent one', () => {
  const scratch = scratchRepo();
  const as = (name, ...args) => scratch.pair([...args, '--agent', name]).stdout;
  const added = as('alpha', 'task', 'add', 'Fix it', '--driver=alpha', '--navigator=beta');
  expect(added).toMatch(/Begin with pair_task take\..*Send your plan/);
  const taken = as('alpha', 'task', 'take');
  expect(taken).toContain('Send your plan');
  expect(taken).not.toContain('Begin with');
  as('alpha', 'review', 'ask', 'Retry', '--kind=plan', '--wait=0');
  as('beta', 'review', 'answer', 'agree');
  expect(as('alpha', 'task', 'show')).toContain('Do the work');
});

test('nobody drives one open task and navigates another', async () => {
  const { scratch } = await pairOfAgents();
  const add = (roles) => inProcess(scratch, 'task add', { text: 'Fix', ...roles });
  const { task } = await add({ driver: 'claude', navigator: 'claude-2' });
  await expect(add({ driver: 'claude-2' })).rejects.toThrow(`it navigates task ${task.id}`);
  await expect(add({ navigator: 'claude' })).rejects.toThrow(`it drives task ${task.id}`);
  await inProcess(scratch, 'task fail', { id: task.id, text: 'Not needed' });
  expect(await inProcess(scratch, 'task show', {})).toMatchObject({ id: task.id });
  await add({ driver: 'claude-2', navigator: 'claude' });
});
