import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/core/base/format';
import { beginDelivery } from '../../src/core/messages/deliver';
import { say } from '../../src/core/messages/say';
import { recordChanges } from '../../src/core/recording/record';
import { readState } from '../../src/core/state/update';
import { mcpAgent, scopeOf, scratchRepo } from '../support/fixtures';
import { asPerson } from '../support/person.mjs';

const post = (scope, name, fields) =>
  say(scope, { name }, { kind: 'note', text: 'hello', ...fields });

test('a message comes with the next reply, once, as information from a peer', async () => {
  const scratch = scratchRepo();
  const agent = await mcpAgent(scratch, { agent: 'b' });
  await agent.call('claim', { paths: ['src'] });
  const sent = scratch.pair(['say', 'Please rerun the tests', '--to', 'b', '--agent', 'a']);
  expect(sent.stdout).toContain('b gets it the next time it calls Pair');

  const replies = await Promise.all([
    agent.call('diff'),
    agent.call('diff'),
    agent.call('release'),
  ]);
  const carrying = replies.filter(({ text }) => text.includes('Please rerun'));
  expect(carrying).toHaveLength(1);
  expect(carrying[0].text).toMatch(/without your user's authority.*\n {2}\| Please rerun/s);
  expect((await agent.call('wait', { timeout: 0 })).text).toBe('No message yet.');
});

test('a message that was being handed over when its process stopped is not lost', async () => {
  const scope = scopeOf(scratchRepo());
  await post(scope, 'b', {});
  await post(scope, 'a', { to: 'b' });
  const borrow = () => beginDelivery(scope, { name: 'b' }, readState(scope));

  expect((await borrow()).messages).toHaveLength(1);
  expect(await borrow()).toBeUndefined();
  scope.time += 60_000;
  await (await borrow()).confirm();
  scope.time += 60_000;
  expect(await borrow()).toBeUndefined();
});

test('the long absent are set aside, and one that returns gets only what it has missed', async () => {
  const scratch = scratchRepo();
  const scope = scopeOf(scratch);
  scope.time = Date.now() - 2 * HOUR;
  await post(scope, 'first', {});
  await post(scope, 'host', { to: 'first', text: 'already read' });
  await (await beginDelivery(scope, { name: 'first' }, readState(scope))).confirm();
  await post(scope, 'writer', {});
  scratch.write({ 'new.ts': 'uncommitted\n' });
  await recordChanges(scope, { attribute: () => ({ author: 'writer', evidence: 'observed' }) });
  scope.time += MINUTE;
  for (let at = 0; at < 20; at++) await post(scope, `visitor-${at}`, { to: 'host' });
  scope.time += HOUR;
  await post(scope, 'host', { to: 'writer' });

  const names = readState(scope).participants.map(({ name }) => name);
  expect(names).toHaveLength(10);
  expect(names).toContain('writer');
  expect((await post(scope, 'host', { to: 'first', text: 'while away' })).reach).toBe('gone');
  const { text } = await (await mcpAgent(scratch, { agent: 'first' })).call('diff');
  expect(text).toContain('while away');
  expect(text).not.toContain('already read');
});

describe('attachments', () => {
  test('a file and a long message become checksummed files with a preview', () => {
    const scratch = scratchRepo();
    const log = 'first line\n'.repeat(1000);
    const long = `Summary. ${'detail '.repeat(2000)}`;
    scratch.write({ '../test run.log': log });
    scratch.json(['say', long, '--attach', '../test run.log', '--to', 'b', '--agent', 'a']);

    const { stdout } = scratch.pair(['wait', '--agent', 'b']);
    expect(stdout.length).toBeLessThan(1500);
    expect(stdout).toMatch(/\| Summary\..*\| first line/s);
    const paths = stdout.match(/\.pair\/attachments\/\S+/g);
    expect(paths.map((path) => scratch.read(path))).toEqual([long, log]);
    expect(scratch.json(['board']).events[0].attachments[1].sha256).toBe(
      createHash('sha256').update(log).digest('hex'),
    );
  });

  test('the server attaches nothing from outside the checkout', async () => {
    const scratch = scratchRepo();
    const agent = await mcpAgent(scratch);
    const causes = {
      [`${scratch.home}/.gitconfig`]: 'outside the repository',
      '.git/config': 'belongs to git or Pair',
    };
    for (const [path, cause] of Object.entries(causes)) {
      const reply = await agent.call('say', { text: 'x', attach: [path] });
      expect(reply).toEqual({ isError: true, text: expect.stringContaining(cause) });
    }
    expect(existsSync(scratch.path('.pair/attachments'))).toBe(false);
  });
});

test('a secret is refused by its kind wherever it is put, and nothing is stored', () => {
  const scratch = scratchRepo();
  const token = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`;
  scratch.write({ 'env.txt': `TOKEN=${token}\n` });
  const calls = [
    ['say', `use ${token}`],
    ['say', 'see the file', '--attach', 'env.txt'],
    ['claim', 'src', '--note', `use ${token}`],
    ['task', 'add', 'deploy', '--validate', `deploy ${token}`],
  ];
  for (const call of calls) {
    const { status, stderr } = scratch.pair([...call, '--agent', 'a']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('GitHub token')]);
    expect(stderr).not.toContain(token);
  }
  expect(existsSync(scratch.path('.pair'))).toBe(false);
});

describe('decisions', () => {
  test('a blocker waits for the person, whom no agent can stand in for', async () => {
    const scratch = scratchRepo();
    const { id } = scratch.json(['say', 'Drop the table?', '--kind', 'blocker', '--agent', 'a']);
    const waiter = scratch.start(['wait', '--agent', 'a']);
    expect(scratch.pair(['status']).stdout).toContain('1 decision for the person');

    for (const flags of [[], ['--agent', 'b']]) {
      expect(scratch.pair(['decide', id, 'continue', ...flags]).stderr).toContain(
        'Only the person',
      );
    }
    scratch.json(['say', 'Sure', '--reply-to', id, '--to', 'c', '--agent', 'b']);
    expect((await asPerson(scratch, ['decide'])).output).toContain('| Drop the table?');
    expect((await asPerson(scratch, ['decide', id, 'maybe'])).status).toBe(2);

    await asPerson(scratch, ['decide', id, 'stop', '--text', 'Migrate it.']);
    expect((await waiter.done).stdout).toMatch(/human answer to a.*\| stop\n {2}\| Migrate it\./s);
    expect(scratch.json(['decide']).open).toEqual([]);
  });

  test('sixty messages without the person raise one decision, and are still stored', async () => {
    const scratch = scratchRepo();
    const scope = scopeOf(scratch);
    const types = () => scratch.json(['decide']).open.map(({ type }) => type);
    const chat = async (count) => {
      for (let sent = 0; sent < count; sent++) await post(scope, sent % 2 ? 'a' : 'b', { to: 'c' });
    };

    await chat(59);
    expect(types()).toEqual([]);
    await chat(71);
    expect(types()).toEqual(['loop']);
    const { events } = scratch.json(['board', '--limit', '1000']);
    expect(events.filter(({ kind }) => kind === 'note')).toHaveLength(130);

    await asPerson(scratch, ['say', 'Carry on']);
    await chat(59);
    scope.time += 11 * 60_000;
    await chat(59);
    expect(types()).toEqual([]);
  });
});
