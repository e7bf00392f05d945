import { expect, test } from 'vitest';
import { processRef } from '../../src/core/base/processes';
import { nameFromClient } from '../../src/core/state/participants/identify';
import { join } from '../../src/core/state/participants/join';
import { readState, updateState } from '../../src/core/state/update';
import { takeClaim } from '../../src/core/team/claims';
import { scopeOf, scratchRepo } from '../support/fixtures';

function setUp() {
  const scratch = scratchRepo();
  const scope = scopeOf(scratch);
  return {
    scope,
    nameFor: (session, name) => updateState(scope, (draft) => join(draft, { name, session }).name),
    claim: (caller, path) => takeClaim(scope, caller, { paths: [path], note: '', waitMs: 0 }),
    startHost() {
      const { child, done } = scratch.spawn(process.execPath, ['-e', 'process.stdin.resume()']);
      return { process: processRef(child.pid), kill: () => child.kill('SIGKILL') && done };
    },
  };
}

test('a session keeps its name through /clear, a sandbox and a resume', async () => {
  const { nameFor, startHost } = setUp();
  const [first, other, resumed] = [startHost(), startHost(), startHost()];

  expect(await nameFor({ host: 'claude', id: 'one', process: first.process })).toBe('claude');
  expect(await nameFor({ host: 'claude', id: 'x', process: other.process })).toBe('claude-2');
  expect(await nameFor({ host: 'claude', id: 'cleared', process: first.process })).toBe('claude');
  expect(await nameFor({ host: 'claude', id: 'cleared' })).toBe('claude');
  await other.kill();
  expect(await nameFor({ host: 'claude', id: 'x', process: resumed.process })).toBe('claude-2');
});

test('one conversation open in two live processes is two participants', async () => {
  const { nameFor, startHost } = setUp();
  expect(await nameFor({ host: 'claude', id: 'one', process: startHost().process })).toBe('claude');
  expect(await nameFor({ host: 'claude', id: 'one', process: startHost().process })).toBe(
    'claude-2',
  );
});

test('a chosen name that another live session has gets the next number', async () => {
  const { nameFor } = setUp();
  expect(await nameFor({ host: 'codex', id: 'one' }, 'dev')).toBe('dev');
  expect(await nameFor({ host: 'codex', id: 'two' }, 'dev')).toBe('dev-2');
  expect(await nameFor({ host: 'codex', id: 'one' }, 'dev')).toBe('dev');
  expect(await nameFor({ host: 'codex', id: 'one' }, 'reviewer')).toBe('reviewer');
  expect(await nameFor(undefined, 'dev')).toBe('dev');
});

test('claims end with a session that Pair named, and outlive one under a chosen name', async () => {
  const { scope, claim, startHost } = setUp();
  const host = startHost();
  const session = { host: 'claude', id: 'one', process: host.process };
  await claim({ session }, 'automatic');
  await claim({ session, name: 'dev' }, 'chosen');

  await host.kill();
  expect(readState(scope).claims.map(({ paths }) => paths)).toEqual([['chosen']]);
});

test('a process of another pid namespace is never taken for dead', async () => {
  const { scope, claim, startHost } = setUp();
  const host = startHost();
  await claim(
    { session: { host: 'claude', process: { ...host.process, namespace: 'other' } } },
    'x',
  );
  await host.kill();
  expect(readState(scope).claims).toHaveLength(1);
});

test.each([
  ['Zed Editor', 'zed-editor'],
  ['acme-mcp-client', 'acme'],
  ['Human', 'agent'],
  ['\n!', 'agent'],
])('the client %j is named %s', (client, name) => {
  expect(nameFromClient(client)).toBe(name);
});
