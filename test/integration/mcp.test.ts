import { expect, test } from 'vitest';
import { mcpAgent, mcpAgents, scratchRepo } from '../support/fixtures';
import { raceForOnePath } from '../support/races.mjs';

test('the tools are listed with annotations, and the instructions are short', async () => {
  const { client } = await mcpAgent(scratchRepo());
  const { tools } = await client.listTools();
  const annotations = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]));

  const reads = { readOnlyHint: true };
  const harmless = { destructiveHint: false, openWorldHint: false };
  expect(annotations).toMatchObject({
    pair_status: reads,
    pair_board: reads,
    pair_diff: reads,
    pair_claim: harmless,
    pair_release: harmless,
    pair_say: harmless,
    pair_wait: harmless,
  });
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThanOrEqual(8000);
  expect(client.getInstructions()).toContain('pair_claim');
  expect(Buffer.byteLength(client.getInstructions())).toBeLessThan(1000);
});

test('an MCP agent and a shell agent work on the same files', async () => {
  const scratch = scratchRepo();
  const agent = await mcpAgent(scratch, { agent: 'inside' });
  expect((await agent.call('claim', { paths: ['src'], note: null })).isError).toBe(false);
  expect(scratch.pair(['claim', 'src/a.ts', '--agent', 'shell']).stderr).toContain(
    'inside claimed',
  );

  const waiting = agent.call('wait', { timeout: 100 });
  const { id } = scratch.json(['say', 'Done soon?', '--to', 'inside', '--agent', 'shell']);
  expect((await waiting).text).toContain('| Done soon?');
  await agent.call('say', { text: 'Now', reply_to: Number(id) });
  await agent.call('release');

  expect(scratch.pair(['wait', '--agent', 'shell']).stdout).toContain('| Now');
  expect(scratch.pair(['claim', 'src/a.ts', '--agent', 'shell']).status).toBe(0);
  expect((await agent.call('status')).text).toContain('shell (working, unguarded) holds src/a.ts');
  const { text: fromOthers } = await agent.call('board', { only_other: true });
  expect(fromOthers).toContain('| Done soon?');
  expect(fromOthers).not.toContain('| Now');
  expect(await agent.call('wait', { timeout: 0 })).toEqual({
    text: 'No message yet.',
    isError: false,
  });
});

test('bad input is an error that names the field, and the server goes on', async () => {
  const scratch = scratchRepo();
  const agent = await mcpAgent(scratch);
  const cases = [
    ['claim', { paths: 'src' }, 'paths must be an array'],
    ['claim', { paths: [] }, 'paths is empty'],
    ['say', { text: 'x', kind: true }, 'kind must be one of'],
    ['say', { text: 'x'.repeat(2e6) }, 'limit'],
    ['release', { path: 'src' }, 'no field called path. It takes paths'],
    ['review', { action: 'ask', text: 'x' }, 'kind is missing, and must be one of plan'],
    ['release', { paths: ['src'], force: true }, 'no field called force'],
    ['diff', { rev: '--output=README.md' }, 'not a revision'],
    ['status', { repo: scratch.home }, 'not in a git repository'],
  ];
  for (const [tool, input, cause] of cases) {
    expect(await agent.call(tool, input)).toEqual({
      text: expect.stringContaining(cause),
      isError: true,
    });
  }
  expect((await agent.call('board')).text).toContain('No events');
});

test('a long diff is cut, and says how to get the rest', async () => {
  const scratch = scratchRepo();
  scratch.write({ 'big.txt': 'line\x1b[2J\n'.repeat(20_000), 'small.txt': 'x\n' });
  const { text } = await (await mcpAgent(scratch)).call('diff', { max_bytes: 500 });
  expect(text).toMatch(/raise max_bytes.*big\.txt \+20000 -0\n {2}small\.txt \+1 -0$/s);
  expect(text).not.toContain('\x1b');
});

test('a cancelled call leaves the queue and takes no message', async () => {
  const scratch = scratchRepo();
  scratch.json(['claim', 'src', '--agent', 'holder']);
  const agent = await mcpAgent(scratch, { agent: 'b' });
  const controller = new AbortController();
  const { signal } = controller;
  const calls = Promise.allSettled([
    agent.call('claim', { paths: ['src'], wait: 100 }, { signal }),
    agent.call('wait', { timeout: 100 }, { signal }),
  ]);
  const status = () => scratch.pair(['status']).stdout;
  await expect.poll(status).toContain('waits for src');

  controller.abort();
  await calls;
  await expect.poll(status).not.toContain('waits for');
  scratch.json(['say', 'kept', '--to', 'b', '--agent', 'holder']);
  expect((await agent.call('wait', { timeout: 100 })).text).toContain('| kept');
});

test('two connections are two participants, with one name or none', async () => {
  const scratch = scratchRepo();
  const replies = [];
  for (const agent of ['dev', 'dev', undefined, undefined]) {
    const connection = await mcpAgent(scratch, { agent, clientName: 'Acme MCP Client' });
    replies.push((await connection.call('say', { text: 'hi' })).text);
  }
  const names = replies.map((text) => /as (.*)\.$/.exec(text)[1]);
  expect(names).toEqual(['dev', 'dev-2', 'acme', 'acme-2']);
});

test('the claims of an unnamed connection end with it', async () => {
  const scratch = scratchRepo();
  const agent = await mcpAgent(scratch);
  await agent.call('claim', { paths: ['src'] });
  const waiter = scratch.start(['claim', 'src', '--wait', '100', '--agent', 'next']);
  await expect.poll(() => scratch.pair(['status']).stdout).toContain('waits for src');
  process.kill(agent.pid, 'SIGKILL');
  expect((await waiter.done).status).toBe(0);
  expect(scratch.pair(['board']).stdout).toContain('session ended: released src');
});

test('a race has exactly one winner, on first use and behind a killed holder too', async () => {
  const scratch = scratchRepo();
  const servers = await mcpAgents(scratch, 8);
  expect(await raceForOnePath(scratch, servers, 150)).toEqual({ doubleGrants: 0, failedCalls: 0 });
});
