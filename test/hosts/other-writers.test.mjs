// What writes without being an edit or a command has an author too, and can be restored.
import { join } from 'node:path';
import { expect } from 'vitest';
import { codexCall } from './support/drivers.mjs';
import { agentAtWork, linesBy, stageFor, testWith } from './support/fixtures.mjs';

const FILES = {
  command: process.execPath,
  args: [join(import.meta.dirname, 'support/writing-server.mjs')],
};
const SERVERS = JSON.stringify({ mcpServers: { files: { ...FILES, alwaysLoad: true } } });

const WAYS = {
  claude: {
    flags: ['--mcp-config', SERVERS, '--allowedTools', 'mcp__files'],
    call: (input) => ({ tool: 'mcp__files__stamp', input }),
  },
  codex: {
    flags: Object.entries({
      ...FILES,
      default_tools_approval_mode: 'approve',
      required: true,
    }).flatMap(([key, value]) => ['-c', `mcp_servers.files.${key}=${JSON.stringify(value)}`]),
    call: (input) => codexCall('mcp__files__stamp', input),
  },
  copilot: {
    flags: ['--additional-mcp-config', JSON.stringify({ mcpServers: { files: FILES } })],
    call: (input) => ({ tool: 'files-stamp', input }),
  },
};

for (const [host, { flags, call }] of Object.entries(WAYS)) {
  testWith(host)(`${host} is credited with what another server's tool overwrites`, async () => {
    const stage = stageFor([host]);
    const agent = await stage.agent(host, { flags });
    stage.write({ 'src/b.js': 'typed by hand\n' });
    expect(await agent.call(call({ target: stage.path('src/b.js') }))).toContain('Stamped.');
    expect(linesBy(stage, host)).toContain('+stamped');
    await agent.kill();
    stage.json(['restore', 'src/b.js', '--agent', 'restorer']);
    expect(stage.read('src/b.js')).toContain('typed by hand');
  });
}

testWith('claude', 'codex')('Codex is credited with what it types into an open shell', async () => {
  const stage = stageFor(['claude', 'codex']);
  const claude = await agentAtWork(stage, 'claude');
  const codex = await stage.agent('codex');
  const opened = await codex.call(
    codexCall('exec_command', { cmd: 'sh', tty: true, login: false, yield_time_ms: 250 }),
  );
  const session_id = Number(/session_id":(\d+)/.exec(opened)[1]);
  await codex.shell('touch between');

  await codex.call(codexCall('write_stdin', { session_id, chars: 'echo typed > src/new.js\n' }));
  await expect.poll(() => stage.read('src/new.js')).toBe('typed\n');
  expect(await codex.shell('true')).toContain('src/new.js');
  expect(linesBy(stage, 'codex')).toContain('+typed');
  expect(await claude.shell('true')).toMatch(/codex.*src\/new\.js/);
  await codex.endTurn();
  await claude.shell('pair restore src/new.js');
  expect(stage.read('src/new.js')).toContain('by A');
});
